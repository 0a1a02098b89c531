package report

import (
	"cmp"
	"io"

	"jevpermit/internal/doctor"
	"jevpermit/internal/text"
)

// Findings lists what was checked, with the fix under each fault.
func Findings(out io.Writer, findings []doctor.Finding) error {
	p := newPage()
	for _, f := range findings {
		p.row(cmp.Or(text.When(f.OK, "✓ "), "✗ ")+f.Subject, f.Text)
		if !f.OK {
			p.row("", "fix: "+f.Fix)
		}
	}
	return p.print(out)
}
