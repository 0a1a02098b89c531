package ui

import (
	"fmt"
	"slices"

	"jevpermit/internal/protocol"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

// sessionPanel draws the sessions in at most height lines, the last of which is a rule.
// If they do not all fit, those that need the user come first.
func (f *facts) sessionPanel(width, height int, inFull bool) []string {
	sessions := slices.DeleteFunc(slices.Clone(f.report.Sessions), func(s protocol.Session) bool {
		return f.session != "" && s.ID != f.session
	})
	if len(sessions) == 0 || height < 2 {
		return nil
	}
	var lines []string
	nameWidth := 0
	for _, s := range sessions {
		lines = append(lines, card.SessionCard(s, &f.clock, width)...)
		nameWidth = max(nameWidth, min(draw.Width(card.SessionName(s)), width/4))
	}
	if inFull && len(lines) < height {
		return append(lines, draw.Rule("", width))
	}
	more := ""
	if len(sessions) >= height {
		urgency := []string{protocol.ActivityWorking, protocol.ActivityStuck, protocol.ActivityWaiting}
		slices.SortStableFunc(sessions, func(a, b protocol.Session) int {
			return slices.Index(urgency, b.Activity) - slices.Index(urgency, a.Activity)
		})
		sessions, more = sessions[:height-1], draw.Faint.On(fmt.Sprintf("%d more", len(sessions)-height+1))
	}
	lines = nil
	for _, s := range sessions {
		lines = append(lines, card.SessionRow(s, &f.clock, nameWidth, width))
	}
	return append(lines, draw.Rule(more, width))
}
