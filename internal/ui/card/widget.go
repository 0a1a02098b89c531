package card

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"jevpermit/config/questions"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/verdict"
)

// Widget draws a verdict in exactly height lines: the call, how it was decided, and why.
func Widget(r *store.Record, look Look, width, height int) []string {
	lines := []string{headline(r, look, width)}
	if r.Kind != store.Decision {
		return draw.Box(append(lines, "  "+draw.Faint.On(leverScope(r))), height)
	}
	lines = append(lines, "  "+route(r, look, width-2))
	reason, room := draw.Plain.Wrap(Short(r.Reason), width-2), max(height-len(lines), 1)
	if r.LostWork() {
		reason = look.Ink.Wrap(Short("lost: "+strings.Join(r.Ended.Lost, ", ")), width-2)
	}
	if len(reason) > room {
		reason[room-1] = draw.Fit(strings.Join(reason[room-1:], " "), width-2)
	}
	return draw.Box(append(lines, draw.Hang("  ", reason)...), height)
}

func headline(r *store.Record, look Look, width int) string {
	head := look.Ink.Bold(look.Symbol+" "+look.Word) + "  "
	if r.Kind != store.Decision {
		return draw.Fit(head+Title(r), width)
	}
	return draw.Fit(head+Short(r.Tool)+draw.Dot()+draw.Strong.On(Short(cmp.Or(r.Command, r.Summary, r.Path))), width)
}

func leverScope(r *store.Record) string {
	if r.Action == protocol.Undo || r.Action == protocol.Forget {
		return "in " + Project(r.Cwd)
	}
	if r.Session == "" {
		return "on all sessions"
	}
	return "on session " + cmp.Or(Project(r.Cwd), Short(r.Session))
}

// route draws the readings that matter most, or names the layer if there are none.
func route(r *store.Record, look Look, width int) string {
	latency := draw.Faint.On(draw.Millis(r.LatencyMs))
	if len(r.Conditions) == 0 {
		if r.LatencyMs == 0 {
			latency = ""
		}
		return draw.Join(draw.Dot(), width, look.Label, Short(r.Rule), latency)
	}
	track := 11
	if width < 50 {
		track = 8
	}
	var gauges []string
	for _, c := range ranked(r.Conditions) {
		gauges = append(gauges, label(c.ID)+" "+gauge(c, track)+" "+draw.Reading(c.P))
	}
	if width < 50 {
		return draw.Join("  ", width, gauges...)
	}
	return draw.Spread(draw.Join("   ", width-draw.Width(latency)-2, gauges...), latency, width)
}

// ranked orders the readings that decide: those that object, then risk and authorization, then the highest.
func ranked(conditions []verdict.Condition) []verdict.Condition {
	readings := make(map[string]float64, len(conditions))
	for _, c := range conditions {
		readings[c.ID] = c.P
	}
	risk := questions.Highest(readings, questions.Risk)
	rank := func(c verdict.Condition) float64 {
		switch {
		case c.ID == questions.Auth:
			return 1.1
		case c.ID == risk:
			return 1.2
		case c.P >= c.Threshold:
			return 2 + c.P
		default:
			return c.P
		}
	}
	decidesNothing := func(c verdict.Condition) bool { return questions.NamesReason(c.ID) }
	deciding := slices.DeleteFunc(slices.Clone(conditions), decidesNothing)
	slices.SortStableFunc(deciding, func(a, b verdict.Condition) int { return cmp.Compare(rank(b), rank(a)) })
	return deciding
}

func gauge(c verdict.Condition, width int) string {
	ink := draw.Accent
	switch {
	case c.P < c.Threshold:
	case c.ID == questions.Auth, c.ID == questions.Approved, c.ID == questions.ApprovedThis:
		ink = draw.Good
	default:
		ink = draw.Bad
	}
	return draw.Gauge(ink, c.P, c.Threshold, width)
}

func label(id string) string { return Short(questions.Label(id)) }

func milliseconds(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }

// Deciding names the reading that mattered most, as in "risk .91".
func Deciding(r *store.Record) string {
	if conditions := ranked(r.Conditions); len(conditions) > 0 {
		return label(conditions[0].ID) + " " + draw.Reading(conditions[0].P)
	}
	return ""
}
