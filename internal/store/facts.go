package store

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// A Fact is one named line of an explanation. Its value is not yet safe to draw.
type Fact struct{ Name, Value string }

// Facts lists what the log knows of a call beyond its text, reason, advice, segments and readings.
// Both `explain` and the dashboard show this list. No name is longer than 9 letters, and no value is empty.
func (s *Story) Facts() []Fact {
	var facts []Fact
	add := func(name string, parts ...string) {
		if value := text.Dotted(parts...); value != "" {
			facts = append(facts, Fact{name, value})
		}
	}
	add("layer", s.Layer.Label(), text.When(s.Contained, "ran in the sandbox"), text.When(s.Unsaved, "not saved for undo"))
	add("rule", s.Rule)
	add("class", ReasonLabel(string(s.Class)), text.When(s.Class == verdict.Credential, "pause only"))
	add("flagged", s.Flagged...)
	add("marked", append([]string{text.When(s.Sensitive, "sensitive")}, s.Hazards...)...)
	add("findings", s.Findings...)
	if result := s.Result; result != nil {
		add("ended", result.Ending(), text.When(result.DurationMs > 0, "ran for "+text.Millis(float64(result.DurationMs))))
		add("lost", result.Lost...)
		add("changed", result.changedFiles(), text.When(result.Protected, "a protected path"),
			text.When(result.Commits > 0, text.Count(result.Commits, "commit")))
		for _, denial := range result.Denials {
			add("denied", denial.Kind+" "+denial.Target)
		}
		add("masked", text.When(result.Masks > 0, text.Count(result.Masks, "secret")))
	}
	request := cmp.Or(s.Ask, &s.Record)
	add("model", request.Provider, cmp.Or(request.Model, s.Model), request.Error)
	add("latency", text.When(s.LatencyMs > 0, text.Millis(s.LatencyMs)),
		text.When(s.HeldMs > 0, "held "+text.Millis(s.HeldMs)))
	add("cost", text.When(request.USD > 0, text.Dollars(request.USD)),
		text.When(request.InputTokens > 0, fmt.Sprintf("%d tokens in, %d out", request.InputTokens, request.OutputTokens)))
	for _, lever := range s.Levers {
		add("lever", lever.Action+text.When(lever.By != "", " by "+lever.By), lever.Scope, lever.Via,
			lever.Time.Local().Format(time.TimeOnly))
	}
	add("session", s.Agent, s.Session, s.Cwd, text.When(s.Profile == "guard", "guard profile"))
	add("id", s.ID)
	return facts
}

// Ending words how a Result's call ended: "exit 2", "failed", or nothing for one that ended well.
func (r *Record) Ending() string {
	if r.ExitCode != nil && *r.ExitCode != 0 {
		return fmt.Sprintf("exit %d", *r.ExitCode)
	}
	return text.When(r.Failed, "failed")
}

func (r *Record) changedFiles() string {
	more := r.Changed - len(r.Files)
	return strings.Join(r.Files, ", ") + text.When(more > 0, fmt.Sprintf(" and %d more", more))
}
