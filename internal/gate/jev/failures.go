package jev

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strconv"
	"strings"
	"time"

	"jevpermit/config"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/text"
)

const (
	fixLater   = "Try again shortly."
	fixAddress = "The user can check the provider's baseUrl, protocol and model with `jevpermit-tui doctor`."
)

// refused explains a reply that reports an error.
func (r *route) refused(status int, header http.Header, body []byte) *Failure {
	detail := fmt.Sprintf("HTTP %d", status)
	if message := messageIn(body); message != "" {
		detail += ": " + r.quote(message)
	}
	fail := func(cause Cause, problem, fix string) *Failure {
		return r.fail(cause, fmt.Sprintf("%s %s (%s)", r.Preset, problem, detail), fix)
	}
	switch {
	case status == http.StatusRequestEntityTooLarge, status < 500 && saysTooLarge(string(body)):
		return fail(Rejected, "found the call too large to judge whole", "Split it into smaller calls.")
	case status == http.StatusForbidden && !json.Valid(body):
		return fail(Rejected, "has a firewall that refused the text of this call; the key is not at fault",
			"Such firewalls match system paths and shell snippets, in the call or in the user's recent messages.")
	case status == http.StatusUnauthorized:
		return fail(Failed, "refused the key", r.fixKey())
	case status == http.StatusPaymentRequired:
		return fail(Failed, "says that the account has no credit", "Ask the user to add credit, or another provider.")
	case status == http.StatusForbidden:
		return fail(Failed, "gives this key no access to "+r.Model, r.fixKey())
	case status >= 300 && status < 400:
		return fail(Failed, "answered with a redirect, which is never followed", fixAddress)
	case status == http.StatusNotFound:
		return fail(Failed, "has no such route or model", fixAddress)
	case status != http.StatusRequestTimeout && status != http.StatusTooManyRequests && status < 500:
		return fail(Failed, "turned down the request", fixAddress)
	}
	failure := fail(Failed, "is failing", fixLater)
	if status == http.StatusTooManyRequests {
		failure = fail(Failed, "is limiting the rate of requests", fixLater)
	}
	failure.passing, failure.wait = true, retryAfter(header)
	if failure.wait > maxWait {
		failure.Fix = "It asks for a wait of " + text.Left(failure.wait) + "."
	}
	return failure
}

func saysTooLarge(message string) bool {
	return strings.Contains(message, "max_tokens_exceeded") || strings.Contains(message, "context_length_exceeded") ||
		strings.Contains(message, "exceed_context_size_error")
}

func (r *route) fixKey() string {
	switch {
	case r.preset.keyless:
		return "The local preset sends no key; for a server that wants one, use the gateway preset with the protocol systemone."
	case r.keySource == config.OwnKeyVariable:
		return "Ask the user to correct or unset " + config.OwnKeyVariable + ", which comes before a key stored by " +
			r.loginCommand() + "."
	case r.hasNoAddress():
		return "Ask the user to log in again, with `/login` in pi."
	case r.keySource == "":
		return "Ask the user to log in again, with `/login` in pi or " + r.loginCommand() + "."
	default:
		return "Ask the user to replace the key from " + r.keySource + " with " + r.loginCommand() + "."
	}
}

func (r *route) timedOut() *Failure {
	failure := r.fail(Failed, fmt.Sprintf("%s timed out after %v", r.Preset, r.Timeout),
		"Try again shortly; the user can raise the provider's timeoutMs.")
	failure.passing = true
	return failure
}

func (r *route) badReply(fault string) *Failure {
	return r.fail(Failed, "the reply from "+r.Preset+" "+fault, fixAddress)
}

// quote makes a provider's own words fit to show and log. Some echo the key.
func (r *route) quote(message string) string {
	if r.key != "" {
		message = strings.ReplaceAll(message, r.key, "<redacted>")
	}
	return text.Line(text.Clip(strings.Join(strings.Fields(redact.Text(message)), " "), 200))
}

// messageIn finds the message of a JSON error, in any of the places where providers put it.
func messageIn(body []byte) string {
	var document any
	_ = json.Unmarshal(body, &document) // what is not JSON has no message
	var find func(any) string
	find = func(value any) string {
		switch value := value.(type) {
		case string:
			return value
		case []any:
			if len(value) > 0 {
				return find(value[0])
			}
		case map[string]any:
			for _, field := range []string{"error", "errors", "message", "msg", "detail", "error_type"} {
				if message := find(value[field]); message != "" {
					return message
				}
			}
		}
		return ""
	}
	return find(document)
}

// retryAfter is the wait that a provider asks for, or zero.
func retryAfter(header http.Header) time.Duration {
	span := func(field string, unit time.Duration) (time.Duration, bool) {
		n, err := strconv.ParseFloat(header.Get(field), 64)
		return time.Duration(min(n*float64(unit), float64(24*time.Hour))), err == nil && n >= 0
	}
	if wait, ok := span("Retry-After-Ms", time.Millisecond); ok {
		return wait
	}
	if wait, ok := span("Retry-After", time.Second); ok {
		return wait
	}
	if at, err := http.ParseTime(header.Get("Retry-After")); err == nil {
		return time.Until(at)
	}
	return 0
}
