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
		r.a.Command = string(r.Input)
		r.record(step{rank: unsure, Segment: verdict.Segment{Note: "it has no argument named command"}})
		r.sandbox.cannotRun = true
	default:
		r.command(*input.Command)
	}
}

func (r *reading) command(source string) {
	r.a.Command, r.a.Outbound = source, source
	var err error
	if r.Tool == "powershell" && len(source) <= shell.MaxLength {
		r.Run(&shell.Command{Source: source, Dir: r.Cwd, Fault: "the gate does not read PowerShell"})
		r.sandbox.cannotRun = true
	} else {
		err = shell.Read(source, shell.Start{Dir: r.Cwd, Home: r.paths.Home, Shells: r.Shells}, r)
	}
	if err != nil {
		r.a.Segments = nil
		r.record(step{rank: overLimit, Segment: verdict.Segment{Layer: verdict.Limit, Note: err.Error()}})
		return
	}
	// A rule such as "curl * | sh" can match no single segment.
	for _, rule := range r.config.Gate.Deny {
		if strings.ContainsAny(rule, "|;&") && matches(rule, strings.TrimSpace(source)) {
			r.record(denial("", rule))
		}
	}
	for _, rule := range r.config.Gate.Ask {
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
	r.a.Path = r.Resolve(word.Text)
	if r.a.Path == "" {
		r.a.Path = word.Text
	}
	return &segment{reading: r, Command: &shell.Command{}, dir: r.Cwd}, word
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
		r.a.Command, r.a.Content, r.a.WritesOutside = "", string(r.Input), true
		return
	}
	r.a.Content, r.a.NewText = input.Content, input.Content
	if r.Tool == "edit" {
		var edits []string
		for _, edit := range input.Edits {
			edits = append(edits, "<<<<<<< replaces\n"+edit.Old+"\n=======\n"+edit.New+"\n>>>>>>> with")
			r.a.NewText += edit.New + "\n"
		}
		r.a.Content = strings.Join(edits, "\n")
	}
	s, word := r.pathSegment(input.Path)
	switch inside := s.write(word); {
	case input.Path == "" || !inside:
		s.doubt("it writes no file of the project")
	case r.guarded:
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
	if r.config.Gate.Reads == config.ReadsOff {
		return
	}
	switch r.Tool {
	case "read":
		s.read(word, false)
		s.respelled(word.Text)
	case "grep":
		s.read(word, true)
		s.filter(shell.Literal(input.Glob))
	default:
		s.list(word)
	}
	if r.config.Gate.Reads == config.ReadsOutside && !r.inProject(r.a.Path) {
		s.doubt("it reads outside the project")
	}
	r.record(s.asTool(verdict.ReadOnly))
}

// respelled covers pi's read tool, which tries other spellings of a name that is missing.
func (s *segment) respelled(file string) {
	if _, err := s.disk.Lstat(file); err == nil {
		return
	}
	entries, _ := s.disk.ReadDir(path.Dir(file))
	for _, entry := range entries {
		if !entry.Type().IsRegular() && !entry.IsDir() && strings.ContainsFunc(entry.Name(), func(c rune) bool { return c > '~' }) {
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
	r.a.Content = string(r.Input)
	if strings.HasPrefix(strings.TrimSpace(r.a.Content), "{") && !r.decode(&input) {
		r.a.Command = ""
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
	r.a.AnswerRules, r.unanswerable, r.a.Effects.Complete = []string{r.Tool}, r.a.Sensitive || r.worst.rank == asked, false
	action, rule := r.toolAction()
	switch {
	case action == config.ToolDeny:
		r.record(denial("", rule))
	case r.worst.rank >= asked:
	case action == config.ToolAsk:
		r.record(question(rule, "the user's rule "+quoted(rule)+" asks for their answer"))
	case r.a.Sensitive:
		r.record(step{rank: sensitive, Segment: verdict.Segment{Note: "it touches a credential or a protected path"}})
	case action == config.ToolJudge:
		r.worst = step{rank: unsure, Segment: verdict.Segment{Note: "the gate has no rules for this tool"}}
	default:
		r.worst = step{Segment: verdict.Segment{Layer: verdict.Uncovered}}
	}
}

// toolAction finds what the user's rules say of an uncovered tool. The strictest match wins.
func (r *reading) toolAction() (action config.ToolAction, rule string) {
	gate := &r.config.Gate
	rules := slices.Clone(gate.Tools)
	for listAction, list := range map[config.ToolAction][]string{config.ToolDeny: gate.Deny, config.ToolAsk: gate.Ask} {
		for _, pattern := range list {
			// A rule such as "*prod*" is about commands. One for a tool starts with its name.
			if !strings.HasPrefix(pattern, "*") && !strings.Contains(pattern, " ") {
				rules = append(rules, config.ToolRule{Pattern: pattern, Action: listAction})
			}
		}
	}
	answered := slices.Contains(gate.AskExceptions, r.Tool)
	for _, wanted := range []config.ToolAction{config.ToolDeny, config.ToolAsk, config.ToolJudge, config.ToolAllow} {
		lifted := wanted == config.ToolAsk && answered || wanted == config.ToolJudge && slices.Contains(gate.Allow, r.Tool)
		for _, rule := range rules {
			if rule.Action == wanted && !lifted && shell.Wildcard(rule.Pattern, r.Tool) {
				return wanted, rule.Pattern
			}
		}
	}
	actsOutside := r.Contained && strings.HasPrefix(r.Tool, "mcp") && !r.ReadOnlyHint
	judged := gate.JudgeUncovered || actsOutside || r.guarded && slices.Contains(r.config.Guard.Tools, r.Tool)
	if judged && !slices.Contains(gate.Allow, r.Tool) {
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
		given = r.paths.Home + given[1:]
	case strings.HasPrefix(given, "file://"):
		// Node takes a backslash for a slash, and drops tabs, line ends and blanks at the end.
		address, err := url.Parse(strings.TrimRight(strings.ReplaceAll(given, `\`, "/"), " "))
		if err != nil {
			return "/" + shell.Hole
		}
		given = "/" + address.Path
	}
	if !path.IsAbs(given) {
		return path.Join(r.Cwd, given)
	}
	return path.Clean(given)
}
