package report

import (
	"fmt"
	"io"
	"time"

	"jevpermit/internal/summary"
	"jevpermit/internal/text"
)

// rowsPerKind keeps an hour of work on one screen.
const rowsPerKind = 3

// Summary says what each session did, with what needs the user first.
func Summary(out io.Writer, found summary.Summary) error {
	p := newPage()
	p.row("Since " + stamp(found.Since) + text.When(len(found.Sessions) == 0, ", no session has done anything."))
	for _, session := range found.Sessions {
		p.section(text.Dotted(session.Label, session.Activity, session.Totals()))
		if session.Task != "" {
			p.row("  task: " + session.Task)
		}
		shown, leftOut := session.Brief(rowsPerKind)
		for _, item := range shown {
			times := text.When(item.Count > 1, fmt.Sprintf("%d times", item.Count))
			p.row("  "+item.Kind.Symbol()+" "+item.Kind.Label(), item.At.Local().Format(time.TimeOnly), item.ID,
				text.Dotted(text.Clip(item.Call, 100), times, text.Clip(item.Detail, 100)))
		}
		for _, kind := range summary.Kinds() {
			if leftOut[kind] > 0 {
				p.row("  " + kind.LeftOut(leftOut[kind]))
			}
		}
		if len(session.Files) > 0 {
			p.row("  changed: " + text.Few(session.Files, 8))
		}
	}
	return p.print(out)
}
