package summary

import (
	"fmt"
	"slices"
	"strings"

	"jevpermit/internal/text"
)

// Symbol is the sign that stands before an item of this kind.
func (k Kind) Symbol() string {
	switch k {
	case Held, Stuck, Open:
		return "!"
	case Lost, Protected, Hazard:
		return "▲"
	case Refused, Denied:
		return "✗"
	default:
		return "·"
	}
}

// Label is the kind as people read it.
func (k Kind) Label() string {
	switch k {
	case Open:
		return "needs you"
	case Lost:
		return "lost work"
	case Denied:
		return "sandbox"
	default:
		return string(k)
	}
}

// LeftOut words the calls of this kind that Brief left out.
func (k Kind) LeftOut(calls int) string {
	return fmt.Sprintf("%s %s: %d more", k.Symbol(), k.Label(), calls)
}

// Totals words the session's counts: "41 calls · 3 files changed · 1 commit".
func (s Session) Totals() string {
	parts := []string{text.Count(s.Calls, "call")}
	if s.Changed > 0 {
		parts = append(parts, text.Count(s.Changed, "file")+" changed")
	}
	if s.Commits > 0 {
		parts = append(parts, text.Count(s.Commits, "commit"))
	}
	if s.Masks > 0 {
		parts = append(parts, text.Count(s.Masks, "secret")+" masked")
	}
	return strings.Join(parts, " · ")
}

// Brief returns the items to show when each kind may take only a few rows, and the number of calls left out.
// What needs the user and lost work are never left out.
func (s Session) Brief(rowsPerKind int) (shown []Item, leftOut map[Kind]int) {
	rows := map[Kind]int{}
	leftOut = map[Kind]int{}
	for _, item := range s.Items {
		rows[item.Kind]++
		if rows[item.Kind] <= rowsPerKind || item.Kind.NeedsUser() || item.Kind == Lost {
			shown = append(shown, item)
		} else {
			leftOut[item.Kind] += item.Count
		}
	}
	return shown, leftOut
}

// Kinds lists the kinds, the most urgent first.
func Kinds() []Kind { return slices.Clone(order) }
