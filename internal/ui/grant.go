package ui

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/verdict"
)

// ungrantable says why a decision cannot be granted and what would work, or nothing if it can be.
func (d *dashboard) ungrantable(r *store.Record) string {
	refusal, live := d.refusal(r)
	switch {
	case live && refusal.State != protocol.StateGranted && refusal.State != protocol.StateUsed:
		return ""
	case live && refusal.State == protocol.StateGranted:
		return "It is granted, and waits for the agent's retry. x takes that back."
	case live:
		return "The agent has used this grant."
	case r.Kind != store.Decision:
		return "This row is no call."
	case r.Layer == verdict.Shadow:
		return "A shadow window let this call run, so there is nothing to grant. A adds a rule for it."
	case r.Status == verdict.Allowed:
		return "This call was allowed. 2 lists the refused ones."
	case r.Layer == verdict.HardDeny:
		return "Nothing lifts a hard deny. If you mean it, run the command yourself."
	case r.Layer == verdict.Limit:
		return "It is too large to read, and nothing lifts that. Have the agent split it up."
	case r.Layer == verdict.Config && r.Rule != "":
		return "Your deny rule \"" + r.Rule + "\" blocks it. Take the rule out (5), or pause (p)."
	case r.Layer == verdict.Config:
		return "The config was broken. Mend it, and have the agent try again."
	}
	return "Its session has ended or moved on, so there is no retry to allow. Ask the agent to try again."
}

// offerAllow is the user's own request to allow a call, or what the sandbox refused it.
func (d *dashboard) offerAllow(r *store.Record) tea.Cmd {
	if denials := allowableDenials(r); len(denials) > 0 {
		return d.offerDenials(r, denials)
	}
	return d.offerGrant(r, true)
}

// offerGrant opens the page of a refusal or a request. One that the user did not ask for cannot be allowed
// until they have pressed a, so that no key meant for the list behind it allows anything.
func (d *dashboard) offerGrant(r *store.Record, askedFor bool) tea.Cmd {
	if request, open := d.request(r); open {
		d.offered[r.ID] = true
		return d.offerRules(r, []string{request.Rule}, askedFor,
			request.Rule+": "+request.Definition, "The agent says: "+cmp.Or(request.Reason, "nothing"))
	}
	if why := d.ungrantable(r); why != "" {
		return d.cannot(why)
	}
	d.offered[r.ID] = true
	return newAnswerPage(&d.facts, d, r, askedFor).open(d.width)
}

// answer closes the page of a question, pulls a lever, and opens the next question.
func (d *dashboard) answer(id, lever string, params any) tea.Cmd {
	d.show(nil)
	d.offered[id] = true
	return tea.Batch(d.pull(lever, params), d.openNextQuestion())
}

func (d *dashboard) previewRules(question string, patterns []string, add func() tea.Cmd) tea.Cmd {
	return d.rules.previewAnswer(question, patterns, add)
}

func (d *dashboard) refuseOrRevoke(r *store.Record) tea.Cmd {
	refusal, _ := d.refusal(r)
	switch _, requested := d.request(r); {
	case requested:
		return d.answer(r.ID, protocol.GuardDeny, protocol.Rule{Rule: r.Rule, Session: r.Session})
	case refusal.State == protocol.StateGranted:
		return d.pull(protocol.Revoke, protocol.Target{ID: r.ID})
	case refusal.State != protocol.StateHeld:
		return d.cannot("x refuses a held call or revokes a grant, and this is neither.")
	}
	return d.ask(
		&field{prompt: "Note: ", about: "Enter refuses, and tells the agent this.", entered: func(note string) tea.Cmd {
			return d.answer(r.ID, protocol.Refuse, protocol.Target{ID: r.ID, Note: note})
		}},
	)
}

func (d *dashboard) alwaysAllow(r *store.Record) tea.Cmd {
	if _, requested := d.request(r); requested {
		return d.offerGrant(r, true)
	}
	if len(r.Flagged) > 0 {
		return d.offerRules(r, r.Flagged, true, card.Short(r.Reason))
	}
	return d.rules.offerOn(r)
}

// offerRules asks whether the guard should skip some of its rules for the rest of a session.
func (d *dashboard) offerRules(r *store.Record, rules []string, armed bool, about ...string) tea.Cmd {
	_, requested := d.request(r)
	p := &page{body: func(width int) []string {
		question := draw.Strong.Wrap(
			"Skip "+card.Short(strings.Join(rules, ", "))+" for the rest of this session in "+card.Project(r.Cwd)+"?", width)
		return slices.Concat(question, []string{""}, paragraphs(draw.Plain, width, about...))
	}}
	p.stale = func() bool {
		_, open := d.request(r)
		return requested && !open
	}
	p.keys = func() []binding {
		keys := []binding{p.confirm("skip it", func() tea.Cmd {
			var pulls []tea.Cmd
			for _, rule := range rules {
				pulls = append(pulls, d.pull(protocol.GuardAllow, protocol.Rule{Rule: rule, Session: r.Session}))
			}
			d.show(nil)
			return tea.Batch(append(pulls, d.openNextQuestion())...)
		})}
		if !armed {
			keys = armingKeys(d, &armed)
		}
		if requested {
			keys = append(keys, bind("x", "keep it", "", func() tea.Cmd { return d.refuseOrRevoke(r) }))
		}
		return keys
	}
	return d.show(p)
}
