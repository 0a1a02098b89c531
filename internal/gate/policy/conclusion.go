package policy

import (
	"slices"
	"strings"

	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// A rank orders what can become of a segment. The highest decides the call.
type rank int

const (
	passed rank = iota
	passedByPack
	passedByRule
	lacksPack
	unsure
	sensitive
	asked
	changesGate
	denied
	hardDenied
	overLimit
)

// A step is what became of one segment, or of a call that has none.
type step struct {
	verdict.Segment
	rank rank
}

const (
	// maxSegments bounds the list of segments. Past it, only those that raise the call's rank are listed.
	maxSegments = 100
	// maxSegmentText keeps substitutions within substitutions from repeating a long command.
	maxSegmentText = 4096
)

func (r *reading) record(s step) {
	s.Text = shown(text.Clip(s.Text, maxSegmentText))
	s.Note = shown(text.Clip(s.Note, maxSegmentText))
	decides := s.rank > r.worst.rank || r.worst.Text == "" && s.rank == r.worst.rank
	if decides {
		r.worst = s
	}
	if s.Text == "" {
		return
	}
	switch i := slices.IndexFunc(r.found.Segments, func(old verdict.Segment) bool { return old.Text == s.Text }); {
	case i < 0 && (decides || len(r.found.Segments) < maxSegments):
		r.found.Segments = append(r.found.Segments, s.Segment)
	case i >= 0 && (decides || r.found.Segments[i].Layer != "" && s.rank >= lacksPack && r.found.Segments[i].Note == ""):
		r.found.Segments[i] = s.Segment
	}
}

// shown marks the parts of a word that are not known.
func shown(word string) string { return strings.ReplaceAll(word, "\x00", "…") }

var passReasons = map[verdict.Layer]string{
	verdict.ReadOnly:  "read-only",
	verdict.Project:   "inside the project",
	verdict.Uncovered: "the gate does not cover this tool",
}

var blockAdvice = map[rank]string{
	overLimit:   "Split it up, or put the text in a file with the write tool.",
	hardDenied:  "Nothing lifts this. Do not try another way; if it is really needed, the user must run it themselves.",
	denied:      "Do not try another way round the user's rule. Go on without it, or ask the user.",
	changesGate: "Only the user changes the gate. Tell them what you need.",
}

func (r *reading) conclude() {
	a, worst := &r.found, r.worst
	a.Layer, a.Rule, a.Reason = worst.Layer, worst.Rule, worst.Note
	switch broken := r.policy.config.Broken; {
	case worst.rank >= changesGate:
		a.Outcome, a.Advice = Block, blockAdvice[worst.rank]
	case broken != nil && worst.Layer != verdict.ReadOnly:
		a.Outcome, a.Layer, a.Rule = Block, verdict.Config, ""
		a.Reason = "the gate's config is broken: " + broken.String()
		a.Advice = "Only read-only calls pass until the user mends that file."
	case worst.rank == asked:
		a.Outcome, a.Advice = Ask, "Go on with other work, or tell the user why it is needed."
	case worst.rank >= lacksPack:
		a.Outcome, a.Layer, a.Rule = Judge, verdict.Jev, ""
		a.Remotes = r.home().remotes(r)
	case worst.Layer == verdict.Config:
		a.Outcome, a.Reason = Allow, "your rule "+quoted(worst.Rule)+" allows it"
	case worst.Layer == verdict.Pack:
		a.Outcome, a.Reason = Allow, "the "+worst.Rule+" pack passes it"
	default:
		a.Outcome, a.Reason = Allow, passReasons[worst.Layer]
	}
	if a.Outcome != Allow || a.Surface == SurfaceWrite {
		a.Project = r.home().root
	}
	for i, segment := range a.Segments {
		a.Segments[i].Deciding = segment.Text == worst.Text && worst.rank != passed
	}
	a.MayChange = a.Surface != SurfaceRead && worst.Layer != verdict.ReadOnly &&
		(!r.call.ReadOnlyHint || a.Surface != SurfaceUncovered)
	wasRead := a.Surface == SurfaceCommand && worst.Layer != verdict.Limit
	a.Understood = wasRead && !r.unfamiliar && !r.sandbox.cannotRun && !r.namesHarm()
	if a.Surface == SurfaceWrite {
		a.Understood = worst.rank <= unsure && !a.WritesOutside
	}
	if r.unanswerable {
		a.AnswerRules = nil
	}
	r.concludeLoss()
	r.advise()
	if r.call.Contained && a.Surface == SurfaceCommand && a.Outcome != Block {
		r.route()
	}
	if a.Outcome != Allow {
		r.spellOutTasks()
	}
}

// advise says what would make a call that needs the model local.
func (r *reading) advise() {
	a := &r.found
	if a.Outcome != Judge || r.packsFallShort || r.worst.rank != lacksPack {
		a.Packs = nil
	}
	if a.Outcome != Judge || r.noRuleFits || a.Sensitive || a.RunsOwnFile || len(a.Hazards) > 0 {
		a.Rules = nil
	}
	switch {
	case len(a.Packs) > 0:
		a.Advice = "It would be local with " + quoted(a.Packs...) + " in gate.packs."
	case len(a.Rules) > 0:
		a.Advice = "It would be local with " + quoted(a.Rules...) + " in gate.allow."
	case a.Outcome == Judge && a.Sensitive && a.Surface == SurfaceCommand:
		a.Advice = "Only an allow rule that spells out the path or the variable makes a sensitive command local."
	}
}

func quoted(items ...string) string { return `"` + strings.Join(items, `", "`) + `"` }
