package ui

import (
	"os"
	"os/exec"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

// besideWidth is the width from which the explanation stands beside a list.
const besideWidth = 120

// A list holds its selection to a decision, not a row, so that an arriving call never moves it.
type list struct {
	selected *store.Record // nil while it follows the newest
	top      int
	height   int
}

func same(a, b *store.Record) bool {
	return a == b || a.ID != "" && a.ID == b.ID && a.Kind == b.Kind && a.Action == b.Action
}

// index is that of the selected row, or of the last.
func (l *list) index(rows []*store.Record) int {
	if l.selected != nil {
		if i := slices.IndexFunc(rows, func(r *store.Record) bool { return same(r, l.selected) }); i >= 0 {
			return i
		}
	}
	return len(rows) - 1
}

// chosen is nil if there are no rows.
func (l *list) chosen(rows []*store.Record) *store.Record {
	if len(rows) == 0 {
		return nil
	}
	return rows[l.index(rows)]
}

func (l *list) move(rows []*store.Record, by int) {
	if len(rows) > 0 {
		l.selected = rows[max(0, min(l.index(rows)+by, len(rows)-1))]
	}
}

// keepInSight returns the first row to draw so that row at is among the height drawn.
func keepInSight(top, at, height, rows int) int {
	return max(0, min(max(top, at-height+1), at, rows-height))
}

// columns splits a wide pane between a list and what stands beside it.
func columns(width int) (list, beside int) {
	if width < besideWidth {
		return width, 0
	}
	return width * 11 / 20, width - width*11/20 - 3
}

// drawList draws rows under the chosen one's widget, or beside its explanation. Aside goes above the explanation.
func (d *dashboard) drawList(l *list, rows []*store.Record, row rowDrawer, aside []string, width, height int) []string {
	at := l.index(rows)
	chosen := rows[at]
	listWidth, detailWidth := columns(width)
	var above []string
	if width < besideWidth && height >= 6 {
		above = append(card.Widget(chosen, d.look(chosen), width, 3+min(1, height/18)), draw.Rule("", width))
	}
	l.height = height - len(above)
	l.top = keepInSight(l.top, at, l.height, len(rows))
	visible := rows[l.top:min(len(rows), l.top+max(0, l.height))]
	lister := card.Lister{Clock: &d.clock}
	isElsewhere := func(r *store.Record) bool { return r.Cwd != "" && r.Cwd != chosen.Cwd && chosen.Cwd != "" }
	if d.session == "" && (len(d.report.Sessions) > 1 || slices.ContainsFunc(visible, isElsewhere)) {
		lister.Name = d.nameOf
	}
	var lines []string
	for i, r := range visible {
		line := row(lister, r, listWidth)
		if l.top+i == at && l.selected != nil {
			line = draw.Highlight(line, listWidth)
		}
		lines = append(lines, line)
	}
	if width < besideWidth {
		return append(above, lines...)
	}
	detail := slices.Concat(aside, card.Explain(chosen, d.look(chosen), detailWidth))
	return draw.Beside(draw.Box(lines, height), listWidth, draw.Faint.On(" │ "), draw.Box(detail, height))
}

func (d *dashboard) plainRow(lister card.Lister, r *store.Record, width int) string {
	return lister.Row(r, d.look(r), width)
}

// refusal returns the engine's entry for a decision, while the user can still act on it.
func (f *facts) refusal(r *store.Record) (protocol.Refusal, bool) {
	i := slices.IndexFunc(f.report.Refusals, func(refusal protocol.Refusal) bool { return refusal.ID == r.ID })
	if i < 0 || r.Kind != store.Decision {
		return protocol.Refusal{}, false
	}
	return f.report.Refusals[i], true
}

func (d *dashboard) look(r *store.Record) card.Look {
	if refusal, live := d.refusal(r); live {
		return card.LookOfRefusal(refusal, &d.clock)
	}
	if _, open := d.request(r); open {
		return card.Look{Ink: draw.Warn, Symbol: "?", Word: "request", Label: "agent asks"}
	}
	return card.LookOf(r)
}

// recordKeys act on the chosen decision, wherever it is shown. It may be nil.
func (d *dashboard) recordKeys(r *store.Record, inList bool) []binding {
	on := func(act func(*store.Record) tea.Cmd) func() tea.Cmd {
		return func() tea.Cmd {
			if r == nil {
				return d.cannot("there is no call here yet")
			}
			return act(r)
		}
	}
	var allow, refuse, rule, explain, undo string
	if r != nil {
		refusal, live := d.refusal(r)
		_, requested := d.request(r)
		explain = "explain"
		if live && d.ungrantable(r) == "" || requested || len(allowableDenials(r)) > 0 {
			allow = "allow"
		}
		if r.Ended != nil && r.Ended.Changed > 0 && !r.Undone {
			undo = "undo"
		}
		if refusal.State == protocol.StateHeld || requested {
			refuse = "refuse"
		} else if refusal.State == protocol.StateGranted {
			refuse = "revoke"
		}
		if live && len(refusal.Flagged) > 0 {
			rule = "allow rule"
		} else if live && !refusal.PauseOnly && r.Command != "" {
			rule = "always"
		}
	}
	keys := []binding{
		bind("a", allow, "show the whole call, then allow it, or what the sandbox refused it", on(d.offerAllow)),
		bind("x", refuse, "refuse a held call with a note, or revoke a grant", on(d.refuseOrRevoke)),
		bind("enter", explain, "explain the decision", on(d.explain)),
		bind("A", rule, "always allow: add a rule, or skip the guard's rule for the session", on(d.alwaysAllow)),
		bind("y", "", "copy the call", on(d.copy)),
		bind("u", undo, "preview an undo of what the call changed", on(func(r *store.Record) tea.Cmd {
			return offerUndo(d, protocol.UndoRequest{ID: r.ID, Cwd: r.Cwd}, card.Title(r))
		})),
	}
	if !inList {
		keys = slices.Delete(keys, 2, 3)
		keys[3].hint = "copy"
	}
	return keys
}

func (d *dashboard) explain(r *store.Record) tea.Cmd {
	return d.show(&page{
		body: func(width int) []string { return card.Explain(r, d.look(r), width) },
		keys: func() []binding { return d.recordKeys(r, false) },
	})
}

// copy goes through tmux where it can, since tmux drops the terminal's own way of copying.
func (d *dashboard) copy(r *store.Record) tea.Cmd {
	call := text.Block(card.Whole(r))
	if os.Getenv("TMUX") == "" {
		d.say(draw.Good, "Copied.")
		return tea.SetClipboard(call)
	}
	return d.attempt(func() (string, error) {
		load := exec.CommandContext(d.ctx, "tmux", "load-buffer", "-w", "-")
		load.Stdin = strings.NewReader(call)
		return "Copied.", load.Run()
	}, nil)
}
