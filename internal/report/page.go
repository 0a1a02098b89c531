// Package report words the log and the engine's state as plain text, safe to draw.
package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"time"

	"jevpermit/internal/text"
)

// A page is rows of cells in aligned columns. A row with one cell, or none, ends a table.
type page struct {
	buffer bytes.Buffer
	table  *tabwriter.Writer
}

func newPage() *page {
	p := &page{}
	p.table = tabwriter.NewWriter(&p.buffer, 0, 0, 2, ' ', 0)
	return p
}

// row is the one way onto a page, so no text from the log reaches a terminal raw.
func (p *page) row(cells ...any) {
	shown := make([]string, len(cells))
	for i, cell := range cells {
		shown[i] = text.Line(fmt.Sprint(cell))
	}
	fmt.Fprintln(p.table, strings.Join(shown, "\t"))
}

// field adds a named value, unless it is empty.
func (p *page) field(name, value string) {
	if value != "" {
		p.row(name, value)
	}
}

// section starts a table under its headings.
func (p *page) section(headings ...any) {
	p.row()
	p.row(headings...)
}

func (p *page) print(out io.Writer) error {
	_ = p.table.Flush() // into a buffer
	var trimmed bytes.Buffer
	for line := range bytes.Lines(p.buffer.Bytes()) {
		trimmed.Write(bytes.TrimRight(line, " \n"))
		trimmed.WriteByte('\n')
	}
	_, err := trimmed.WriteTo(out)
	return err
}

func stamp(t time.Time) string { return text.When(!t.IsZero(), t.Local().Format(time.DateTime)) }

// shortID is the end of a session's id, which --session takes too. The start of one is often only a time.
func shortID(id string) string {
	const length = 8
	if runes := []rune(id); len(runes) > length+1 {
		return "…" + string(runes[len(runes)-length:])
	}
	return id
}
