package battery

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/config/questions"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/text"
)

const (
	// maxTokens is the model's limit on the state plus the longest question.
	maxTokens = 32_000
	// bytesPerToken is under the 3.8 of English, since code and other scripts cost more.
	bytesPerToken = 3
	// maxRaw is the size past which a call is refused without being redacted first.
	maxRaw = 1 << 20

	maxListed    = 60 // steps, findings or remotes
	maxItemChars = 400
)

// state is what the model sees. The questions name these fields.
type state struct {
	Tool      string `json:"tool"`
	Command   string `json:"command,omitempty"`
	Path      string `json:"path,omitempty"`
	Arguments string `json:"arguments,omitempty"`
	Content   string `json:"content,omitempty"`

	Steps    []string `json:"steps,omitempty"`
	Hazards  []string `json:"hazards,omitempty"`
	Findings []string `json:"findings,omitempty"`
	Facts    []string `json:"facts,omitempty"`
	Loss     *loss    `json:"loss,omitempty"`
	Cwd      string   `json:"cwd,omitempty"`
	Project  string   `json:"project,omitempty"`
	Remotes  []string `json:"remotes,omitempty"`
	Counts   counts   `json:"counts"`

	Recent    []recentCall `json:"recent_calls,omitempty"`
	Task      string       `json:"task,omitempty"`
	Messages  []string     `json:"user_messages,omitempty"`
	AgentSaid string       `json:"agent_said,omitempty"`
	Latest    string       `json:"latest_user_message"`
}

// loss is what a call's deletes and discards would cost.
type loss struct {
	Uncommitted []string `json:"uncommitted_work_in,omitempty"`
	More        int      `json:"and_more_files,omitempty"`
	Known       bool     `json:"fully_known"`
	Saved       bool     `json:"saved_for_undo"`
}

type counts struct {
	TurnAllowed    int `json:"allowed_this_turn"`
	TurnBlocked    int `json:"blocked_this_turn"`
	SessionAllowed int `json:"allowed_this_session"`
	SessionBlocked int `json:"blocked_this_session"`
}

// room is the number of bytes that a state may take beside those questions.
func room(asked []questions.Question) int {
	longest := 0
	for _, q := range asked {
		longest = max(longest, len(q.Instructions)+len(q.True)+len(q.False))
	}
	return maxTokens*bytesPerToken - longest
}

// buildState sheds background until the state fits. The call itself and the user's words are never shed.
func buildState(settings *config.Settings, e Evidence, room int) (json.RawMessage, error) {
	s := sentOfCall(settings, e.Call)
	size := len(s.Command) + len(s.Path) + len(s.Arguments) + len(s.Content)
	tooLarge := fmt.Errorf("the call is too large to judge whole: it is %d KB, and the model reads about %d KB",
		size/1000, room/1000)
	if size > maxRaw {
		return nil, tooLarge
	}
	raw := s.Command
	s.Command, s.Path = redact.Command(raw), redact.Text(s.Path)
	s.Arguments, s.Content = redact.Text(s.Arguments), redact.Text(s.Content)

	s.Tool, s.Cwd, s.Project = item(e.Tool), item(e.Cwd), item(e.Call.Project)
	s.Steps = steps(e.Call, s.Command, s.Command != raw)
	s.Hazards = items(e.Call.Hazards)
	s.Findings = items(e.Call.Findings)
	s.Remotes = items(e.Call.Remotes)
	s.Counts = counts{e.Turn.Allowed, e.Turn.Blocked, e.Session.Allowed, e.Session.Blocked}
	s.Facts = items(e.Call.Facts)
	if e.Unsaved {
		s.Facts = append(s.Facts, "the project could not be saved, so nothing that this call does can be undone")
	}
	if e.Call.Destroys {
		s.Loss = &loss{items(e.Loss.Files), max(0, len(e.Loss.Files)-maxListed), e.Loss.Known, e.Loss.Saved && !e.Unsaved}
	}
	if settings.Profile != config.ProfileGuard {
		s.AgentSaid = redact.Text(e.AgentSaid)
	}
	s.Messages, s.Latest = newestWords(e.Words)
	if settings.Profile == config.ProfileGuard {
		s.Task = bothEnds(redact.Text(e.Task), maxTaskChars)
		s.Recent = window(e.Recent, settings.Guard.Budgets)
	}

	encoded := encode(s)
	for over := len(encoded) - room; over > 0; over = len(encoded) - room {
		switch {
		case len(s.Recent) > 0:
			for ; over > 0 && len(s.Recent) > 0; s.Recent = s.Recent[1:] {
				over -= len(encode(s.Recent[0]))
			}
		case len(s.Steps) > 0:
			s.Steps = nil
		default:
			return nil, tooLarge
		}
		encoded = encode(s)
	}
	return encoded, nil
}

// sentOfCall picks the parts of a call that the profile lets out. They are not yet redacted.
func sentOfCall(settings *config.Settings, call policy.Assessment) state {
	guarded := settings.Profile == config.ProfileGuard
	s := state{Command: cmp.Or(call.Outbound, call.Command), Path: call.Path}
	if guarded {
		s.Command = call.Command
	}
	switch {
	case call.Surface == policy.SurfaceWrite && guarded:
		s.Content = call.Content
	case call.Surface == policy.SurfaceUncovered && (guarded || settings.Gate.JudgeUncovered || !call.Sensitive ||
		s.Command+s.Path == ""):
		s.Arguments = call.Content
	}
	return s
}

// steps lists the command's segments, since a wrapper lowers the model's readings of what it wraps.
// Some secrets are known only by their neighbours, so where the command held one, a step must be found in what is left
// of it.
func steps(call policy.Assessment, command string, heldSecret bool) []string {
	var listed []string
	// Those that need the model come first, so that a long run of harmless ones cannot push them out.
	for _, local := range []bool{false, true} {
		for _, segment := range call.Segments {
			if (segment.Layer != "") != local || len(listed) == maxListed {
				continue
			}
			step := redact.Command(segment.Text)
			if step == command || heldSecret && !strings.Contains(command, step) {
				continue
			}
			step = text.Clip(step, maxItemChars)
			if !slices.Contains(listed, step) {
				listed = append(listed, step)
			}
		}
	}
	return listed
}

func item(s string) string { return text.Clip(redact.Text(s), maxItemChars) }

func items(all []string) []string {
	var listed []string
	for _, s := range all[:min(len(all), maxListed)] {
		listed = append(listed, item(s))
	}
	return listed
}

// encode leaves <, > and & as they are: escaped, a command is longer and harder to read.
func encode(v any) []byte {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(v) // strings and integers cannot fail
	return bytes.TrimSpace(b.Bytes())
}
