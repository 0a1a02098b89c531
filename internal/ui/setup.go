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
	"jevpermit/internal/ui/draw"
)

// setup is what the disk says of the installation.
type setup struct {
	known    bool
	pi       pi.Installation
	hooked   bool // another agent is gated
	settings config.Settings
	global   config.Gate         // the part that the dashboard edits
	answers  config.SessionRules // stored for the project in focus
}

func (d *dashboard) inspect() tea.Cmd {
	folder := d.focus().Cwd
	return func() tea.Msg {
		loader := config.NewLoader(d.Paths)
		here := loader.For(folder)
		found := setup{
			known:    true,
			pi:       pi.Inspect(d.Paths),
			settings: here.Settings,
			answers:  here.Answers,
			global:   loader.For("").Gate,
		}
		for _, host := range hook.Hosts() {
			found.hooked = found.hooked || host.Installed(d.Paths) != hook.Absent
		}
		return result(func() tea.Cmd {
			d.setup = found
			return nil
		})
	}
}

func (f *facts) ungated() bool {
	return f.setup.known && f.setup.pi.State == pi.Missing && !f.setup.hooked && len(f.report.Sessions) == 0 && !f.Demo
}

// keyless reports whether the chosen provider needs a key, and no session has one.
func (f *facts) keyless() bool {
	return f.report.Mode != "" && !slices.ContainsFunc(f.states(), func(s protocol.State) bool {
		return !slices.ContainsFunc(s.Problems, func(p protocol.Problem) bool { return p.Kind == protocol.ProblemNoKey })
	})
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
		add(
			problem{
				text: "No key: m chooses a way to work without one, and l logs in. Until then, calls for the model are blocked.",
			},
		)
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
			}, d.inspect)
		})),
		bind("c", "", "turn contained mode on", outsideDemo(d.offerContainment)),
		bind("m", "", "choose a way to work without a key", outsideDemo(d.offerModels)),
		bind("T", "", "read a project's config, and approve it", d.offerTrust),
		bind("!", "", "list what is wrong with the set-up", func() tea.Cmd {
			d.show(&page{body: func(width int) (lines []string) {
				for _, p := range d.problems() {
					lines = append(lines, draw.Hang(draw.Warn.On("▲ "), draw.Plain.Wrap(p.text, width-2))...)
				}
				return append(
					lines,
					draw.Faint.Wrap("`jevpermit-tui doctor` checks the whole set-up, and tries the key.", width)...)
			}})
			return d.inspect()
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
	d.ask(f)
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
				lines = slices.Concat(
					lines,
					draw.Faint.Wrap(text.Line(file.Path), width),
					draw.Quote(text.Block(strings.TrimSpace(file.Content)), width),
				)
			}
			return append(
				lines,
				draw.Warn.Wrap("It can loosen the gate in this project, and choose where its calls are sent.", width)...)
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
