package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"jevpermit/config/commands"
	"jevpermit/internal/tree"
)

// permitKeys is the table of pi-jev-permit.json. schema.json describes the same keys to editors.
func permitKeys() keys {
	patterns, words := listOf(segmentPattern), listOf(word)
	records := choice(RecordsStatus, RecordsFull, RecordsOff)
	table := keys{
		"$schema":  func(d *document, n *node) { anyText(d, n) },
		"enabled":  readEnabled,
		"profile":  readProfile,
		"provider": set(providers, func(s *draft, v providerChoice) { s.provider = append(s.provider, v) }),

		"gate.provider":       set(providers, func(s *draft, v providerChoice) { s.gateProvider = append(s.gateProvider, v) }),
		"gate.deny":           readDeny,
		"gate.ask":            readAsk,
		"gate.tools":          readTools,
		"gate.askExceptions":  set(patterns, func(s *draft, v []string) { add(&s.Gate.AskExceptions, v) }),
		"gate.mask":           set(boolean, func(s *draft, v bool) { s.Gate.Mask = v }),
		"gate.protectedPaths": readProtectedPaths,
		"gate.allow":          set(patterns, func(s *draft, v []string) { add(&s.Gate.Allow, v) }),
		"gate.extraReadOnly":  set(patterns, func(s *draft, v []string) { add(&s.Gate.ExtraReadOnly, v) }),
		"gate.inertVariables": set(words, func(s *draft, v []string) { add(&s.Gate.InertVariables, v) }),
		"gate.commandTools":   set(words, func(s *draft, v []string) { add(&s.Gate.CommandTools, v) }),
		"gate.packs":          set(listOf(choice(packNames()...)), func(s *draft, v []string) { add(&s.Gate.Packs, v) }),
		"gate.reads":          set(choice(ReadsSensitive, ReadsOutside, ReadsOff), func(s *draft, v Reads) { s.reads = v }),
		"gate.uncovered":      set(choice("allow", "judge"), func(s *draft, v string) { s.Gate.JudgeUncovered = v == "judge" }),
		"gate.records":        set(records, func(s *draft, v Records) { s.Gate.Records = v }),
		"gate.holdSeconds":    set(span(time.Second, 0, 86_400), func(s *draft, v time.Duration) { s.Gate.Hold = v }),
		"gate.transparentWrappers": set(words, func(s *draft, v []string) {
			if !s.from.project {
				s.Gate.TransparentWrappers = nil // so that [] can switch off the default
			}
			add(&s.Gate.TransparentWrappers, v)
		}),

		"thresholds.allow":         set(placed(threshold), func(s *draft, v at[float64]) { s.allow = &v }),
		"thresholds.authorization": set(threshold, func(s *draft, v float64) { s.authorization = &v }),

		"onUnavailable.mode": set(choice("degraded", "block"),
			func(s *draft, v string) { s.OnUnavailable.KeepTrying = v == "block" }),
		"onUnavailable.breakerAfter": set(whole(1, 1_000_000), func(s *draft, v int) { s.OnUnavailable.BreakerAfter = v }),
		"onUnavailable.cooldownMs": set(span(time.Millisecond, 0, 86_400_000),
			func(s *draft, v time.Duration) { s.OnUnavailable.Cooldown = v }),

		"breaker.onTrip": set(choice(TripAllow, TripAsk, TripBlock), func(s *draft, v OnTrip) { s.OnTrip = v }),

		"log.maxMegabytes": globalOnly(set(whole(1, 1_000_000), func(s *draft, v int) { s.Log.MaxMegabytes = v })),
		"log.keep":         globalOnly(set(whole(0, 1_000_000), func(s *draft, v int) { s.Log.Keep = v })),

		"undo.enabled":      globalOnly(set(boolean, func(s *draft, v bool) { s.Undo.Enabled = v })),
		"undo.maxMegabytes": globalOnly(set(whole(1, 1_000_000), func(s *draft, v int) { s.Undo.MaxMegabytes = v })),
		"undo.days":         globalOnly(set(whole(1, 3650), func(s *draft, v int) { s.Undo.Days = v })),

		"notify.on":      globalOnly(set(listOf(choice(NoticeKinds()...)), func(s *draft, v []string) { s.Notify.On = v })),
		"notify.desktop": globalOnly(set(boolean, func(s *draft, v bool) { s.Notify.Desktop = v })),
		"notify.command": globalOnly(set(commandWords, func(s *draft, v []string) { s.Notify.Command = v })),
		"notify.stuckSeconds": globalOnly(
			set(span(time.Second, 1, 86_400), func(s *draft, v time.Duration) { s.Notify.Stuck = v }),
		),
	}
	maps.Copy(table, containKeys())
	return table
}

func packNames() []string {
	var names []string
	for _, pack := range commands.Packs() {
		names = append(names, pack.Name)
	}
	return names
}

func readPermit(d *document) {
	if root := d.parsed(tree.ParseJSON, `{"gate": {"deny": ["sudo *"]}}`); root != nil {
		walker{keys: permitKeys(), retired: []string{"budget", "tools"}, stray: rescue}.walk(d, root, "")
	}
}

func readProfile(d *document, n *node) {
	profiles := placed(choice(ProfilePermit, ProfileGuard))
	read := set(profiles, func(s *draft, v at[Profile]) { s.Profile, s.profile = v.value, &v })
	read(d, n)
}

// readEnabled takes a key of pi-jev-permit's. One file must not leave the agent ungated, so it does nothing.
func readEnabled(d *document, n *node) {
	if n.Value != true {
		d.warn(n.Line, "enabled is ignored, since no file switches the gate off",
			"remove it, and use `jevpermit-tui pause` or `uninstall`")
	}
}

func globalOnly(read field) field {
	return func(d *document, n *node) {
		if d.project {
			d.warn(n.Line, n.Path+" is ignored in a project, since it holds for all of them", "move it to the global file")
			return
		}
		read(d, n)
	}
}

func readDeny(d *document, n *node) { d.deny = append(d.deny, protections(d, n, pattern)...) }

func readAsk(d *document, n *node) { d.ask = append(d.ask, protections(d, n, pattern)...) }

// readTools takes the rules that tighten without approval, as it does deny rules. A bad one is the whole file's fault.
func readTools(d *document, n *node) {
	const example = `write it as {"mcp__db__*": "ask"}, with allow, judge, ask or deny`
	members, ok := n.Value.(object)
	if !ok {
		d.fail(n.Line, n.Path+" takes keys and values, not "+describe(n), example)
	}
	for _, m := range members {
		action, _ := m.Value.(string)
		rule := ToolRule{Pattern: strings.TrimSpace(m.Key), Action: ToolAction(action)}
		switch rule.Action {
		case ToolAsk, ToolDeny:
			d.tools = append(d.tools, rule)
		case ToolAllow, ToolJudge:
			d.steps = append(d.steps, func(s *draft) { add(&s.Gate.Tools, []ToolRule{rule}) })
		default:
			d.fail(m.Line, fmt.Sprintf("%s cannot be %s", m.Path, describe(m)), example)
		}
	}
}

// commandWords takes all of a program's words or none, since the rest of them would be another command.
func commandWords(d *document, n *node) ([]string, bool) {
	words, ok := listOf(anyText)(d, n)
	items, _ := n.Value.(list)
	return words, ok && len(words) == len(items)
}

func readProtectedPaths(d *document, n *node) {
	d.protectedPaths = append(d.protectedPaths, protections(d, n, anyText)...)
}

// protections reads a list that cannot lose an item without loosening the gate, so any fault is the whole file's.
func protections(d *document, n *node, parse parser[string]) []string {
	items, ok := n.Value.(list)
	if !ok {
		d.fail(n.Line, fmt.Sprintf("%s takes a list, not %s", n.Path, describe(n)), listFix(n))
		items = list{n}
	}
	var values []string
	for _, item := range items {
		if _, ok := legible(item); !ok {
			d.fail(item.Line, fmt.Sprintf("%s takes text, not %s", n.Path, describe(item)),
				"write each entry in double quotes, and save the file as UTF-8")
		} else if value, ok := parse(d, item); ok {
			values = append(values, value)
		}
	}
	return values
}

// rescue keeps a slip from dropping protections: a deny, ask or protectedPaths list counts even when its key, or the
// gate around it, is misspelt or misplaced.
func rescue(d *document, n *node) (dealt bool) {
	if n.Path == "gate" {
		d.fail(n.Line, "gate takes keys and values, not "+describe(n), `write it as {"deny": ["sudo *"]}`)
		return true
	}
	name, meant, read := fold(clip(n.Key)), "", field(nil)
	switch {
	case distance(name, "deny") <= 1 || slices.Contains(denySynonyms, name):
		meant, read = "deny", readDeny
	case name == "ask" || name == "gate.ask" || name == "asks":
		meant, read = "ask", readAsk
	case distance(name, "protectedpaths") <= 3 || slices.Contains(protectedSynonyms, name):
		meant, read = "protectedPaths", readProtectedPaths
	default:
		members, _ := n.Value.(object)
		for _, m := range members {
			rescue(d, m)
		}
		return false
	}
	d.warn(n.Line, fmt.Sprintf("unknown key %q is taken for gate.%s", n.Path, meant),
		fmt.Sprintf(`write it as %q inside "gate"`, meant))
	read(d, n)
	return true
}

var (
	denySynonyms = []string{
		"gate.deny", "denied", "denies", "denylist", "denyrules", "blocklist", "blacklist", "disallow",
	}
	protectedSynonyms = []string{"gate.protectedpaths", "protect", "protected", "protectedfiles", "protecteddirs"}
)
