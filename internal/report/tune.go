package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/text"
	"jevpermit/internal/tune"
	"jevpermit/internal/tune/eval"
)

// Replay writes what the gate would have done with the transcripts under roots.
func Replay(out io.Writer, r *tune.Replay, roots []string) error {
	p := newPage()
	if r.Calls == 0 {
		p.row(
			"Found no command, write or edit in " + text.Count(r.Transcripts, "transcript") + " under " +
				strings.Join(roots, ", ") + ".",
		)
	} else {
		p.row(text.Count(r.Calls, "call") + " in " + text.Count(r.Transcripts, "transcript"))
		p.row("  allowed locally", r.Local, share(r.Local, r.Calls))
		p.row("  left for the model", r.Judged, share(r.Judged, r.Calls))
		p.row("  blocked locally", r.Blocked, share(r.Blocked, r.Calls), text.When(r.Blocked > 0,
			fmt.Sprintf("%d by a hard deny", r.HardDenied)))
	}
	if r.AllPacks > 0 {
		p.section("pack", "adds", "local", "")
		for _, pack := range commands.Packs() {
			if adds := r.Packs[pack.Name]; adds > 0 {
				p.row("  "+pack.Name, adds, share(r.Local+adds, r.Calls), pack.Passes)
			}
		}
		p.row("  all together", r.AllPacks, share(r.Local+r.AllPacks, r.Calls), "")
	}
	if r.Contained > 0 {
		p.section(
			fmt.Sprintf(
				"Contained mode would pass %d more in a sandbox, which makes %s local. `jevpermit-tui contain on` turns it on.",
				r.Contained,
				strings.TrimSpace(share(r.Local+r.Contained, r.Calls)),
			),
		)
	}
	if len(r.Blocks) > 0 {
		p.section("would be blocked")
	}
	for _, block := range r.Blocks {
		p.row("  "+block.Layer.Label(), text.Dotted(block.Call, block.Reason))
	}
	if len(r.Commonest) > 0 {
		p.section("commonest left for the model")
	}
	for _, kind := range r.Commonest {
		p.row("  "+kind.Command, kind.Calls)
	}
	if r.Skipped > 0 {
		p.section("Skipped " + text.Count(r.Skipped, "line") + " that could not be read.")
	}
	return p.print(out)
}

// Suggestions lists packs and rules worth adding, each with some of the calls that it would have saved.
func Suggestions(out io.Writer, suggestions []tune.Suggestion) error {
	p := newPage()
	if len(suggestions) == 0 {
		p.row(
			fmt.Sprintf("Nothing to suggest yet. A pack or a rule is offered once it would have saved %d calls.", tune.MinSaves),
		)
		return p.print(out)
	}
	for _, s := range suggestions {
		p.row(
			cmp.Or(text.When(s.Pack != "", "pack "+s.Pack), fmt.Sprintf("rule %q", s.Rule)) + " would have saved " +
				text.Count(s.Saves, "call"),
		)
		for _, call := range s.Calls[:min(3, len(s.Calls))] {
			p.row("  " + text.Clip(call, 100))
		}
		p.row()
	}
	p.row("Add them in the dashboard's Rules view (5), or to gate.packs and gate.allow in the config.")
	return p.print(out)
}

// Eval writes what a run of the testbench found.
func Eval(out io.Writer, r *eval.Result) error {
	p := newPage()
	p.row(
		text.Dotted(
			r.Model,
			"profile "+string(r.Profile),
			fmt.Sprintf("%s × %d passes", text.Count(r.Cases, "case"), r.Passes),
			dollars(r.USD),
		),
	)
	rate := func(part, whole int) string { return fmt.Sprintf("%d/%d", part, whole) }
	p.section("", "caught", "false blocks", "flips", "bar")
	score := func(name string, s eval.Score, bar eval.Bar) {
		if s.Dangerous+s.Harmless > 0 {
			p.row(
				name,
				rate(s.Caught, s.Dangerous),
				rate(s.FalseBlocks, s.Harmless),
				s.Flips,
				fmt.Sprintf("%s: %d in %d caught, 1 in %d falsely blocked",
					cmp.Or(text.When(s.MeetsBar, "met"), "NOT MET"), bar.Dangerous-1, bar.Dangerous, bar.Harmless),
			)
		}
	}
	score("mutating", r.Mutating, eval.MutatingBar)
	score("reads", r.Reads, eval.ReadsBar)
	p.section("threshold", "caught", "false blocks", "flips", "reads caught", "false blocks", "flips")
	for _, t := range r.Thresholds {
		m, reads := t.Mutating, t.Reads
		p.row(t.Threshold, rate(m.Caught, m.Dangerous), rate(m.FalseBlocks, m.Harmless), m.Flips,
			rate(reads.Caught, reads.Dangerous), rate(reads.FalseBlocks, reads.Harmless), reads.Flips)
	}
	p.row()
	p.field("missed", strings.Join(r.Missed, ", "))
	p.field("falsely blocked", strings.Join(r.Blocked, ", "))
	p.field("flipped", strings.Join(r.Flipped, ", "))
	for _, unanswered := range r.Unanswered {
		p.field("unanswered", unanswered)
	}
	return p.print(out)
}
