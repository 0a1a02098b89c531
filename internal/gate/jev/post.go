package jev

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"

	"jevpermit/config/questions"
	"jevpermit/internal/protocol"
)

const (
	maxReply = 1 << 20
	// A reply that claims more for one request is not believed, since it would spoil every sum.
	maxTokens = 10_000_000
	maxUSD    = 100
	// usdPerToken is the list price of Jev's input. Output is free.
	usdPerToken = 0.042 / 1e6
)

// post makes one attempt. Its time limit covers the reply's last byte, so a provider that drips cannot hold a call.
func (c *Client) post(ctx context.Context, r *route, request Request) (Answer, *Failure) {
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	response, body, err := c.exchange(ctx, r, request) //nolint:bodyclose // exchange has
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		// After a laptop's sleep the kept connections are dead, and HTTP/2 would use the same one again.
		c.http.CloseIdleConnections()
		return Answer{}, r.timedOut()
	case err != nil:
		if wrapped, ok := errors.AsType[*url.Error](err); ok {
			err = wrapped.Err
		}
		failure := r.fail(Failed, r.Preset+" could not be reached: "+r.quote(err.Error()),
			"Check the network and the provider's baseUrl.")
		failure.passing = true
		return Answer{}, failure
	case response.StatusCode != http.StatusOK:
		return Answer{}, r.refused(response.StatusCode, response.Header, body)
	case len(body) > maxReply:
		return Answer{}, r.badReply("is over 1 MiB")
	}
	return r.read(body, request.Questions)
}

func (c *Client) exchange(ctx context.Context, r *route, request Request) (*http.Response, []byte, error) {
	payload := map[string]any{"state": request.State, "questions": onWire(request.Questions, "noul")}
	if r.Preset == cloudflare {
		payload = map[string]any{"input": payload}
	}
	if r.Model != "" {
		payload["model"] = r.Model
	}
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(payload); err != nil {
		return nil, nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, r.url.String(), &encoded)
	if err != nil {
		return nil, nil, err
	}
	post.Header = http.Header{
		"Content-Type": {"application/json"}, "Accept": {"application/json"}, "User-Agent": {c.userAgent},
		// Never sent. It lets net/http try again when a kept connection turns out to be closed.
		"Idempotency-Key": nil,
	}
	if r.key != "" {
		post.Header.Set("Authorization", "Bearer "+r.key)
	}
	response, err := c.http.Do(post)
	if err != nil {
		return nil, nil, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReply+1))
	return response, body, err
}

// onWire shapes the questions. A yes-or-no question is a "noul" to a provider and a "bool" to pi.
func onWire(asked []questions.Question, kind string) map[string]protocol.Question {
	shaped := make(map[string]protocol.Question, len(asked))
	for _, q := range asked {
		question := protocol.Question{Type: kind, Instructions: q.Instructions}
		if q.True != "" && q.False != "" {
			question.Criteria = map[string]string{"true": q.True, "false": q.False}
		}
		shaped[q.ID] = question
	}
	return shaped
}

// A reply is a provider's answer, or Cloudflare's wrapping around one. Its leaves are loose, so that an odd field
// that no verdict rests on fails nothing.
type reply struct {
	Model   any
	Answers map[string]struct{ Noul any }
	Usage   struct {
		Input  float64 `json:"input_tokens"`
		Output float64 `json:"output_tokens"`
		Cost   any
	}
	Success any
	State   any
	Result  *reply
}

func (r *route) read(body []byte, asked []questions.Question) (Answer, *Failure) {
	if !json.Valid(body) {
		return Answer{}, r.badReply("is not JSON")
	}
	var got reply
	_ = json.Unmarshal(body, &got) // a field of the wrong type stays empty, and each reading is checked below
	for r.Preset == cloudflare && got.Success != false && got.Result != nil {
		if got.State != nil && got.State != "Completed" {
			return Answer{}, r.badReply("is of a run that did not complete")
		}
		got = *got.Result
	}
	if got.Success == false || len(got.Answers) == 0 && messageIn(body) != "" {
		return Answer{}, r.refused(http.StatusOK, nil, body)
	}
	readings := map[string]*float64{}
	for id, answer := range got.Answers {
		if p, ok := answer.Noul.(float64); ok {
			readings[id] = &p
		}
	}
	model, _ := got.Model.(string)
	answer, failure := r.accept(asked, protocol.Classified{
		Model: model, Readings: readings, InputTokens: int(got.Usage.Input), OutputTokens: int(got.Usage.Output),
	})
	if cost, ok := got.Usage.Cost.(float64); ok && believable(cost) && failure == nil {
		answer.USD = cost
	}
	return answer, failure
}

// accept makes an Answer of a reply that has a reading within 0..1 for every question.
func (r *route) accept(asked []questions.Question, got protocol.Classified) (Answer, *Failure) {
	answer := Answer{
		Readings: make(map[string]float64, len(asked)), Provider: r.Preset, Model: cmp.Or(r.quote(got.Model), r.Model),
		InputTokens: min(max(0, got.InputTokens), maxTokens), OutputTokens: min(max(0, got.OutputTokens), maxTokens),
	}
	for _, q := range asked {
		switch p := got.Readings[q.ID]; {
		case p == nil:
			return Answer{}, r.badReply("has no reading for " + q.ID)
		case *p >= 0 && *p <= 1:
			answer.Readings[q.ID] = *p
		default:
			return Answer{}, r.badReply(fmt.Sprintf("gives %s as %g, which is outside 0..1", q.ID, *p))
		}
	}
	answer.USD = price(r, answer.Model, answer.InputTokens)
	if got.USD != nil && believable(*got.USD) {
		answer.USD = *got.USD
	}
	if r.hasNoAddress() && got.Provider != "" {
		answer.Model = r.quote(got.Provider) + "/" + answer.Model
	}
	return answer, nil
}

func believable(usd float64) bool { return usd >= 0 && usd <= maxUSD }

// price is the list price of a request to Jev. That of any other model is not known, and counts as 0 unless the
// provider reports it.
func price(r *route, model string, tokens int) float64 {
	model = strings.ToLower(model)
	if r.preset.keyless || strings.HasSuffix(model, "-free") || strings.HasSuffix(r.Model, "-free") ||
		!strings.Contains(model, "jev") {
		return 0
	}
	return float64(tokens) * usdPerToken
}
