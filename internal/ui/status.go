package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

// states returns those of the sessions in view or, with none, what a new one would start with.
func (f *facts) states() []protocol.State {
	var states []protocol.State
	for _, s := range f.report.Sessions {
		if f.session == "" || s.ID == f.session {
			states = append(states, s.State)
		}
	}
	if states == nil {
		return []protocol.State{f.report.State}
	}
	return states
}

var modesByWeight = []string{
	protocol.ModeEnforcing,
	protocol.ModeTripped,
	protocol.ModeShadow,
	protocol.ModeDegraded,
	protocol.ModePaused,
}

func (d *dashboard) statusLine(width int) string {
	switch {
	case d.report.Err != nil:
		return draw.Bad.Badge("NO ENGINE") + " " + card.Short(d.report.Err.Error())
	case d.report.Mode == "":
		return draw.Faint.On("○ starting")
	}
	states := d.states()
	state := slices.MaxFunc(states, func(a, b protocol.State) int {
		return slices.Index(modesByWeight, a.Mode) - slices.Index(modesByWeight, b.Mode)
	})
	mode := d.mode(state)
	if in := len(slices.DeleteFunc(slices.Clone(states),
		func(s protocol.State) bool { return s.Mode != state.Mode })); in == 1 && len(states) > 1 {
		alone := slices.IndexFunc(d.report.Sessions, func(s protocol.Session) bool { return s.Mode == state.Mode })
		mode += " in " + card.SessionName(d.report.Sessions[alone])
	} else if in < len(states) {
		mode += fmt.Sprintf(" for %d of %d", in, len(states))
	}
	if state.Mode == protocol.ModeDegraded && width >= 60 && d.clock.Before(state.ShadowUntil) {
		mode += " " + draw.Watch.Badge("SHADOW "+d.clock.Left(state.ShadowUntil))
	}
	sessions := text.Count(len(d.report.Sessions), "session")
	if chosen, found := d.sessionByID(d.session); found {
		sessions = draw.Accent.On("only " + card.SessionName(chosen))
	}
	model := card.Short(cmp.Or(state.Model, state.Provider))
	short, full := model[strings.LastIndexByte(model, '/')+1:], model
	if state.Model != "" && short == model {
		full = card.Short(state.Provider) + "/" + model
	}
	if d.Demo {
		short, full = draw.Warn.On("scripted"), draw.Warn.On("demo, scripted readings")
	}
	if state.Provider == config.PresetNone {
		short, full = "no model", "no model"
	}
	var hold, guard, briefGuard, contained string
	switch state.Contain {
	case protocol.ContainOn:
		contained = draw.Good.On("contained")
	case protocol.ContainFailed:
		contained = draw.Bad.On("sandbox failed")
	}
	if state.Hold {
		hold = draw.Warn.On("hold")
	}
	if slices.ContainsFunc(states, func(s protocol.State) bool { return s.Profile == "guard" }) {
		guard, briefGuard = draw.Warn.On("guard: sends code"), draw.Warn.On("guard")
	}
	if line := draw.Join(draw.Dot(), 1<<10, mode, full, sessions, contained, guard, hold); draw.Width(line) <= width {
		return line
	}
	if draw.Width(mode+short+sessions)+6 > width {
		sessions = strings.NewReplacer("sessions", "sess.", "session", "sess.").Replace(sessions)
	}
	return draw.Join(
		draw.Dot(),
		width,
		mode,
		draw.Fit(short, max(4, width-draw.Width(mode+sessions)-6)),
		sessions,
		contained,
		briefGuard,
		hold,
	)
}

func (d *dashboard) mode(state protocol.State) string {
	switch state.Mode {
	case protocol.ModePaused:
		return draw.Warn.Badge("PAUSED " + d.clock.Left(state.PausedUntil))
	case protocol.ModeShadow:
		return draw.Watch.Badge("SHADOW " + d.clock.Left(state.ShadowUntil))
	case protocol.ModeDegraded:
		if d.clock.Before(state.ProbeAt) {
			return draw.Bad.Badge("DEGRADED " + d.clock.Left(state.ProbeAt))
		}
		return draw.Bad.Badge("DEGRADED")
	case protocol.ModeTripped:
		return draw.Warn.Badge("breaker tripped")
	}
	return draw.Good.Bold("● " + card.Short(state.Mode))
}
