package jev

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/protocol"
)

// throughLogin reports whether the route is asked through the agent, which holds the key.
func (r *route) throughLogin(access Access) bool {
	switch r.Preset {
	case config.PresetPi:
		return access.Classify != nil
	case config.PresetPiChat:
		return access.Chat != nil
	}
	return !r.direct() && r.inPi() && access.Classify != nil
}

// askAgent makes one attempt through the agent.
func askAgent(ctx context.Context, access Access, r *route, request Request) (Answer, *Failure) {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	ask, asked := access.Classify, r.classification(request)
	if r.Preset == config.PresetPiChat {
		ask, asked = access.Chat, protocol.Classification{Chat: chatOf(request)}
	}
	asked.TimeoutMs = int(r.Timeout.Milliseconds())
	got, err := ask(ctx, asked)
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		return Answer{}, r.timedOut()
	case err != nil:
		return Answer{}, r.agentFailed(protocol.Classified{Error: err.Error()})
	case got.NoLogin:
		return Answer{}, r.unusable()
	case got.Error != "":
		return Answer{}, r.agentFailed(got)
	case asked.Chat != nil:
		return r.readChat(request.Questions, got)
	}
	return r.accept(request.Questions, got)
}

func (r *route) classification(request Request) protocol.Classification {
	asked := protocol.Classification{State: request.State, Questions: onWire(request.Questions, "bool")}
	if r.Preset == config.PresetPi {
		asked.OrAny = r.Model == ""
		for _, name := range config.Presets() {
			if known, _ := presetNamed(name); len(config.PresetKeyVariables(name)) > 0 && r.Model == "" {
				asked.Models = append(asked.Models, name+"/"+known.model, name+"/"+known.alias)
			}
		}
		asked.Models = append(asked.Models, strings.Fields(r.Model)...)
		return asked
	}
	asked.Provider, asked.Models = r.Preset, []string{r.Model}
	if r.Model == r.preset.model && r.preset.alias != r.Model {
		asked.Models = append(asked.Models, r.preset.alias) // pi lists no pinned model for some providers
	}
	if r.url != nil && r.BaseURL != r.preset.baseURL {
		// pi adds the last part of the path itself, and speaks systemone to openrouter.
		address := strings.Replace(r.url.String(), "/api/alpha/decisions", "/api/v1/systemone", 1)
		asked.BaseURL = address[:strings.LastIndexByte(address, '/')]
	}
	return asked
}

// agentFailed explains an error from pi as it would the provider's own, where pi says what that was.
func (r *route) agentFailed(got protocol.Classified) *Failure {
	if got.Status >= http.StatusBadRequest {
		header := http.Header{}
		for name, value := range got.Headers {
			header.Set(name, value)
		}
		body, _ := json.Marshal(map[string]string{"error": got.Error}) // text always encodes
		return r.refused(got.Status, header, body)
	}
	failure := r.fail(Failed, "pi could not ask "+cmp.Or(r.quote(got.Provider), r.Preset)+": "+r.quote(got.Error), fixLater)
	failure.passing = true
	return failure
}
