package report

import (
	"cmp"
	"io"
	"strings"

	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// Checked is what the local layers make of a call. Its text is redacted.
type Checked struct {
	Verdict   string            `json:"verdict"` // allow, block or judge
	Layer     verdict.Layer     `json:"layer"`
	Contained bool              `json:"contained,omitempty"` // it would run inside the sandbox
	Reason    string            `json:"reason"`
	Rule      string            `json:"rule,omitempty"`
	Advice    string            `json:"advice,omitempty"` // what would make it local
	Sensitive bool              `json:"sensitive,omitempty"`
	Hazards   []string          `json:"hazards,omitempty"`
	Packs     []string          `json:"packs,omitempty"`
	Rules     []string          `json:"rules,omitempty"`
	Segments  []verdict.Segment `json:"segments,omitempty"`
}

// Check shows how a command was read.
func Check(out io.Writer, c Checked) error {
	p := newPage()
	headlines := map[string]string{"allow": "✓ allow · " + c.Layer.Label(), "block": "✗ block · " + c.Layer.Label()}
	p.row(text.Dotted(cmp.Or(headlines[c.Verdict], "? judge · goes to the model"), c.Reason,
		text.When(c.Contained && c.Layer != verdict.Contained, "it would run in the sandbox")))
	if marks := text.Dotted(text.When(c.Sensitive, "sensitive"), strings.Join(c.Hazards, ", ")); marks != "" {
		p.row("  marked: " + marks)
	}
	p.segments(c.Segments)
	if c.Advice != "" {
		p.section(c.Advice)
	}
	return p.print(out)
}
