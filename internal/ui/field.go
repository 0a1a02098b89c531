package ui

import (
	"strings"

	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/ui/draw"
)

// maxTyped bounds a field, in characters.
const maxTyped = 8192

// A field is a line being typed in the footer.
type field struct {
	prompt  string
	about   string // shown above it
	initial string
	masked  bool
	changed func(string) tea.Cmd // may be nil
	entered func(string) tea.Cmd
	left    func() tea.Cmd // on Esc; may be nil

	input textinput.Model
}

func (d *dashboard) ask(f *field) tea.Cmd {
	f.input = textinput.New()
	f.input.Prompt, f.input.CharLimit = "", maxTyped
	f.input.KeyMap.Paste.SetEnabled(false) // the terminal pastes
	if f.masked {
		f.input.EchoMode, f.input.EchoCharacter = textinput.EchoPassword, '•'
	}
	f.input.SetStyles(textinput.Styles{}) // the terminal's own colours, and a cursor that needs no timer
	f.input.SetWidth(max(1, d.width-draw.Width(f.prompt)-1))
	f.input.SetValue(f.initial)
	f.input.Focus()
	d.field = f
	return nil
}

func (f *field) draw(width int) string {
	f.input.SetWidth(max(1, width-draw.Width(f.prompt)-1))
	return draw.Strong.On(f.prompt) + f.input.View()
}

func (f *field) update(msg tea.Msg) tea.Cmd {
	before := f.input.Value()
	f.input, _ = f.input.Update(msg)
	if f.changed != nil && f.input.Value() != before {
		return f.changed(f.input.Value())
	}
	return nil
}

func (d *dashboard) typed(press tea.KeyPressMsg) tea.Cmd {
	f := d.field
	switch press.String() {
	case "enter":
		d.field = nil
		return f.entered(strings.TrimSpace(f.input.Value()))
	case "esc":
		d.field = nil
		if f.left != nil {
			return f.left()
		}
		return nil
	}
	return f.update(press)
}
