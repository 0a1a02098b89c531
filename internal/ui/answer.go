package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

type answerHost interface {
	console
	caller
	ungrantable(*store.Record) string
	refuseOrRevoke(*store.Record) tea.Cmd
	answer(id, lever string, params any) tea.Cmd
	previewRules(question string, patterns []string, add func() tea.Cmd) tea.Cmd
}

// An answerPage shows a refused or held call whole, with what is needed to decide it.
type answerPage struct {
	*facts
	answerHost
	page    *page
	record  *store.Record
	wasHeld bool
	armed   bool // the user has pressed a
	loaded  bool
	scopes  []string
	scope   int
}

func newAnswerPage(known *facts, host answerHost, r *store.Record, armed bool) *answerPage {
	refusal, _ := known.refusal(r)
	p := &answerPage{facts: known, answerHost: host, record: r, armed: armed, wasHeld: refusal.State == protocol.StateHeld}
	p.scopes = []string{protocol.ScopeOnce}
	if len(refusal.Rules) > 0 && !refusal.PauseOnly {
		p.scopes = append(p.scopes, protocol.ScopeSession, protocol.ScopeProject, protocol.ScopeAlways, protocol.ScopeNever)
	}
	p.page = &page{head: p.head, body: waiting("Fetching the whole call…"), keys: p.keys, stale: p.stale}
	return p
}

func waiting(message string) func(int) []string {
	return func(int) []string { return []string{draw.Faint.On(message)} }
}

func (p *answerPage) open(width int) tea.Cmd {
	p.show(p.page)
	return func() tea.Msg {
		var preview protocol.Preview
		err := p.call(protocol.GetPreview, protocol.Target{ID: p.record.ID}, &preview)
		body := cached(func(width int) []string { return p.body(preview, width) })
		body(width) // a large write is laid out here, where it keeps no key waiting
		return result(func() tea.Cmd {
			if err != nil && p.isShowing(p.page) {
				p.show(nil)
				return p.say(draw.Bad, err.Error())
			}
			p.page.body, p.loaded = body, true
			return nil
		})
	}
}

func (p *answerPage) stale() bool {
	refusal, _ := p.refusal(p.record)
	return p.ungrantable(p.record) != "" || p.wasHeld && refusal.State != protocol.StateHeld
}

func (p *answerPage) head(width int) []string {
	refusal, _ := p.refusal(p.record)
	question := draw.Strong.On("Allow a retry?")
	if refusal.State == protocol.StateHeld {
		question = draw.Warn.Bold("Held for " + p.clock.Left(refusal.Until) + ". Allow it?")
	}
	others := len(slices.DeleteFunc(p.questions(), func(q *store.Record) bool { return q.ID == p.record.ID }))
	lines := []string{
		draw.Join("  ", width, question, draw.Warn.On(text.When(others > 0, fmt.Sprintf("%d more waiting", others))),
			draw.Faint.On(card.Short(p.record.Tool)+" in "+p.nameOf(p.record))),
	}
	if p.armed && len(p.scopes) > 1 {
		lines = append(lines, choices(p.scopes, p.scope, width))
	}
	return lines
}

// body puts the call last, so that it has been read to its end when Enter allows it.
func (p *answerPage) body(preview protocol.Preview, width int) []string {
	r := p.record
	lines := slices.Concat(
		labelled("task", preview.Task, width),
		labelled("you said", text.When(preview.Latest != preview.Task, preview.Latest), width),
		labelled("folder", text.Dotted(r.Cwd, text.When(preview.Branch != "", "on "+preview.Branch)), width),
	)
	for i, earlier := range preview.Before {
		lines = append(lines, draw.Faint.On(draw.Pad(text.When(i == 0, "before"), labelWidth)+card.Short(earlier)))
	}
	return slices.Concat(lines, []string{""},
		draw.Quote(text.Block(strings.TrimRight(cmp.Or(preview.Text, r.Summary), "\n")), width), []string{""},
		draw.Bad.Wrap(card.Short(r.Reason), width),
		labelled("hazards", strings.Join(preview.Hazards, ", "), width),
		labelled("found", strings.Join(preview.Findings, "; "), width),
	)
}

// armingKeys stand in for Enter on a page that appeared by itself.
func armingKeys(to speaker, armed *bool) []binding {
	return []binding{
		bind("a", "allow…", "", func() tea.Cmd {
			*armed = true
			return nil
		}),
		bind("enter", "", "", func() tea.Cmd {
			return to.cannot("This appeared by itself, so Enter alone does nothing. Press a first.")
		}),
	}
}

func (p *answerPage) keys() []binding {
	keys := armingKeys(p, &p.armed)
	if p.armed {
		hint := "allow"
		if p.scope > 0 {
			hint = "see the rule"
		}
		keys = []binding{p.page.confirm(hint, p.confirm), bind("a", "", "", func() tea.Cmd { return nil })}
		if len(p.scopes) > 1 {
			keys = append(keys, choose("how far", &p.scope, len(p.scopes)))
		}
	}
	if p.wasHeld {
		keys = append(keys, bind("x", "refuse", "", func() tea.Cmd { return p.refuseOrRevoke(p.record) }))
	}
	return keys
}

func (p *answerPage) confirm() tea.Cmd {
	refusal, _ := p.refusal(p.record)
	target := protocol.Target{ID: p.record.ID}
	switch {
	case !p.loaded:
		return p.cannot("Wait until the call is shown.")
	case refusal.PauseOnly:
		return p.askToReveal()
	case p.scope == 0:
		return p.answer(target.ID, protocol.Grant, target)
	}
	target.Scope = p.scopes[p.scope]
	if target.Scope == protocol.ScopeNever {
		return p.show(confirmation("Deny this in "+card.Project(cmp.Or(refusal.Project, refusal.Cwd))+" from now on?",
			strings.Join(refusal.Rules, "\n"), "deny", func() tea.Cmd { return p.answer(target.ID, protocol.Refuse, target) }))
	}
	return p.previewRules("Allow this "+reach[target.Scope]+"?", refusal.Rules, func() tea.Cmd {
		return p.answer(target.ID, protocol.Grant, target)
	})
}

func (p *answerPage) askToReveal() tea.Cmd {
	return p.ask(&field{
		prompt: "Type " + protocol.CredentialWord + ": ",
		about:  "This call touches a credential, and the chat model may then see the secret. It passes once.",
		entered: func(word string) tea.Cmd {
			if word != protocol.CredentialWord {
				return p.cannot("That was not the word, so nothing was allowed.")
			}
			return p.answer(p.record.ID, protocol.Grant, protocol.Target{ID: p.record.ID, Confirm: word})
		},
	})
}

// reach words a scope.
var reach = map[string]string{
	protocol.ScopeSession: "for this session", protocol.ScopeProject: "in this project",
	protocol.ScopeAlways: "in every project",
}
