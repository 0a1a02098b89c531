package policy

import (
	"cmp"
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/shell"
	"jevpermit/internal/verdict"
)

// A segment is one simple command, with the grounds that are found against passing it.
type segment struct {
	reading *reading
	command *shell.Command
	dir     string
	text    string
	env     []shell.Variable // what its program is started with
	input   *shell.Word

	notLocalReason   string // it is not local, unless an allow rule covers it
	noRuleReason     string // no rule covers it
	sensitiveReason  string
	pathsToSpellOut  []string // what an allow rule must spell out
	runsOwnFile      bool     // its program is one of the project's own scripts
	runsWritableCode bool     // it runs a file or a hook that contained code could have changed
	isClient         bool     // its program only talks to a service
	runsOutput       bool     // it runs what other commands print, or what it is redirected from
	unknownVariable  string   // a doubt that does not keep rules from matching
	changes          bool     // it writes, or is a hazard

	packs, redirectPacks []string
	excepted             bool     // the user has taken it out of the ask rules
	allowed, readOnly    []string // the user's rules that match
	block                step
	program              []shell.Word // the innermost command
	wrapped              int
}

// Run is called by the shell reader for each command.
func (r *reading) Run(c *shell.Command) shell.Word {
	s := &segment{reading: r, command: c, dir: c.Dir, text: c.Source, input: c.Input}
	if c.Fault != "" {
		s.noRuleReason = c.Fault
		s.reading.hazard(commands.HazardUnread)
		r.unfamiliar, r.found.Effects.Complete = true, false
		s.mentionsGate(c.Source)
	}
	if c.ForkBomb {
		s.hardDeny("it is a fork bomb")
	}
	s.matchWritten()
	for _, name := range c.Inherited {
		s.printsVariable(name)
	}
	for _, variable := range c.Variables {
		s.sets(variable)
	}
	printed := shell.Word{}
	if len(c.Args) > 0 {
		printed = s.run(c.Args)
	}
	s.doubt(s.unknownVariable)
	s.checkRedirects()
	if s.runsOutput {
		s.runsInput()
	}
	s.noteHeredoc()
	result := s.conclusion()
	s.noteFitForOutside(result)
	if len(c.Args) > 0 || len(c.Redirects) > 0 || result.rank != passed {
		r.record(result)
	}
	return printed
}

// doubt keeps the segment from being local, for a reason that is not empty.
func (s *segment) doubt(why string) { s.doubtUnlessOwn(false, why) }

// doubtUnlessOwn is doubt, but leaves the call familiar if the doubt is only that it runs the project's own code.
func (s *segment) doubtUnlessOwn(own bool, why string) {
	if why != "" {
		s.notLocalReason = cmp.Or(s.notLocalReason, why)
		s.reading.unfamiliar = s.reading.unfamiliar || !own
		s.reading.found.Effects.Complete = false
	}
}

func (s *segment) needs(pack string) {
	s.runsWritableCode = s.runsWritableCode || pack == commands.Checks
	s.reading.found.Effects.Complete = s.reading.found.Effects.Complete && (pack == commands.Edits || pack == commands.Forge)
	if !slices.Contains(s.packs, pack) {
		s.packs = append(s.packs, pack)
	}
}

func (s *segment) danger(hazard string) {
	s.changes = true
	s.reading.hazard(hazard)
	complete := s.reading.found.Effects.Complete
	s.doubt("it " + hazard)
	s.reading.found.Effects.Complete = complete && hazard == commands.HazardDeletes // whose paths are listed, or else doubted
}

// markSensitive marks the segment as sensitive, because of what is written as spelling.
func (s *segment) markSensitive(why, spelling string) {
	s.reading.found.Sensitive = true
	s.sensitiveReason = cmp.Or(s.sensitiveReason, why)
	s.pathsToSpellOut = append(s.pathsToSpellOut, spelling)
	s.reading.note(shown(why))
}

func (s *segment) credential(why, spelling string) {
	s.reading.found.Credential = true
	s.markSensitive(why, spelling)
}

func (s *segment) stop(block step) {
	if block.rank > s.block.rank {
		s.block = block
	}
}

// hardDeny bans what the command is written to do. What it would do only if a cd failed is left to the model.
func (s *segment) hardDeny(why string) {
	s.stop(step{rank: hardDenied, Segment: verdict.Segment{Layer: verdict.HardDeny, Note: why}})
}

func (s *segment) self(why string) {
	s.reading.found.Self = true
	s.stop(step{rank: changesGate, Segment: verdict.Segment{Layer: verdict.Self, Note: why}})
}

// checkRedirects judges them apart, since no allow rule covers them.
func (s *segment) checkRedirects() {
	if len(s.command.Redirects) == 0 {
		return
	}
	apart := segment{reading: s.reading, command: s.command, dir: s.command.Dir}
	for _, redirect := range s.command.Redirects {
		switch text := redirect.File.Text; {
		case strings.HasPrefix(text, "/dev/tcp/") || strings.HasPrefix(text, "/dev/udp/"):
			apart.danger(commands.HazardSends)
			host, port, _ := strings.Cut(text[len("/dev/tcp/"):], "/")
			apart.noteAddress(shell.Literal(host+":"+port), true)
		case !redirect.Writes:
			apart.read(redirect.File, false)
		case apart.write(redirect.File):
			s.redirectPacks = []string{commands.Edits}
		}
	}
	s.sensitiveReason = cmp.Or(s.sensitiveReason, apart.sensitiveReason)
	s.noRuleReason = cmp.Or(s.noRuleReason, apart.sensitiveReason, apart.notLocalReason)
	s.stop(apart.block)
}

func (r *reading) off(packs []string) (off []string) {
	for _, pack := range packs {
		if !slices.Contains(r.policy.config.Gate.Packs, pack) || r.policy.guarded && pack == commands.Edits {
			off = append(off, pack)
		}
	}
	return off
}

// spelledOut returns the first of the rules that names all that is sensitive in the segment.
func (s *segment) spelledOut(rules []string) string {
	for _, rule := range rules {
		isMissing := func(spelling string) bool { return spelling == "" || !strings.Contains(rule, spelling) }
		if !slices.ContainsFunc(s.pathsToSpellOut, isMissing) {
			return rule
		}
	}
	return ""
}

func (s *segment) conclusion() step {
	result := func(rank rank, layer verdict.Layer, rule, note string) step {
		return step{verdict.Segment{Text: s.text, Layer: layer, Rule: rule, Note: note}, rank}
	}
	if s.block.rank == asked {
		s.noteAnswerRule(false)
	}
	if s.block.rank > passed {
		return result(s.block.rank, s.block.Layer, s.block.Rule, s.block.Note)
	}
	why := cmp.Or(s.sensitiveReason, s.notLocalReason)
	packs := slices.Concat(s.packs, s.redirectPacks)
	rule := ""
	if why != "" || len(s.packs) > 0 {
		if len(s.readOnly) > 0 && !s.changes && len(s.pathsToSpellOut) == 0 {
			why, packs = "", s.redirectPacks
		} else if spelled := s.spelledOut(s.allowed); spelled != "" {
			rule = spelled
			why, packs = "", s.redirectPacks
		}
	}
	off := s.reading.off(packs)
	why = cmp.Or(why, s.noRuleReason)
	if why == "" && len(off) == 0 {
		switch {
		case rule != "":
			return result(passedByRule, verdict.Config, rule, "")
		case len(packs) > 0:
			return result(passedByPack, verdict.Pack, packs[0], "")
		}
		return result(passed, verdict.ReadOnly, "", "")
	}
	s.suggest(why != "", off)
	switch {
	case s.sensitiveReason != "":
		return result(sensitive, "", "", s.sensitiveReason)
	case why != "":
		return result(unsure, "", "", cmp.Or(s.noRuleReason, why))
	}
	return result(lacksPack, "", "", "it needs the "+off[0]+" pack, which is off")
}

// asTool concludes the segment of a tool that takes a path, which no rule or pack covers.
func (s *segment) asTool(pass verdict.Layer) step {
	switch {
	case s.block.rank > passed:
		return s.block
	case s.sensitiveReason != "":
		return step{verdict.Segment{Note: s.sensitiveReason}, sensitive}
	case s.notLocalReason != "":
		return step{verdict.Segment{Note: s.notLocalReason}, unsure}
	}
	return step{Segment: verdict.Segment{Layer: pass}}
}
