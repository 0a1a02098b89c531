package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"jevpermit/config"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

// welcoming reports whether the first-run screen stands in for an empty list.
func (f *facts) welcoming() bool {
	uncontained := f.setup.known && !f.setup.settings.Contain.Enabled && !f.Demo
	return len(f.journal.All) == 0 && (f.ungated() || f.keyless() || uncontained)
}

func (d *dashboard) welcome(width, height int) []string {
	item := func(done bool, yes, no, offer string) []string {
		if done {
			return []string{draw.Good.On("✓ ") + yes}
		}
		line := draw.Warn.On("○ ") + no
		if width >= 72 {
			return []string{draw.Pad(line, 34) + offer}
		}
		return []string{line, "  " + offer}
	}
	key := draw.Accent.Bold
	judge := "There is a key"
	if i := slices.IndexFunc(keylessWays, func(way keylessWay) bool { return way.preset == d.report.Provider }); i >= 0 {
		judge = keylessWays[i].name
	}
	lines := slices.Concat(
		item(!d.ungated(), "The gate is installed", "pi's extension is missing", key("i")+" installs it"),
		item(d.setup.settings.Contain.Enabled, "Commands run in a sandbox", "Contained mode is off", key("c")+" turns it on"),
		item(!d.keyless(), judge, "There is no key for "+card.Short(d.report.Provider),
			key("m")+" works without one, "+key("l")+" logs in"),
	)
	demo := key("d") + " plays a demo, which needs none of it"
	if height < len(lines)+8 {
		return append(lines, demo)
	}
	return slices.Concat(
		[]string{draw.Strong.On("Welcome. Here is what is left to set up."), ""},
		lines,
		[]string{"", demo, ""},
		draw.Faint.Wrap("Reads and project edits always pass, and every change can be undone. In contained mode builds, tests "+
			"and other unknown code run at once too, but cannot reach past the project. A model, or you, decide "+
			"the rest.", width),
	)
}

// offerContainment acts at once on the first screen, which has just explained it.
func (d *dashboard) offerContainment() tea.Cmd {
	turnOn := func() tea.Cmd {
		d.show(nil)
		d.say(draw.Faint, "Trying the sandbox…")
		return d.attempt(func() (string, error) {
			defer d.engine.Refresh()
			return d.Contain()
		}, d.inspect)
	}
	switch {
	case d.setup.settings.Contain.Enabled:
		return d.cannot("Contained mode is on. `jevpermit-tui contain off` turns it off.")
	case d.current == 0 && d.welcoming():
		return turnOn()
	}
	const about = "pi's commands then run at once, in a sandbox. They can write only the project and the temp folder, " +
		"and reach only package registries."
	return d.show(explainedConfirmation("Turn contained mode on?", about, "turn on", turnOn))
}

type keylessWay struct{ preset, name, about string }

var keylessWays = []keylessWay{
	{config.PresetNone, "You decide what is left", "Nothing is sent, and it costs nothing. " +
		"A call that is neither local nor contained is left to you."},
	{config.PresetPi, "A classifier on pi's login decides", "The redacted call and your recent messages go to a classifier " +
		"that pi is logged in to, at that provider's price."},
	{
		config.PresetPiChat,
		"pi's chat model decides",
		"The redacted call and your recent messages go to the session's own chat " +
			"model, and cost a short request each. It is a weaker judge, and leaves what it is unsure of to you.",
	},
}

func (d *dashboard) offerModels() tea.Cmd {
	chosen := 0
	return d.show(&page{
		body: func(width int) []string {
			lines := []string{draw.Strong.On("Who decides, without a key?")}
			for i, way := range keylessWays {
				title := "  " + way.name + "  " + draw.Faint.On(way.preset)
				if i == chosen {
					title = draw.Accent.Bold("▸ "+way.name) + "  " + draw.Faint.On(way.preset)
				}
				lines = slices.Concat(lines, []string{"", title}, draw.Hang("  ", draw.Faint.Wrap(way.about, width-2)))
			}
			return lines
		},
		keys: func() []binding {
			return []binding{
				bind("enter", "choose", "", func() tea.Cmd {
					d.show(nil)
					way := keylessWays[chosen]
					return d.attempt(func() (string, error) {
						defer d.engine.Refresh()
						_, err := config.Edit(d.Paths, config.Set("provider.preset", way.preset))
						return "Saved. " + way.name + ".", err
					}, d.inspect)
				}),
				{[]string{"j", "down", "k", "up"}, "move", "", func(key string) tea.Cmd {
					chosen = max(0, min(chosen+rowSteps[key], len(keylessWays)-1))
					return nil
				}},
			}
		},
	})
}

// welcomeNamesAProblem reports whether the first-run screen is in sight, and already says what to mend first.
func (d *dashboard) welcomeNamesAProblem() bool {
	return d.current == 0 && d.welcoming() && (d.ungated() || d.keyless())
}
