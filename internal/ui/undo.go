package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"jevpermit/internal/protocol"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

var undoModes = []struct{ mode, name, about string }{
	{protocol.UndoOne, "this change", "Takes back this change alone, and keeps later edits."},
	{protocol.UndoSince, "all since", "Takes back this change and the agent's later ones, and keeps your own edits."},
	{
		protocol.UndoExact,
		"exactly as before",
		"Puts the project back as it was before this change. Your own later edits go too.",
	},
}

// previewedFiles bounds the files that an undo's preview names.
const previewedFiles = 200

// An undoPage previews an undo, and then does it.
type undoPage struct {
	changesHost
	page    *page
	request protocol.UndoRequest
	title   string
	mode    int
	preview *protocol.UndoPreview // nil until the engine has answered for this mode
	diff    []string              // the preview's, drawn
	problem string
}

func newUndoPage(host changesHost, request protocol.UndoRequest, title string) *undoPage {
	p := &undoPage{changesHost: host, request: request, title: title}
	p.page = &page{head: p.head, body: p.body, keys: p.keys}
	return p
}

func offerUndo(host changesHost, request protocol.UndoRequest, title string) tea.Cmd {
	p := newUndoPage(host, request, title)
	host.show(p.page)
	return p.fetch()
}

func (p *undoPage) take(preview protocol.UndoPreview) {
	p.preview, p.diff = &preview, card.Diff(preview.Diff)
}

func (p *undoPage) fetch() tea.Cmd {
	p.request.Mode, p.preview, p.problem = undoModes[p.mode].mode, nil, ""
	request := p.request
	return func() tea.Msg {
		var preview protocol.UndoPreview
		err := p.call(protocol.GetUndoPreview, request, &preview)
		return result(func() tea.Cmd {
			switch {
			case request != p.request:
			case err != nil:
				p.problem = err.Error()
			default:
				p.take(preview)
			}
			return nil
		})
	}
}

func (p *undoPage) head(width int) []string {
	var names []string
	for _, mode := range undoModes {
		names = append(names, mode.name)
	}
	return []string{draw.Strong.On("Undo ") + p.title, choices(names, p.mode, width)}
}

func (p *undoPage) body(width int) []string {
	lines := append(draw.Faint.Wrap(undoModes[p.mode].about+" The undo can be undone.", width), "")
	switch {
	case p.problem != "":
		return append(lines, draw.Bad.Wrap(card.Short(p.problem), width)...)
	case p.preview == nil:
		return append(lines, draw.Faint.On("Working out what would change…"))
	case len(p.preview.Conflicts) > 0:
		const clash = "Later edits clash with it, so it would write nothing. Try another mode."
		lines = append(lines, draw.Bad.Wrap(clash, width)...)
		for _, conflict := range p.preview.Conflicts {
			lines = append(lines, draw.Bad.On("✗ ")+card.Short(conflict))
		}
		return lines
	case len(p.preview.Files)+len(p.preview.Git) == 0:
		lines = append(lines, "It would change no file.")
	}
	lines = append(lines, card.Files(p.preview.Files, p.preview.Git, previewedFiles, min(width, 80))...)
	for _, what := range p.preview.CannotUndo {
		lines = slices.Concat(lines, draw.Warn.Wrap("It cannot take back "+card.Short(what), width))
	}
	lines = append(lines, p.diff...)
	return lines
}

func (p *undoPage) keys() []binding {
	arrows := choose("mode", &p.mode, len(undoModes)).then(p.fetch)
	if p.preview == nil || len(p.preview.Conflicts) > 0 {
		return []binding{arrows, bind("enter", "", "", func() tea.Cmd { return p.cannot("There is no undo to make yet.") })}
	}
	return []binding{bind("enter", "undo", "", func() tea.Cmd {
		p.show(nil)
		return p.pull(protocol.Undo, p.request)
	}), arrows}
}
