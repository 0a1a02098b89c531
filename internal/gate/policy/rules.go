package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/shell"
	"jevpermit/internal/verdict"
)

// matches reports whether a rule matches the whole of a segment's text. "foo *" also matches a bare "foo".
func matches(rule, text string) bool {
	bare, open := strings.CutSuffix(rule, " *")
	return shell.Wildcard(rule, text) || open && shell.Wildcard(bare, text)
}

func matching(rules []string, texts ...string) (found []string) {
	for _, rule := range rules {
		if slices.ContainsFunc(texts, func(text string) bool { return matches(rule, text) }) {
			found = append(found, rule)
		}
	}
	return found
}

func denial(text, rule string) step {
	return step{
		verdict.Segment{Text: text, Layer: verdict.Config, Rule: rule, Note: "the user's rule " + quoted(rule) + " denies it"},
		denied,
	}
}

// question is the step of a call that the user decides.
func question(rule, why string) step {
	return step{verdict.Segment{Layer: verdict.Ask, Rule: rule, Note: why}, asked}
}

func (p *Policy) hasRules() bool {
	gate := &p.config.Gate
	return p.guarded || len(gate.Deny)+len(gate.Ask)+len(gate.Allow)+len(gate.ExtraReadOnly) > 0
}

// matchWritten holds the rules against the segment as it is written, for those that spell out its variables or redirects.
func (s *segment) matchWritten() {
	if !s.reading.policy.hasRules() {
		return
	}
	s.matchDenials(s.command.Source)
	if len(s.command.Variables) > 0 {
		s.allowed = slices.DeleteFunc(matching(s.reading.policy.config.Gate.Allow, s.command.Source),
			func(rule string) bool { return !strings.Contains(rule, "=") })
	}
}

// matchRules holds the rules against a command, or against the one that a wrapper runs.
func (s *segment) matchRules(args []shell.Word) {
	if !s.reading.policy.hasRules() {
		return
	}
	joined := shell.Join(args)
	texts := []string{joined.Text, written(args)}
	s.matchDenials(append(texts, strings.ToLower(path.Base(args[0].Text))+joined.Text[len(args[0].Text):])...)
	if joined.Kind == shell.Number {
		s.matchDenials(strings.Join(strings.Fields(shell.Emptied(joined.Text)), " "))
	}
	if joined.Kind >= shell.Name {
		known, _, _ := strings.Cut(joined.Text, shell.Hole)
		for _, rule := range slices.Concat(s.reading.policy.config.Gate.Deny, s.reading.policy.config.Gate.Ask) {
			if head, _, _ := strings.Cut(rule, "*"); strings.HasPrefix(head, known) ||
				head != "" && strings.HasPrefix(known, head) {
				s.noRuleReason = "a part that is not known could make it match the user's rule " + quoted(rule)
				s.reading.sandbox.mustBeJudged = true
			}
		}
	}
	// A rule for a command does not cover a wrapper that changes what the command does.
	if s.notLocalReason == "" && len(s.packs) == 0 {
		s.allowed = append(s.allowed, matching(s.reading.policy.config.Gate.Allow, texts...)...)
		s.readOnly = append(s.readOnly, matching(s.reading.policy.config.Gate.ExtraReadOnly, texts...)...)
	}
}

func (s *segment) matchDenials(texts ...string) {
	if rules := matching(s.reading.policy.config.Gate.Deny, texts...); len(rules) > 0 {
		s.stop(denial("", rules[0]))
	}
	s.excepted = s.excepted || len(matching(s.reading.policy.config.Gate.AskExceptions, texts...)) > 0
	if rules := matching(s.reading.policy.config.Gate.Ask, texts...); len(rules) > 0 && !s.excepted {
		s.stop(question(rules[0], "the user's rule "+quoted(rules[0])+" asks for their answer"))
	}
	if s.reading.policy.guarded && s.reading.found.Floor == "" {
		if rules := matching(s.reading.policy.config.Guard.Floor, texts...); len(rules) > 0 {
			s.reading.found.Floor = rules[0]
		}
	}
}

// written joins words as they stand in the command.
func written(words []shell.Word) string {
	sources := make([]string, 0, len(words))
	for i, word := range words {
		if i == 0 || word.At < 0 || word.At != words[i-1].At {
			sources = append(sources, word.Source)
		}
	}
	return strings.Join(sources, " ")
}

// suggest notes what would make a segment local that is not.
func (s *segment) suggest(lacking bool, off []string) {
	s.reading.packsFallShort = s.reading.packsFallShort || lacking ||
		s.reading.policy.guarded && slices.Contains(off, commands.Edits)
	for _, pack := range off {
		s.reading.found.Packs = addFew(s.reading.found.Packs, pack)
	}
	name := ""
	if len(s.program) > 0 {
		name = s.program[0].Text
	}
	name = shown(path.Base(name))
	if !slices.Contains(s.reading.found.Programs, name) && len(s.reading.found.Programs) < maxSegments {
		s.reading.found.Programs = append(s.reading.found.Programs, name)
	}
	s.noteAnswerRule(true)
	rule := s.narrowRule()
	if rule == "" || s.noRuleReason != "" || len(s.pathsToSpellOut) > 0 || len(s.reading.off(s.redirectPacks)) > 0 {
		s.reading.noRuleFits = true
		return
	}
	s.reading.found.Rules = addFew(s.reading.found.Rules, rule)
}

var (
	subcommand = regexp.MustCompile(`^[a-z][a-z0-9]*([:_-][a-z0-9]+)*$`)
	// riskyWords mark a task whose name says that it is no routine, for programs that the catalog does not know.
	riskyWords = regexp.MustCompile(
		`deploy|publish|release|push|upload|install|migrat|clean|reset|drop|prod|delete|destroy|remove|purge|prune|kill|` +
			`exec|eval|shell|login|auth|secret|token|\b(rm|run|x|sh|apply|send)$`,
	)
)

// narrowRule returns a rule of the program and its subcommand, unless that could cover something dangerous.
func (s *segment) narrowRule() string {
	if len(s.program) < 2 || s.changes {
		return ""
	}
	var words []string
	programs := s.reading.policy.catalog.Programs
	for i, word := range s.program {
		if !word.Exact() || !subcommand.MatchString(word.Text) {
			break
		}
		words = append(words, word.Text)
		known := programs[word.Text]
		if known == nil && i > 0 {
			break
		} else if known == nil {
			programs = nil
			continue
		}
		programs = known.Subs
		takesTask := slices.ContainsFunc(known.Forms,
			func(f *commands.Form) bool { return len(f.Operands) > 0 && f.Operands[0].Role == "task" })
		if takesTask && i+1 < len(s.program) && subcommand.MatchString(s.program[i+1].Text) {
			continue
		}
		if slices.ContainsFunc(known.Forms, dangerous) || slices.ContainsFunc(known.Reaches, writesSetUp) ||
			i == 0 && len(programs) == 0 || takesTask {
			return ""
		}
		if len(programs) == 0 {
			break
		}
		if i+1 == len(s.program) || !subcommand.MatchString(s.program[i+1].Text) {
			return ""
		}
	}
	if rule := strings.Join(words, " "); len(words) > 1 && !riskyWords.MatchString(rule) {
		return rule + " *"
	}
	return ""
}

// noteAnswerRule notes the rule that would stand for the segment if the user allowed it for good: the narrow rule where
// that may be used and there is one, and otherwise the command as it is written.
func (s *segment) noteAnswerRule(mayWiden bool) {
	rule := ""
	if mayWiden && len(s.pathsToSpellOut) == 0 {
		rule = s.narrowRule()
	}
	if exact := written(s.program); rule == "" && !strings.ContainsAny(exact, "*\n") &&
		shell.Join(s.program).Kind == shell.Known {
		rule = exact
	}
	if len(s.program) == 0 || rule == "" || s.noRuleReason != "" || s.spelledOut([]string{rule}) == "" ||
		len(s.reading.found.AnswerRules) == maxFew {
		s.reading.unanswerable = true
		return
	}
	s.reading.found.AnswerRules = addFew(s.reading.found.AnswerRules, rule)
}

func writesSetUp(reach *commands.Reach) bool {
	return reach.Wants == commands.NeedGitConfig || reach.Wants == commands.NeedGlobalInstall
}

func dangerous(form *commands.Form) bool {
	return form.Hazard != "" || form.Is == commands.Credential || form.Is == commands.Self || form.Has(commands.Interpreter)
}
