// Package card draws decisions and their sums. It makes all of their text safe to draw.
package card

import (
	"cmp"
	"path/filepath"
	"strings"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/verdict"
)

// A Look is how an outcome shows: as a word, a symbol and a colour.
type Look struct {
	Ink    draw.Ink
	Symbol string
	Word   string // the verdict
	Label  string // how it came about
}

// LookOf returns the look of a record.
func LookOf(r *store.Record) Look {
	label := Short(r.Layer.Outcome(r.Status))
	switch {
	case r.Kind != store.Decision:
		return Look{draw.Accent, "◆", "lever", Short(r.By)}
	case r.Status != verdict.Allowed && r.Granted:
		return Look{draw.Accent, "↻", "granted", "granted"}
	case r.LostWork() && r.Undone:
		return Look{draw.Accent, "↺", "undone", "work restored"}
	case r.LostWork():
		return Look{draw.Bad, "▲", "lost work", "LOST WORK · u undo"}
	case r.Status != verdict.Allowed:
		return Look{draw.Bad, "✗", "deny", label}
	case r.Layer == verdict.Shadow:
		return Look{draw.Watch, "◌", "shadow", label}
	case r.Layer == verdict.Paused, r.Layer == verdict.Breaker, r.Layer == verdict.Uncovered, r.Layer == verdict.Unchecked:
		return Look{draw.Warn, "○", "allow", label}
	default:
		return Look{draw.Good, "✓", "allow", label}
	}
}

// LookOfRefusal returns the look of a refusal that the engine still holds, which follows what became of it.
func LookOfRefusal(r protocol.Refusal, clock *draw.Clock) Look {
	switch {
	case r.State == protocol.StateHeld:
		return Look{draw.Warn, "?", "held", "held " + clock.Left(r.Until)}
	case r.State == protocol.StateUsed:
		return Look{draw.Good, "✓", "granted", "grant used"}
	case r.State == protocol.StateGranted && r.Untold:
		return Look{draw.Accent, "↻", "granted", "granted"}
	case r.State == protocol.StateGranted && clock.Before(r.Until):
		return Look{draw.Accent, "↻", "granted", "granted " + clock.Left(r.Until)}
	case r.State == protocol.StateGranted, r.State == protocol.StateExpired:
		return Look{draw.Bad, "✗", "deny", "grant expired"}
	case r.State == protocol.StateRevoked:
		return Look{draw.Bad, "✗", "deny", "revoked"}
	case r.PauseOnly:
		return Look{draw.Bad, "✗", "deny", "credential"}
	default:
		return Look{draw.Bad, "✗", "deny", Short(verdict.Layer(r.Layer).Outcome(verdict.Blocked))}
	}
}

// Short makes text safe for part of a line, at a cost that does not grow with its length.
func Short(s string) string { return text.Line(text.Clip(s, 400)) }

// Project names a folder by its last element.
func Project(cwd string) string {
	if cwd == "" {
		return ""
	}
	return Short(filepath.Base(cwd))
}

// Whole is the most that a record holds of its call. It is not yet safe to draw.
func Whole(r *store.Record) string { return cmp.Or(r.Command, r.Path, r.Summary) }

// Title says in a line what a record is about.
func Title(r *store.Record) string {
	subject := Short(cmp.Or(r.Command, r.Summary, r.Path))
	switch {
	case r.Kind != store.Decision:
		return strings.TrimSpace(event(r) + " " + cmp.Or(subject, Short(r.Rule)))
	case r.Tool == "bash", subject == r.Tool:
		return subject
	default:
		return Short(r.Tool) + " " + subject
	}
}

func event(r *store.Record) string {
	switch {
	case r.Kind == store.Window && r.Action == "open":
		return Short(r.Window) + " for " + text.Left(milliseconds(r.DurationMs))
	case r.Kind == store.Window:
		return Short(r.Window) + " ended"
	default:
		return Short(strings.ReplaceAll(r.Action, ".", " "))
	}
}

// A Lister draws records as rows of a list.
type Lister struct {
	Clock *draw.Clock
	// Name, if set, names each row's session.
	Name func(*store.Record) string
}

// Row draws a record in one line.
func (l Lister) Row(r *store.Record, look Look, width int) string {
	left := draw.Faint.On(l.Clock.When(r.Time, width < 56)) + " " + look.Ink.Bold(look.Symbol) + " "
	if l.Name != nil {
		left += draw.Faint.On(draw.Pad(l.Name(r), min(width/8, 12))) + " "
	}
	title, label := Title(r), look.Ink.On(look.Label)
	if r.Kind != store.Decision {
		title = draw.Accent.On(title)
	}
	if look.Ink == draw.Good || r.Kind != store.Decision {
		label = draw.Faint.On(look.Label)
	}
	if marked := marks(r); width < 56 && marked != "" && !r.LostWork() {
		label = marked
	} else if !r.LostWork() {
		label = draw.Join(draw.Dot(), width/2, marked, label)
	}
	return draw.Spread(left+title, label, width)
}

// marks draws what sets a call that ran apart from a routine one.
func marks(r *store.Record) string {
	var all []string
	if len(r.Hazards) > 0 && r.Status == verdict.Allowed {
		all = append(all, draw.Warn.On("▲ hazard"))
	}
	if ended := r.Ended; ended != nil {
		all = append(all,
			draw.Warn.On(text.When(ended.Protected, "protected path")),
			draw.Warn.On(text.When(len(ended.Denials) > 0, "sandbox refused")),
			draw.Bad.On(ended.Ending()),
			draw.Accent.On(text.When(ended.Masks > 0, "masked")))
	}
	all = append(all,
		draw.Faint.On(text.When(r.Contained && r.Layer != verdict.Contained && r.Layer != verdict.ReadOnly, "contained")))
	return draw.Join(draw.Dot(), 32, all...)
}
