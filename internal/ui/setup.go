package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"jevpermit/config"
	"jevpermit/internal/agent/hook"
	"jevpermit/internal/agent/pi"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

// setup is what the disk says of the installation.
type setup struct {
	known    bool
	pi       pi.Installation
	hooked   bool // another agent is gated
	settings config.Settings
	global   config.Gate // the part that the dashboard edits
}

func (d *dashboard) inspect() tea.Msg {
	loader := config.NewLoader(d.Paths)
	found := setup{known: true, pi: pi.Inspect(d.Paths), settings: loader.For(d.Cwd).Settings, global: loader.For("").Gate}
	for _, host := range hook.Hosts() {
		found.hooked = found.hooked || host.Installed(d.Paths) != hook.Absent
	}
	return result(func() tea.Cmd {
		d.setup = found
		return nil
	})
}

func (d *dashboard) ungated() bool {
	return d.setup.known && d.setup.pi.State == pi.Missing && !d.setup.hooked && len(d.report.Sessions) == 0 && !d.Demo
}

func (d *dashboard) keyless() bool {
	return d.report.Mode != "" && !slices.ContainsFunc(d.states(), func(s protocol.State) bool { return s.HasKey })
}

// welcoming reports whether the first-run screen stands in for an empty list.
func (d *dashboard) welcoming() bool {
	return d.current == 0 && len(d.journal.All) == 0 && (d.ungated() || d.keyless())
}

func (d *dashboard) welcome(width, height int) []string {
	item := func(done bool, yes, no, key, action string) []string {
		if done {
			return []string{draw.Good.On("✓ ") + yes}
		}
		line, offer := draw.Warn.On("○ ")+no, draw.Accent.Bold(key)+" "+action
		if width >= 64 {
			return []string{draw.Pad(line, 36) + offer}
		}
		return []string{line, "  " + offer}
	}
	lines := slices.Concat(
		item(!d.ungated(), "The gate is installed", "pi's extension is missing", "i", "installs it"),
		item(!d.keyless(), "There is a key", "There is no key for "+card.Short(d.report.Provider), "l", "logs in"),
		item(len(d.setup.settings.Gate.Packs) > 0, "Packs are on", "No pack is on", "5", "offers them"),
	)
	demo := draw.Accent.Bold("d") + " plays a demo, which needs none of it"
	if height < len(lines)+8 {
		return append(lines, demo)
	}
	return slices.Concat([]string{draw.Strong.On("Welcome. Here is what is left to set up."), ""}, lines, []string{"", demo, ""},
		draw.Faint.Wrap("Without a key, reads and project edits pass, and the rest is blocked unless pi has a login of its own. "+
			"Packs pass routine builds, tests and commits too.", width))
}

// A problem is something to mend. Its text is safe to draw.
type problem struct {
	text string
	file string // of a project's config that awaits approval
}

func (d *dashboard) problems() (all []problem) {
	add := func(p problem) {
		if !slices.Contains(all, p) {
			all = append(all, p)
		}
	}
	for _, state := range append(d.states(), d.report.State) {
		for _, p := range state.Problems {
			switch p.Kind {
			case protocol.ProblemNoKey:
			case protocol.ProblemUnapproved:
				add(problem{"T approves a project's config: " + text.Line(p.Text), p.File})
			default:
				add(problem{text: text.Line(p.Text)})
			}
		}
	}
	if d.keyless() {
		add(problem{text: "No key: l logs in. Until then, calls for the model are blocked unless pi has a login of its own."})
	}
	if d.ungated() {
		add(problem{text: "pi is not gated: i installs the extension."})
	} else if d.setup.pi.State == pi.Stale {
		add(problem{text: "pi's extension is stale: i installs this version's."})
	}
	for _, rival := range d.setup.pi.Rivals {
		add(problem{text: "pi loads a second gate, " + text.Line(rival) + "; take it out with `pi remove`."})
	}
	if d.sum.Err != nil {
		add(problem{text: "The log cannot be read: " + text.Line(d.sum.Err.Error())})
	}
	return all
}

func (d *dashboard) setupKeys() []binding {
	outsideDemo := func(act func() tea.Cmd) func() tea.Cmd {
		if d.Demo {
			return func() tea.Cmd { return d.cannot("The demo touches nothing of your own set-up. q leaves it.") }
		}
		return act
	}
	return []binding{
		bind("l", "", "log in: prove a key, then store it", outsideDemo(d.login)),
		bind("i", "", "install pi's extension", outsideDemo(func() tea.Cmd {
			return d.attempt(func() (string, error) {
				return "Installed the extension. Start pi, or type /reload in one that runs.", pi.Install(d.Paths)
			}, func() tea.Cmd { return d.inspect })
		})),
		bind("T", "", "read a project's config, and approve it", d.offerTrust),
		bind("!", "", "list what is wrong with the set-up", func() tea.Cmd {
			d.show(&page{body: func(width int) (lines []string) {
				for _, p := range d.problems() {
					lines = append(lines, draw.Hang(draw.Warn.On("▲ "), draw.Plain.Wrap(p.text, width-2))...)
				}
				return append(lines, draw.Faint.Wrap("`jevpermit-tui doctor` checks the whole set-up, and tries the key.", width)...)
			}})
			return d.inspect
		}),
		bind("d", "", "play the demo", outsideDemo(func() tea.Cmd {
			d.wantsDemo = true
			return tea.Quit
		})),
	}
}

func (d *dashboard) login() tea.Cmd {
	// The field opens at once, so that no character of a pasted key is taken for a command.
	f := &field{prompt: "API key: ", masked: true, entered: func(key string) tea.Cmd {
		d.say(draw.Faint, "Trying the key…")
		return d.attempt(func() (string, error) {
			defer d.engine.Refresh()
			login, err := d.Login()
			if err != nil {
				return "", err
			}
			return login.Store(d.ctx, key)
		}, nil)
	}}
	d.field = f
	return func() tea.Msg {
		login, err := d.Login()
		return result(func() tea.Cmd {
			if err != nil {
				return d.say(draw.Bad, err.Error())
			}
			f.about = "Paste the key for " + text.Line(login.String()) + ". It is tried before it is stored."
			return nil
		})
	}
}

func (d *dashboard) offerTrust() tea.Cmd {
	problems := d.problems()
	i := slices.IndexFunc(problems, func(p problem) bool { return p.file != "" })
	if i < 0 {
		return d.cannot("No project's config waits for approval.")
	}
	project := problems[i].file[:strings.LastIndex(problems[i].file, "/.pi/")+1]
	return func() tea.Msg {
		files := config.NewLoader(d.Paths).For(project).Project
		p := &page{head: func(int) []string { return []string{draw.Strong.On("Approve this config?")} }}
		p.body = cached(func(width int) (lines []string) {
			for _, file := range files {
				lines = slices.Concat(lines, draw.Faint.Wrap(text.Line(file.Path), width), draw.Quote(text.Block(strings.TrimSpace(file.Content)), width))
			}
			return append(lines, draw.Warn.Wrap("It can loosen the gate in this project, and choose where its calls are sent.", width)...)
		})
		p.keys = func() []binding {
			return []binding{p.confirm("approve", func() tea.Cmd {
				d.show(nil)
				return d.attempt(func() (string, error) {
					defer d.engine.Refresh()
					return "Approved, for as long as it stays as it is.", config.Approve(d.Paths, files)
				}, nil)
			})}
		}
		return result(func() tea.Cmd { return d.show(p) })
	}
}
