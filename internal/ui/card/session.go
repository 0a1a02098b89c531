package card

import (
	"cmp"
	"strings"

	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/draw"
)

// SessionName is what a session is called on the screen.
func SessionName(s protocol.Session) string {
	return cmp.Or(Short(s.Label), Short(s.Name), Project(s.Cwd))
}

// activityOf draws a session's sign, and what it is doing and for how long.
func activityOf(s protocol.Session, clock *draw.Clock) (sign, words string) {
	ink, symbol := draw.Good, "●"
	switch s.Activity {
	case protocol.ActivityWaiting:
		ink, symbol = draw.Warn, "?"
	case protocol.ActivityStuck:
		ink, symbol = draw.Bad, "!"
	case protocol.ActivityIdle, "":
		ink, symbol = draw.Faint, "○"
	}
	words = strings.TrimSpace(cmp.Or(Short(s.Activity), protocol.ActivityIdle) + " " + clock.Since(s.Since))
	return ink.Bold(symbol), ink.On(words)
}

func sessionMode(s protocol.Session) string {
	if s.Mode == protocol.ModeTripped {
		return draw.Warn.On("breaker tripped")
	}
	return draw.Warn.On(text.When(s.Mode != protocol.ModeEnforcing, Short(s.Mode)))
}

// SessionRow draws a session in one line, with its name in a column of nameWidth.
func SessionRow(s protocol.Session, clock *draw.Clock, nameWidth, width int) string {
	sign, words := activityOf(s, clock)
	about := cmp.Or(Short(s.Doing), draw.Faint.On(Short(s.Task)))
	left := sign + " " + draw.Strong.On(draw.Pad(SessionName(s), nameWidth)) + "  " + about
	return draw.Spread(left, draw.Join(draw.Dot(), width/2, words, sessionMode(s)), width)
}

// SessionCard draws a session with its task, and with the call that runs or waits.
func SessionCard(s protocol.Session, clock *draw.Clock, width int) []string {
	sign, words := activityOf(s, clock)
	traits := text.Dotted(Short(s.Agent), text.When(s.Parent != "", "subagent"),
		text.When(s.Contain == protocol.ContainOn, "contained"))
	name := sign + " " + draw.Strong.On(SessionName(s)) + "  " + draw.Faint.On(traits)
	lines := []string{draw.Spread(name, draw.Join(draw.Dot(), width/2, words, sessionMode(s)), width)}
	if s.Task != "" {
		lines = append(lines, "  "+draw.Fit(Short(s.Task), width-2))
	}
	if s.Doing != "" {
		lines = append(lines, "  "+draw.Accent.On(draw.Fit("▸ "+Short(s.Doing), width-2)))
	}
	return lines
}
