package ui

import (
	"os"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/ui/draw"
)

// A binding is a row of the key table, which feeds the handlers, the footer and the help.
type binding struct {
	keys []string
	hint string // for the footer, if it belongs there
	help string
	act  func(key string) tea.Cmd
}

func bind(keys, hint, help string, act func() tea.Cmd) binding {
	return binding{strings.Fields(keys), hint, help, func(string) tea.Cmd { return act() }}
}

func (b binding) label() string {
	switch b.keys[0] {
	case "1":
		return "1-6"
	case "j":
		return "j k"
	case "left":
		return "← →"
	case "pgdown":
		return "pgup pgdn"
	}
	return b.keys[0]
}

var rowSteps = map[string]int{"j": 1, "down": 1, "k": -1, "up": -1}

// moves are the keys of anything that scrolls. A step is a row; the others are as far as a page or an end.
func moves(page *int, by func(rows int) tea.Cmd, toEnd string) []binding {
	const far = 1 << 30
	return []binding{
		{[]string{"j", "down", "k", "up"}, "", "move; the arrows do too", func(key string) tea.Cmd {
			return by(rowSteps[key])
		}},
		{[]string{"pgdown", "space", "ctrl+d", "pgup", "ctrl+u"}, "", "move a page", func(key string) tea.Cmd {
			if key == "pgup" || key == "ctrl+u" {
				return by(-max(1, *page-1))
			}
			return by(max(1, *page-1))
		}},
		bind("g home", "", "go to the top", func() tea.Cmd { return by(-far) }),
		bind("G end", "", toEnd, func() tea.Cmd { return by(far) }),
	}
}

// bindings lists the keys that work now. The first that names a key takes it.
func (d *dashboard) bindings() []binding {
	open := func(i int) tea.Cmd {
		d.page, d.current = nil, (i+len(d.views))%len(d.views)
		return d.views[d.current].enter()
	}
	openView := binding{
		strings.Fields("1 2 3 4 5 6"),
		"",
		"open a view",
		func(key string) tea.Cmd { return open(int(key[0] - '1')) },
	}
	quit := bind("q", "", "quit; pi goes on", d.quit)
	if d.page != nil {
		back := bind("esc", "back", "", func() tea.Cmd { return d.show(nil) })
		return slices.Concat(d.page.keys(), []binding{back}, d.page.scroll.keys(), []binding{openView, quit})
	}
	return slices.Concat(d.views[d.current].keys(), d.leverKeys(), d.setupKeys(), []binding{
		bind("w", "summary", "sum up what each session did while you were away", d.summarize),
		openView,
		bind("tab", "", "open the next view", func() tea.Cmd { return open(d.current + 1) }),
		bind("shift+tab", "", "", func() tea.Cmd { return open(d.current - 1) }),
		bind("?", "help", "show these keys", d.help),
		quit,
	})
}

// quit asks first if a session was contained after this process had become the engine, since its sandbox would end too.
func (d *dashboard) quit() tea.Cmd {
	isContained := func(s protocol.Session) bool { return s.Contain == protocol.ContainOn }
	if d.Demo || d.report.PID != os.Getpid() || !slices.ContainsFunc(d.report.Sessions, isContained) {
		return tea.Quit
	}
	const warning = "A session's sandbox runs under this dashboard. Quitting ends the commands and servers in it, " +
		"and pi goes on with a new one."
	return d.show(explainedConfirmation("Quit?", warning, "quit", func() tea.Cmd { return tea.Quit }))
}

// strayTime is how long letters and Enter are ignored after a letter that is no key. Each further one extends it.
const strayTime = 2 * time.Second

func (d *dashboard) press(press tea.KeyPressMsg) tea.Cmd {
	key, now := press.String(), d.now()
	if d.isAway() {
		d.awayFrom = d.lastKey
	}
	d.lastKey = now
	isTyping := press.Text != "" && key != "?" || key == "enter"
	switch {
	case key == "ctrl+c":
		return tea.Quit
	case now.Before(d.deafUntil):
		if isTyping { // the rest of a sentence must not land on what has just appeared
			d.deafUntil = now.Add(deafTime)
		}
		return nil
	case d.field == nil && isTyping && now.Before(d.strayUntil):
		d.strayUntil = now.Add(strayTime)
		return d.cannot("That looks like text meant for another pane, so it is ignored. Press Esc, or wait a moment.")
	case key == "esc" && now.Before(d.strayUntil):
		d.notice, d.strayUntil = notice{}, time.Time{}
		return nil
	}
	d.notice = notice{}
	if d.field != nil {
		return d.typed(press)
	}
	for _, b := range d.bindings() {
		if slices.Contains(b.keys, key) {
			return b.act(key)
		}
	}
	if press.Text != "" {
		d.strayUntil = now.Add(strayTime)
	}
	switch {
	case key == "esc":
		return nil
	case d.page != nil:
		return d.cannot(key + " does nothing here; esc goes back")
	}
	return d.cannot(key + " does nothing in this view; ? lists the keys")
}

func (d *dashboard) help() tea.Cmd {
	bindings := d.bindings()
	return d.show(&page{
		keys: func() []binding { return []binding{bind("?", "", "", func() tea.Cmd { return d.show(nil) })} },
		body: func(width int) []string {
			lines := []string{draw.Strong.On("Keys of the " + d.views[d.current].name() + " view")}
			for _, b := range bindings {
				if b.help != "" {
					lines = append(lines, draw.Hang(draw.Accent.Bold(draw.Pad(b.label(), 10)), draw.Plain.Wrap(b.help, width-10))...)
				}
			}
			return lines
		},
	})
}

// then returns the binding with a further step after its own.
func (b binding) then(next func() tea.Cmd) binding {
	first := b.act
	b.act = func(key string) tea.Cmd { return tea.Batch(first(key), next()) }
	return b
}
