package ui

import (
	"cmp"
	"slices"
	"sync"

	tea "charm.land/bubbletea/v2"

	"jevpermit/config/commands"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/tune/offer"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

type rulesHost interface {
	console
	caller
	inspect() tea.Cmd
}

// The rulesView lists suggestions, packs and the user's rules, and edits them in each scope.
type rulesView struct {
	*facts
	rulesHost
	hits        map[string]int
	suggestions []offer.Suggestion
	surveying   bool
	at, top     int
	rowsInSight int
	undos       []func() error

	mu     sync.Mutex // for the commands, which alone use survey
	survey offer.Survey
}

// A rule is a row of the view.
type rule struct {
	section   string
	key, item string // where it is, or would be, in the config
	on        bool
	note      string
	about     string
	scope     string // of a rule that is not in a config file
}

func (*rulesView) name() string { return "Rules" }

func (v *rulesView) enter() tea.Cmd {
	if v.surveying {
		return v.inspect()
	}
	v.surveying = true
	return tea.Batch(v.inspect(), v.withSurvey(true, func(survey offer.Survey) result {
		suggestions := survey.Suggest()
		return func() tea.Cmd {
			chosen := v.chosen()
			v.hits, v.suggestions, v.surveying = survey.HitCounts(), suggestions, false
			if v.at > 0 {
				v.at = max(0,
					slices.IndexFunc(v.rows(), func(r rule) bool { return r.section == chosen.section && r.item == chosen.item }))
			}
			return nil
		}
	}))
}

// withSurvey runs work off the screen's goroutine, on the last survey of the log unless a fresh one is wanted.
func (v *rulesView) withSurvey(fresh bool, work func(offer.Survey) result) tea.Cmd {
	return func() tea.Msg {
		v.mu.Lock()
		defer v.mu.Unlock()
		if fresh || v.survey == nil {
			v.survey = v.Survey(v.ctx)
		}
		return work(v.survey)
	}
}

func (v *rulesView) rows() (rows []rule) {
	gate := v.setup.settings.Gate
	hits := func(item string) string {
		if v.hits == nil {
			return ""
		}
		return text.Count(v.hits[item], "hit")
	}
	saves := map[string]string{}
	for _, s := range v.suggestions {
		saves[s.Pack] = "saves " + draw.Number(s.Saves)
		if s.Rule != "" && !slices.Contains(gate.Allow, s.Rule) {
			rows = append(rows, rule{
				section: "Suggested", key: "gate.allow", item: s.Rule, note: saves[""],
				about: "Would have saved " + text.Count(s.Saves, "call") + ", such as " + s.Calls[0],
			})
		}
	}
	for _, pack := range commands.Packs() {
		r := rule{
			section: "Packs", key: "gate.packs", item: pack.Name, on: slices.Contains(gate.Packs, pack.Name),
			note: cmp.Or(saves[pack.Name], "off"), about: aboutPack(pack),
		}
		if r.on {
			r.note = cmp.Or(hits(pack.Name), "on")
		}
		rows = append(rows, r)
	}
	answers, session := v.setup.answers, v.focus()
	list := func(section, name string, configured, answered []string) {
		add := func(scope string, items []string) {
			for _, item := range items {
				note := text.Dotted(reach[scope], hits(item))
				rows = append(rows, rule{section, "gate." + name, item, true, note, aboutList[name], scope})
			}
		}
		add("", slices.DeleteFunc(slices.Clone(configured), func(item string) bool { return slices.Contains(answered, item) }))
		add(protocol.ScopeProject, answered)
		add(protocol.ScopeSession, session.Rules[name])
	}
	list("Allow", protocol.ListAllow, gate.Allow, answers.Allow)
	list("Ask", protocol.ListAsk, gate.Ask, answers.Ask)
	list("Deny", protocol.ListDeny, gate.Deny, answers.Deny)
	list("Read-only", "extraReadOnly", gate.ExtraReadOnly, nil)
	return rows
}

func aboutPack(pack commands.Pack) string { return "Passes " + pack.Passes + "; " + pack.GivesUp + "." }

func (v *rulesView) chosen() rule {
	rows := v.rows()
	return rows[min(v.at, len(rows)-1)]
}

func (v *rulesView) keys() []binding {
	chosen := v.chosen()
	add, remove, undo := "add", "", ""
	if chosen.on {
		add, remove = "", "remove"
	}
	if len(v.undos) > 0 {
		undo = "undo"
	}
	return append([]binding{
		bind("enter a", add, "see which past calls it would change, then add it", func() tea.Cmd {
			switch {
			case chosen.on:
				return v.cannot("It is in force already. x removes it.")
			case chosen.key == "gate.packs":
				return v.suggest(offer.Suggestion{Pack: chosen.item})
			}
			return v.suggest(offer.Suggestion{Rule: chosen.item})
		}),
		bind("x", remove, "remove it", func() tea.Cmd { return v.offerRemoval(chosen) }),
		bind("u", undo, "undo the last change that was saved here", v.undo),
		bind("n", "new", "type an allow, ask or deny rule, for everywhere, this project or this session", func() tea.Cmd {
			return v.ask(&field{prompt: "Pattern: ", about: "Such as terraform plan *", entered: v.offerNew})
		}),
	}, moves(&v.rowsInSight, func(by int) tea.Cmd {
		v.at = max(0, min(v.at+by, len(v.rows())-1))
		return nil
	}, "go to the end")...)
}

func (v *rulesView) draw(width, height int) []string {
	rows := v.rows()
	v.at = min(v.at, len(rows)-1)
	var lines []string
	selected := 0
	for i, r := range rows {
		if i == 0 || r.section != rows[i-1].section {
			if i > 0 && height > 12 {
				lines = append(lines, "")
			}
			lines = append(lines, draw.Strong.On(r.section))
		}
		mark, note := draw.Faint.On("○ "), draw.Faint.On(r.note)
		switch {
		case r.key == "gate.deny":
			mark = draw.Bad.On("✗ ")
		case r.key == "gate.ask":
			mark = draw.Warn.On("? ")
		case r.on:
			mark = draw.Good.On("● ")
		case r.note != "off":
			mark, note = draw.Accent.On("+ "), draw.Accent.On(r.note)
		}
		line := draw.Spread(mark+card.Short(r.item), note, min(width, 80))
		if i == v.at {
			line, selected = draw.Highlight(line, min(width, 80)), len(lines)
		}
		lines = append(lines, line)
	}
	if v.surveying {
		lines = append(lines, "", draw.Faint.On("Reading the log for suggestions…"))
	} else if len(v.suggestions) == 0 {
		lines = append(append(lines, ""), draw.Faint.Wrap("A rule or a pack is suggested once it would have saved "+
			"five calls.", width)...)
	}
	about := draw.Box(draw.Plain.Wrap(card.Short(rows[v.at].about), width), min(max(1, height/4), 1+120/max(1, width)))
	v.rowsInSight = max(1, height-len(about)-1)
	v.top = keepInSight(min(v.top, selected-1), selected, v.rowsInSight, len(lines))
	return slices.Concat(draw.Box(lines[v.top:], v.rowsInSight), []string{draw.Rule("", width)}, about)
}

var aboutList = map[string]string{
	protocol.ListAllow: "Passes a segment that it matches whole, but not its redirects.",
	protocol.ListAsk:   "Leaves a call that it matches to you, whatever the model would say.",
	protocol.ListDeny:  "Blocks a call with a segment that it matches, behind any wrapper.",
	"extraReadOnly":    "Counts as read-only, unless it is seen to write.",
}
