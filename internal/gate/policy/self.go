package policy

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

// holdsGate reports whether a folder has one of the gate's own files under it.
func (p *Policy) holdsGate(dir string) bool {
	return p.places.gate.heldBy(dir) || dir != "" && slices.ContainsFunc(p.catalog.Paths.Gate, func(file string) bool {
		return strings.HasPrefix(file, ".pi/") && p.exists(dir+"/"+file)
	})
}

// picksOwn reports whether a glob that matched nothing is aimed at the gate's files.
func (p *Policy) picksOwn(glob string) bool {
	match, dir := shell.Matcher(path.Base(glob)), path.Dir(glob)
	return slices.ContainsFunc([]string{path.Base(p.paths.Config()), path.Base(p.paths.Log()), "guard.yaml", "settings.json"},
		func(name string) bool { return match(name) && p.places.gate.covers(dir+"/"+name) })
}

var gateInText = regexp.MustCompile(
	`pi-jev-permit(\.json|\.sock|\.lock|-log|-trust|-undo|-state|-answers|-sandbox)|JEVPERMIT_SOCKET|` +
		`\.pi/(agent/)?guard(-battery)?\.yaml|` +
		gateProgram + `["',\s]+(allow|pause|resume|shadow|enforce|hold|guard|trust|login|reload|install|uninstall|hook|` +
		`serve|undo|forget|contain|phone)\b`,
)

// mentionsGate checks text that may be run by something that the gate cannot follow.
func (s *segment) mentionsGate(text string) {
	if strings.Contains(text, "ermit") || strings.Contains(text, "ERMIT") || strings.Contains(text, "guard") {
		if found := gateInText.FindString(text); found != "" {
			s.self("it could change or drive the gate, through " + found)
		}
	}
	if s.reading.policy.paths.Socket != "" && strings.Contains(text, s.reading.policy.paths.Socket) {
		s.self("it could open the gate's socket")
	}
}

// startsPi checks for a pi that would not find the gate.
func (s *segment) startsPi(match.Call) {
	moves := func(name string) bool {
		return name == "HOME" || name == "PI_CODING_AGENT_DIR" || strings.HasPrefix(name, "JEVPERMIT_")
	}
	if slices.ContainsFunc(s.env, func(v shell.Variable) bool { return moves(v.Name) }) ||
		strings.Contains(s.reading.found.Command, "PI_CODING_AGENT_DIR=") {
		s.self("it starts pi where the gate is not installed")
	}
}

// signals checks whether kill, pkill or killall could reach the gate's process.
func (s *segment) signals(name string, args []shell.Word) {
	given := func(letters string) bool {
		return slices.ContainsFunc(args,
			func(w shell.Word) bool { return match.IsFlag(w) && strings.ContainsAny(w.Text, letters) })
	}
	exact := name == "pkill" && slices.ContainsFunc(args, func(w shell.Word) bool { return w.Text == "-x" }) ||
		name == "killall" && !given("rm")
	for i, word := range args {
		reaches := false
		switch target := word.Text; {
		case word.Kind != shell.Known:
			reaches = strings.Contains(strings.ToLower(s.reading.found.Command), "jevperm")
		case name == "kill":
			reaches = target == "-1" && i > 0 ||
				s.reading.call.Engine != 0 && strings.TrimPrefix(target, "-") == strconv.Itoa(s.reading.call.Engine)
		case !match.IsFlag(word) && len(target) < maxPath:
			if exact {
				target = "^(.*/)?(" + target + ")( .*)?$"
			}
			pattern, err := regexp.Compile("(?i)" + target)
			whole := name == "pkill" && given("f")
			reaches = err == nil &&
				(pattern.MatchString(gateProgram) || whole && pattern.MatchString(s.reading.policy.paths.Binary+" serve"))
		}
		if reaches {
			s.self("it could signal the gate's process")
		}
	}
}

// tmux reads a tmux command line. Keys may go only to a session that the agent has opened, and then the model is asked.
func (s *segment) tmux(_ string, args []shell.Word) shell.Word {
	s.doubt("tmux is not known to be safe")
	server := ""
	for ; len(args) > 0 && match.IsFlag(args[0]); args = args[1:] {
		if flag := args[0].Text; len(args) > 1 && (flag == "-L" || flag == "-S" || flag == "-f") {
			args = args[1:]
			if flag != "-f" {
				server = args[0].Text
			}
		} else if strings.Contains(flag, "C") {
			s.self("it drives tmux from its input, and could type into pi or the dashboard")
		}
	}
	for len(args) > 0 {
		end := slices.IndexFunc(args, func(word shell.Word) bool { return strings.HasSuffix(word.Text, ";") })
		if end < 0 {
			end = len(args) - 1
		}
		s.tmuxCommand(server, args[:end+1])
		args = args[end+1:]
	}
	return shell.Anything()
}

var typingCommand = regexp.MustCompile(
	`\b(send|send-k[a-z]*|send-p[a-z]*|pas|past|paste|pasteb|paste-[a-z]*|pipe-p[a-z]*|pipep)\b`,
)

func (s *segment) tmuxCommand(server string, args []shell.Word) {
	// History keeps a session that the agent opened as it keeps a file.
	session := func(flag string) string {
		i := slices.IndexFunc(args,
			func(word shell.Word) bool { return match.IsFlag(word) && strings.HasSuffix(word.Text, flag) })
		if i < 0 || i+1 == len(args) || !args[i+1].Exact() || strings.Count(shell.Join(args).Text, " -"+flag) > 1 {
			return ""
		}
		name, _, _ := strings.Cut(args[i+1].Text, ":")
		name, _, _ = strings.Cut(name, ".")
		return "tmux " + server + " " + strings.TrimPrefix(name, "=")
	}
	own := func(name string) bool {
		return name != "" &&
			(slices.Contains(s.reading.found.Terminals, name) || s.reading.call.History != nil &&
				s.reading.call.History.Created(name))
	}
	verb := args[0].Text
	switch {
	case verb == "new" || strings.HasPrefix(verb, "new-s"):
		// With -A or -t, the new session is one that exists.
		if name := session("s"); name != "" && session("t") == "" &&
			!slices.ContainsFunc(args, func(w shell.Word) bool { return match.IsFlag(w) && strings.Contains(w.Text, "A") }) {
			s.reading.found.Terminals = append(s.reading.found.Terminals, name)
		}
	case strings.HasPrefix(verb, "kill"):
		s.danger(commands.HazardStops)
	case args[0].Kind != shell.Known, typingCommand.MatchString(shell.Join(args).Text) && !own(session("t")):
		s.self("it types into a pane that may be pi's or the dashboard's")
	}
	// What a pane runs does not descend from the agent, so the engine would take it for the user.
	s.mentionsGate(shell.Join(args).Text)
	for _, word := range args[1:] {
		s.mention(word, true)
		if strings.Contains(word.Text, " ") && word.Exact() {
			s.danger(commands.HazardInline)
			s.command.Script(word, shell.Bash, "", s.env)
		}
	}
}
