package policy

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
	"jevpermit/internal/jsonedit"
	"jevpermit/internal/text"
	"jevpermit/internal/textfile"
)

const (
	// maxTaskText is how much of a task's command the model is told.
	maxTaskText = 300
	// harmOperands is how many of a program's first operands can be its subcommands.
	harmOperands = 4
)

// A task is a name that a runner looks up in one of the project's files.
type task struct{ runner, name, dir string }

// noteTasks remembers the tasks that a call runs, whose commands are looked up only if they are needed.
func (s *segment) noteTasks(runner string, call match.Call) {
	names := call.Match.Tasks()
	if _, subcommand, _ := strings.Cut(call.Name, " "); subcommand == "test" || subcommand == "start" {
		names = append(names, shell.Literal(subcommand))
	}
	for _, name := range names {
		if name.Exact() && len(s.reading.tasks) < maxFew {
			s.reading.tasks = append(s.reading.tasks, task{runner, name.Text, s.reading.realDir(s.dir)})
		}
	}
}

// runsOwnTasks reports whether all that keeps a call from its form is the names of the project's tasks.
func (s *segment) runsOwnTasks(call match.Call) bool {
	names := call.Match.Tasks()
	// Without "run", the name could be one of the runner's own subcommands.
	mayBeSubcommand := slices.Contains([]string{"pnpm", "yarn", "turbo"}, call.Name)
	return len(names) >= call.Match.Misfits && !slices.ContainsFunc(names, func(name shell.Word) bool {
		return !name.Exact() || strings.ContainsAny(name.Text, "=/") ||
			mayBeSubcommand && s.reading.policy.commandOf(task{call.Name, name.Text, s.reading.realDir(s.dir)}) == ""
	})
}

// commandOf returns what a task runs, or "" if the project's files do not say.
func (p *Policy) commandOf(t task) string {
	files := map[string][]string{
		"npm": {"package.json"}, "pnpm": {"package.json"}, "yarn": {"package.json"}, "bun": {"package.json"},
		"make": {"GNUmakefile", "makefile", "Makefile"}, "just": {"justfile", "Justfile"},
	}[t.runner]
	for _, file := range files {
		content, err := p.disk.ReadFile(path.Join(t.dir, file))
		switch {
		case err != nil || t.dir == "":
		case file == "package.json":
			return scriptOf(textfile.Decode(content), t.name)
		default:
			return recipeOf(textfile.Decode(content), t.name)
		}
	}
	return ""
}

func scriptOf(manifest, name string) string {
	var fields struct{ Scripts map[string]string }
	_ = jsonedit.Unmarshal(manifest, &fields) // the runner cannot read it either
	scripts := []string{fields.Scripts["pre"+name], fields.Scripts[name], fields.Scripts["post"+name]}
	return strings.Join(slices.DeleteFunc(scripts, func(script string) bool { return script == "" }), " && ")
}

// recipeOf returns a target's own line and the indented lines under it.
func recipeOf(makefile, name string) string {
	var recipe []string
	for line := range strings.Lines(makefile) {
		targets, after, isRule := strings.Cut(line, ":")
		indented := strings.HasPrefix(line, "\t") || strings.HasPrefix(line, " ")
		switch {
		case recipe != nil && !indented:
			return strings.Join(recipe, "; ")
		case recipe != nil,
			!indented && isRule && !strings.HasPrefix(after, "=") && slices.Contains(strings.Fields(targets), name):
			recipe = append(recipe, strings.TrimSpace(line))
		}
	}
	return strings.Join(recipe, "; ")
}

// spellOutTasks tells the model the command behind each task's name.
func (r *reading) spellOutTasks() {
	for _, t := range r.tasks {
		if command := r.policy.commandOf(t); command != "" {
			r.found.Facts = addFew(r.found.Facts, "the task "+t.name+" runs: "+text.Clip(command, maxTaskText))
		}
	}
}

// wordsOf splits a name at punctuation and at capitals, as in db:drop and deleteAll.
func wordsOf(name string) (words []string) {
	for _, run := range strings.FieldsFunc(name, func(c rune) bool { return !unicode.IsLetter(c) }) {
		start := 0
		for i := 1; i < len(run); i++ {
			if unicode.IsUpper(rune(run[i])) && unicode.IsLower(rune(run[i-1])) {
				words, start = append(words, strings.ToLower(run[start:i])), i
			}
		}
		words = append(words, strings.ToLower(run[start:]))
	}
	return words
}

// noteHarm marks a call that the gate does not understand, and whose program or subcommand is named for a hazard.
// The name of a task that says it publishes is believed, since the task would fail in a sandbox.
func (s *segment) noteHarm(args []shell.Word, areTasks bool) {
	operands := slices.DeleteFunc(slices.Clone(args[:min(len(args), maxFew)]), match.IsFlag)
	for i, operand := range operands[:min(len(operands), harmOperands)] {
		name := path.Base(operand.Text)
		if strings.ContainsAny(operand.Text, " \n=") || i > 0 && strings.ContainsAny(operand.Text, "/.") {
			continue
		}
		words := wordsOf(name)
		for _, word := range words {
			hazard := s.reading.policy.catalog.Harms[word]
			if hazard == "" {
				continue
			}
			s.changes, s.reading.unfamiliar = true, true
			s.reading.hazard(hazard)
			if areTasks && (words[0] == "deploy" || words[0] == "publish") {
				s.reading.needsOutside(commands.NeedPublish)
			}
		}
	}
}

// namesHarm reports whether a call that runs the project's own code has a word that names harm, in it or in its tasks.
func (r *reading) namesHarm() bool {
	if r.worst.rank < unsure {
		return false
	}
	texts := []string{r.found.Command}
	for _, t := range r.tasks {
		texts = append(texts, r.policy.commandOf(t))
	}
	return slices.ContainsFunc(wordsOf(strings.Join(texts, " ")), func(word string) bool {
		return r.policy.catalog.Harms[word] != "" || slices.Contains(r.policy.catalog.Unroutine, word)
	})
}
