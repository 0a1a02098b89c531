package config

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"jevpermit/config/questions"
	"jevpermit/internal/tree"
)

// guardKeys is the table of guard.yaml.
func guardKeys() keys {
	count := whole(1, 1000)
	return keys{
		"enabled": set(boolean, func(s *draft, on bool) {
			s.Profile = ProfilePermit
			if on {
				s.Profile = ProfileGuard
			}
		}),
		"provider": set(providers, func(s *draft, v providerChoice) { s.guardProvider = append(s.guardProvider, v) }),
		"model":    set(anyText, func(s *draft, v string) { s.guardModel = v }),
		"timeout": set(duration(100*time.Millisecond, 10*time.Minute),
			func(s *draft, v time.Duration) { s.guardTimeout = v }),
		"debug":       set(boolean, func(s *draft, v bool) { s.Guard.Debug = v }),
		"show_status": set(boolean, func(s *draft, v bool) { s.Guard.ShowStatus = v }),
		"interval":    set(count, func(s *draft, v int) { s.Guard.Interval = v }),
		"tools":       set(listOf(word), func(s *draft, v []string) { add(&s.Guard.Tools, v) }),
		"floor":       set(listOf(segmentPattern), func(s *draft, v []string) { add(&s.Guard.Floor, v) }),
		"agentAllow":  set(choice("ask", "self"), func(s *draft, v string) { s.Guard.SelfAllow = v == "self" }),
		"thresholds":  readRuleThresholds,

		"budgets.calls":        set(whole(0, 100), func(s *draft, v int) { s.Guard.Budgets.Calls = v }),
		"budgets.output_chars": set(whole(0, 20_000), func(s *draft, v int) { s.Guard.Budgets.OutputChars = v }),

		"breaker.consecutive": set(count, func(s *draft, v int) { s.Guard.Breaker.Consecutive = v }),
		"breaker.failures": set(placed(count),
			func(s *draft, v at[int]) { s.Guard.Breaker.Failures, s.rolling = v.value, &v }),
		"breaker.window":  set(placed(count), func(s *draft, v at[int]) { s.Guard.Breaker.Window, s.rolling = v.value, &v }),
		"breaker.recover": set(count, func(s *draft, v int) { s.Guard.Breaker.Recover = v }),
		"breaker.cooldown": set(duration(time.Second, 24*time.Hour),
			func(s *draft, v time.Duration) { s.Guard.Breaker.Cooldown = v }),
	}
}

// readGuard reads guard.yaml, which chooses the guard profile by being there.
func readGuard(d *document) {
	d.steps = append(d.steps, func(s *draft) { s.Profile, s.guardFile = ProfileGuard, d.file })
	if root := d.parsed(tree.ParseYAML, "interval: 2"); root != nil {
		walker{keys: guardKeys(), anyCase: true}.walk(d, root, "")
	}
}

// A ruleThreshold waits for the battery, which another file may replace, before its name can be looked up.
type ruleThreshold struct {
	name string // of a rule or a lens
	at[float64]
}

func readRuleThresholds(d *document, n *node) {
	members, ok := n.Value.(object)
	if !ok {
		d.reject(n, "a number for each rule or lens", "write `RULE: 0.8` on a line below it")
	}
	for _, m := range members {
		read := set(placed(threshold), func(s *draft, v at[float64]) {
			s.ruleThresholds = append(s.ruleThresholds, ruleThreshold{m.Key, v})
		})
		read(d, m)
	}
}

// applyRuleThresholds lets a rule's own threshold beat its lens's, in whichever order they were written.
func (s *draft) applyRuleThresholds() {
	battery := s.Guard.Battery
	byLens, byRule, unknown := map[string]float64{}, map[string]float64{}, 0
	for _, t := range s.ruleThresholds {
		if rule, ok := battery.Rule(t.name); ok {
			byRule[rule.ID] = t.value
			continue
		}
		var names []string
		for _, rule := range battery.Rules {
			names = append(names, rule.ID, rule.Lens)
			if rule.Lens == t.name {
				byLens[rule.ID] = t.value
			}
		}
		if slices.Contains(names, t.name) {
			continue
		}
		unknown++
		if unknown > maxWarnings {
			continue
		}
		fix := "`jevpermit-tui config example battery` prints the built-in ones"
		if near := nearest(t.name, names); near != "" {
			fix = fmt.Sprintf("did you mean %q?", near)
		}
		s.warn(t.place, fmt.Sprintf("the battery has no rule or lens %q, so its threshold is ignored", clip(t.name)), fix)
	}
	s.Guard.Battery = battery.WithThresholds(byLens).WithThresholds(byRule)
}

// readBattery reads guard-battery.yaml, which replaces the battery whole.
func readBattery(d *document) {
	// The tree is built only to hold the file to the same bounds as the others.
	if d.parsed(tree.ParseYAML, "`jevpermit-tui config example battery`") == nil {
		return
	}
	battery, problems, err := questions.ParseGuard([]byte(d.content))
	for _, p := range problems {
		d.warn(p.Line, p.Problem, p.Fix)
	}
	if err != nil {
		fault := questions.Problem{Problem: err.Error()}
		errors.As(err, &fault)
		d.fail(fault.Line, fault.Problem, fault.Fix)
		return
	}
	d.steps = append(d.steps, func(s *draft) { s.Guard.Battery, s.lostBattery = battery, nil })
}
