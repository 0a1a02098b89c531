package ui

import (
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/draw"
)

var windowLengths = []time.Duration{
	5 * time.Minute,
	10 * time.Minute,
	30 * time.Minute,
	time.Hour,
	2 * time.Hour,
	8 * time.Hour,
	24 * time.Hour,
}

func (d *dashboard) call(method string, params, result any) error {
	return d.engine.Call(d.ctx, method, params, result)
}

func (d *dashboard) pull(lever string, params any) tea.Cmd {
	return d.attempt(func() (string, error) {
		var done protocol.Done
		err := d.call(lever, params, &done)
		return done.Message, err
	}, nil)
}

func (d *dashboard) leverKeys() []binding {
	states := d.states()
	if d.session == "" {
		states = append(states, d.report.State)
	}
	inAny := func(test func(protocol.State) bool) bool { return slices.ContainsFunc(states, test) }
	paused := inAny(func(s protocol.State) bool { return !s.PausedUntil.IsZero() })
	shadowed := inAny(func(s protocol.State) bool { return !s.ShadowUntil.IsZero() })
	window := func(lever string) func() tea.Cmd {
		return func() tea.Cmd { return d.pull(lever, protocol.Window{Session: d.session}) }
	}
	shadow := bind(
		"s S",
		"shadow",
		"for a while, log the model's refusals and let them pass; s again ends it",
		func() tea.Cmd {
			return d.offerWindow(protocol.Shadow, "Shadow",
				"Calls are judged as usual, and what the model refuses is logged and passed. A credential never is.")
		},
	)
	if shadowed {
		shadow = bind("s", "enforce", "end the shadow window", window(protocol.Enforce))
	}
	pause := bind(
		"p",
		"pause",
		"pass everything but hard denies and changes to the gate, for a while; p again ends it",
		func() tea.Cmd {
			return d.offerWindow(
				protocol.Pause,
				"Pause",
				"Every call passes unjudged, credentials and your deny rules included. "+
					"Only hard denies and changes to the gate stay blocked.",
			)
		},
	)
	if paused {
		pause = bind("p", "resume", "end the pause", window(protocol.Resume))
	}
	keys := []binding{shadow, pause}
	if paused {
		slices.Reverse(keys)
	}
	return append(keys,
		bind("h", "hold", "have refused calls wait for your answer, or not", func() tea.Cmd {
			return d.pull(protocol.Hold,
				protocol.Switch{On: !inAny(func(s protocol.State) bool { return s.Hold }), Session: d.session})
		}),
		bind("o", "", "narrow the views and levers to one session, then the next, then all", d.nextSession),
	)
}

func (d *dashboard) offerWindow(lever, verb, effect string) tea.Cmd {
	length := slices.Index(windowLengths, 30*time.Minute)
	session := d.session
	scope := "all sessions"
	if session != "" {
		scope = "this session"
	}
	return d.show(&page{
		body: func(width int) []string {
			question := draw.Strong.On(verb+" "+scope+" for ") + draw.Accent.Bold("‹ "+text.Left(windowLengths[length])+" ›")
			return append([]string{question, ""}, draw.Plain.Wrap(effect, width)...)
		},
		keys: func() []binding {
			return []binding{
				bind("enter", lever, "", func() tea.Cmd {
					d.show(nil)
					return d.pull(lever, protocol.Window{Seconds: new(windowLengths[length].Seconds()), Session: session})
				}),
				sideways("length", func(by int) { length = max(0, min(length+by, len(windowLengths)-1)) }),
			}
		},
	})
}

func sideways(hint string, step func(by int)) binding {
	return binding{[]string{"left", "h", "-", "right", "l", "+", "="}, hint, "", func(key string) tea.Cmd {
		if key == "left" || key == "h" || key == "-" {
			step(-1)
		} else {
			step(1)
		}
		return nil
	}}
}

func (d *dashboard) nextSession() tea.Cmd {
	sessions := d.report.Sessions
	if len(sessions) == 0 {
		return d.cannot("No session is connected.")
	}
	next := slices.IndexFunc(sessions, func(s protocol.Session) bool { return s.ID == d.session }) + 1
	d.session = ""
	if next < len(sessions) {
		d.session = sessions[next].ID
	}
	d.live.follow()
	return d.views[d.current].enter()
}

// choose is the arrows on a row of count options.
func choose(hint string, chosen *int, count int) binding {
	return sideways(hint, func(by int) { *chosen = max(0, min(*chosen+by, count-1)) })
}
