package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/verdict"
)

func allowableDenials(r *store.Record) []verdict.Denial {
	if r.Ended == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(r.Ended.Denials), func(denial verdict.Denial) bool { return !denial.Allowable })
}

// offerDenials asks whether contained commands may use a host, path, port or dotenv file that one was refused.
func (d *dashboard) offerDenials(r *store.Record, denials []verdict.Denial) tea.Cmd {
	scopes := []string{protocol.ScopeSession, protocol.ScopeProject}
	scope, chosen := 0, 0
	p := &page{body: func(width int) []string {
		denial := denials[chosen]
		return slices.Concat(
			draw.Strong.Wrap("Let every contained command use this "+reach[scopes[scope]]+"?", width),
			[]string{choices(scopes, scope, width), ""},
			draw.Quote(text.Line(denial.Kind+" "+denial.Target), width), []string{""},
			labelled("asked by", card.Title(r), width), labelled("session", d.nameOf(r), width),
		)
	}}
	p.keys = func() []binding {
		return []binding{
			p.confirm("allow", func() tea.Cmd {
				d.show(nil)
				denial := denials[chosen]
				return d.pull(protocol.AllowDenial,
					protocol.DenialAnswer{ID: r.ID, Kind: denial.Kind, Target: denial.Target, Scope: scopes[scope]})
			}),
			choose("how far", &scope, len(scopes)),
			bind("tab", text.When(len(denials) > 1, "next denial"), "", func() tea.Cmd {
				chosen = (chosen + 1) % len(denials)
				return nil
			}),
		}
	}
	return d.show(p)
}
