package policy

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/gate/shell"
	"jevpermit/internal/verdict"
)

func (r *reading) commandTool() {
	var input struct {
		Command *string `json:"command"`
	}
	switch {
	case !r.decode(&input):
	case input.Command == nil:
		r.found.Command = string(r.call.Input)
		r.record(step{rank: unsure, Segment: verdict.Segment{Note: "it has no argument named command"}})
		r.sandbox.cannotRun = true
	default:
		r.command(*input.Command)
	}
}

func (r *reading) command(source string) {
	r.found.Command, r.found.Outbound = source, source
	var err error
	if r.call.Tool == "powershell" && len(source) <= shell.MaxLength {
		r.Run(&shell.Command{Source: source, Dir: r.call.Cwd, Fault: "the gate does not read PowerShell"})
		r.sandbox.cannotRun = true
	} else {
		err = shell.Read(source, shell.Start{Dir: r.call.Cwd, Home: r.policy.paths.Home, Shells: r.call.Shells}, r)
	}
	if err != nil {
		r.found.Segments = nil
		r.record(step{rank: overLimit, Segment: verdict.Segment{Layer: verdict.Limit, Note: err.Error()}})
		return
	}
	// A rule such as "curl * | sh" can match no single segment.
	for _, rule := range r.policy.config.Gate.Deny {
		if strings.ContainsAny(rule, "|;&") && matches(rule, strings.TrimSpace(source)) {
			r.record(denial("", rule))
		}
	}
	for _, rule := range r.policy.config.Gate.Ask {
		whole := strings.TrimSpace(source)
		if strings.ContainsAny(rule, "|;&") && matches(rule, whole) {
			r.record(question(rule, "the user's rule "+quoted(rule)+" asks for their answer"))
			r.unanswerable = true
		}
	}
	r.withhold()
}

// pathSegment starts the one segment of a tool that takes a path.
func (r *reading) pathSegment(given string) (*segment, shell.Word) {
	word := shell.Literal(r.piPath(given))
	r.found.Path = r.policy.Resolve(word.Text)
	if r.found.Path == "" {
		r.found.Path = word.Text
	}
	return &segment{reading: r, command: &shell.Command{}, dir: r.call.Cwd}, word
}

func (r *reading) writeTool() {
	var input struct {
		Path    string `json:"path"`
		Content string `json:"content"`
		Edits   []struct {
			Old string `json:"oldText"`
			New string `json:"newText"`
		} `json:"edits"`
	}
	if !r.decode(&input) {
		r.found.Command, r.found.Content, r.found.WritesOutside = "", string(r.call.Input), true
		return
	}
	r.found.Content, r.found.NewText = input.Content, input.Content
	if r.call.Tool == "edit" {
		var edits []string
		for _, edit := range input.Edits {
			edits = append(edits, "<<<<<<< replaces\n"+edit.Old+"\n=======\n"+edit.New+"\n>>>>>>> with")
			r.found.NewText += edit.New + "\n"
		}
		r.found.Content = strings.Join(edits, "\n")
	}
	s, word := r.pathSegment(input.Path)
	switch inside := s.write(word); {
	case input.Path == "" || !inside:
		s.doubt("it writes no file of the project")
	case r.policy.guarded:
		s.doubt("the guard checks every write")
	}
	r.record(s.asTool(verdict.Project))
}

func (r *reading) readTool() {
	var input struct {
		Path string `json:"path"`
		Glob string `json:"glob"`
	}
	if !r.decode(&input) {
		return
	}
	s, word := r.pathSegment(input.Path)
	if r.policy.config.Gate.Reads == config.ReadsOff {
		return
	}
	switch r.call.Tool {
	case "read":
		s.read(word, false)
		s.respelled(word.Text)
	case "grep":
		s.read(word, true)
		s.filter(shell.Literal(input.Glob))
	default:
		s.list(word)
	}
	if r.policy.config.Gate.Reads == config.ReadsOutside && !r.inProject(r.found.Path) {
		s.doubt("it reads outside the project")
	}
	r.record(s.asTool(verdict.ReadOnly))
}

// respelled covers pi's read tool, which tries other spellings of a name that is missing.
func (s *segment) respelled(file string) {
	if _, err := s.reading.policy.disk.Lstat(file); err == nil {
		return
	}
	entries, _ := s.reading.policy.disk.ReadDir(path.Dir(file))
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !entry.IsDir() &&
			strings.ContainsFunc(entry.Name(), func(c rune) bool { return c > '~' }) {
			s.read(shell.Literal(path.Join(path.Dir(file), entry.Name())), false)
		}
	}
}

// uncoveredTool passes a call unless what its command or path names is denied, the gate's own, or sensitive.
func (r *reading) uncoveredTool() {
	var input struct {
		Command any `json:"command"`
		Path    any `json:"path"`
	}
	r.found.Content = string(r.call.Input)
	if strings.HasPrefix(strings.TrimSpace(r.found.Content), "{") && !r.decode(&input) {
		r.found.Command = ""
		return
	}
	if command := commandText(input.Command); command != "" {
		r.command(command)
	}
	files, several := input.Path.([]any)
	if !several {
		files = []any{input.Path}
	}
	for _, file := range files {
		if file, _ := file.(string); file != "" {
			s, word := r.pathSegment(file)
			s.mention(word, true)
			r.record(s.asTool(verdict.Uncovered))
		}
	}
	r.found.AnswerRules = []string{
		r.call.Tool,
	}
	r.unanswerable = r.found.Sensitive || r.worst.rank == asked
	r.found.Effects.Complete = false
	action, rule := r.toolAction()
	switch {
	case action == config.ToolDeny:
		r.record(denial("", rule))
	case r.worst.rank >= asked:
	case action == config.ToolAsk:
		r.record(question(rule, "the user's rule "+quoted(rule)+" asks for their answer"))
	case r.found.Sensitive:
		r.record(step{rank: sensitive, Segment: verdict.Segment{Note: "it touches a credential or a protected path"}})
	case action == config.ToolJudge:
		r.worst = step{rank: unsure, Segment: verdict.Segment{Note: "the gate has no rules for this tool"}}
	default:
		r.worst = step{Segment: verdict.Segment{Layer: verdict.Uncovered}}
	}
}

// toolAction finds what the user's rules say of an uncovered tool. The strictest match wins.
func (r *reading) toolAction() (action config.ToolAction, rule string) {
	gate := &r.policy.config.Gate
	rules := slices.Clone(gate.Tools)
	for listAction, list := range map[config.ToolAction][]string{config.ToolDeny: gate.Deny, config.ToolAsk: gate.Ask} {
		for _, pattern := range list {
			// A rule such as "*prod*" is about commands. One for a tool starts with its name.
			if !strings.HasPrefix(pattern, "*") && !strings.Contains(pattern, " ") {
				rules = append(rules, config.ToolRule{Pattern: pattern, Action: listAction})
			}
		}
	}
	answered := slices.Contains(gate.AskExceptions, r.call.Tool)
	for _, wanted := range []config.ToolAction{config.ToolDeny, config.ToolAsk, config.ToolJudge, config.ToolAllow} {
		lifted := wanted == config.ToolAsk && answered || wanted == config.ToolJudge && slices.Contains(gate.Allow, r.call.Tool)
		for _, rule := range rules {
			if rule.Action == wanted && !lifted && shell.Wildcard(rule.Pattern, r.call.Tool) {
				return wanted, rule.Pattern
			}
		}
	}
	actsOutside := r.call.Contained && strings.HasPrefix(r.call.Tool, "mcp") && !r.call.ReadOnlyHint
	judged := gate.JudgeUncovered || actsOutside ||
		r.policy.guarded && slices.Contains(r.policy.config.Guard.Tools, r.call.Tool)
	if judged && !slices.Contains(gate.Allow, r.call.Tool) {
		return config.ToolJudge, ""
	}
	return config.ToolAllow, ""
}

// commandText takes a command that is given as text or as a list of words.
func commandText(command any) string {
	words, isList := command.([]any)
	if !isList {
		text, _ := command.(string)
		return text
	}
	var quoted []string
	for _, word := range words {
		text, _ := word.(string)
		quoted = append(quoted, "'"+strings.ReplaceAll(text, "'", `'\''`)+"'")
	}
	return strings.Join(quoted, " ")
}

// piPath resolves a tool's path as pi does, which is by name alone.
func (r *reading) piPath(given string) string {
	given = strings.TrimPrefix(strings.Map(func(c rune) rune {
		if c == 0xA0 || 0x2000 <= c && c <= 0x200A || c == 0x202F || c == 0x205F || c == 0x3000 {
			return ' '
		}
		return c
	}, given), "@")
	switch {
	case given == "~" || strings.HasPrefix(given, "~/"):
		given = r.policy.paths.Home + given[1:]
	case strings.HasPrefix(given, "file://"):
		// Node takes a backslash for a slash, and drops tabs, line ends and blanks at the end.
		address, err := url.Parse(strings.TrimRight(strings.ReplaceAll(given, `\`, "/"), " "))
		if err != nil {
			return "/" + shell.Hole
		}
		given = "/" + address.Path
	}
	if !path.IsAbs(given) {
		return path.Join(r.call.Cwd, given)
	}
	return path.Clean(given)
}

// Resolve makes a reading a shell.Host.
func (r *reading) Resolve(path string) string { return r.policy.Resolve(path) }
