package policy

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
	"jevpermit/internal/verdict"
)

// A sandboxFit is what has been found about running a call inside the sandbox, or outside it unjudged.
type sandboxFit struct {
	changes      []string // every path that it writes, moves or deletes; empty for one that is not known
	dirs         []string // where its commands that are not read-only run
	cannotRun    bool     // it is no shell command that a sandbox could take
	mustBeJudged bool     // it may not pass on the sandbox's account
	// unsafeOutside says that it runs a program or a hook that contained code could have changed.
	unsafeOutside bool
	usesChecks    bool // the checks pack has passed a part of it
}

func (r *reading) needsOutside(need commands.Need) {
	if !slices.Contains(r.found.Effects.Needs, need) {
		r.found.Effects.Needs = append(r.found.Effects.Needs, need)
	}
}

// noteReach notes what the knowledge base says that a call needs from outside a sandbox.
func (s *segment) noteReach(call match.Call, args []shell.Word) {
	given := func(flags []string) bool {
		return slices.ContainsFunc(args[1:], func(word shell.Word) bool {
			name, _, _ := strings.Cut(word.Text, "=")
			return slices.Contains(flags, name) || slices.Contains(flags, word.Text)
		})
	}
	isLocal := call.Match.Form != nil && call.Match.Form.Is == commands.ReadOnly && call.Match.Misfits == 0
	for _, reach := range call.Reaches {
		applies := (len(reach.When) == 0 || given(reach.When)) && !given(reach.Unless) &&
			!given([]string{"--version", "--help"})
		switch {
		case !applies || reach.UnlessReadOnly && isLocal:
		case len(reach.Writes) > 0:
			s.notePlacesWritten(reach.Writes, call, args[1:])
		default:
			s.reading.needsOutside(reach.Wants)
			s.isClient = s.isClient || reach.Client
		}
	}
}

// notePlacesWritten notes where a program is sure to write, although its arguments are not otherwise understood.
// That only chooses between the sandbox and the model, so a place that is missed fails inside and is explained there.
func (s *segment) notePlacesWritten(places []string, call match.Call, args []shell.Word) {
	if !s.reading.call.Contained {
		return
	}
	var written []shell.Word
	if slices.Contains(places, ".") {
		written = append(written, shell.Literal("."))
	}
	for i, word := range args {
		flag, value, attached := strings.Cut(word.Text, "=")
		switch {
		case !slices.Contains(places, flag) || !match.IsFlag(word) && i > 0:
		case attached:
			word.Text = value
			written = append(written, word)
		case i+1 < len(args):
			written = append(written, args[i+1])
		}
	}
	operands := slices.DeleteFunc(slices.Clone(call.Args), match.IsFlag)
	for i, operand := range operands {
		if slices.Contains(places, strconv.Itoa(i+1)) {
			written = append(written, operand)
		}
	}
	for _, word := range written {
		s.reading.sandbox.changes = append(s.reading.sandbox.changes, s.locate(word).real)
	}
}

func (s *segment) noteAddresses(words []shell.Word) {
	for _, word := range words[:min(len(words), maxSegments)] {
		s.noteAddress(word, false)
	}
}

var (
	bareHost = regexp.MustCompile(
		`^(?:[\w.-]+@)?((?:[\w-]+\.)+[A-Za-z]\w+|localhost|\d+(?:\.\d+){3}|\[[0-9a-fA-F:]+\])(:[\d\x00]+)?(?:[/?]|$)`,
	)
	// remoteFile matches the likes of host:path and git@host:path.
	remoteFile = regexp.MustCompile(`^(?:[\w.-]+@)?[\w.-]+:(?:[^/]|/[^/]|/?$)`)
)

// noteAddress notes the host of a word that is a web address. With bare, the scheme may be left out.
func (s *segment) noteAddress(word shell.Word, bare bool) {
	written := word.Text
	if match.IsFlag(word) {
		_, written, _ = strings.Cut(written, "=")
	}
	scheme, rest, hasScheme := strings.Cut(strings.TrimPrefix(written, "git+"), "://")
	switch {
	case scheme == "ssh" || strings.HasPrefix(written, "git@"):
		s.reading.needsOutside(commands.NeedLogin)
		return
	case hasScheme && slices.Contains([]string{"http", "https", "ws", "wss", "ftp", "git"}, scheme):
		authority, _, _ := strings.Cut(rest, "/")
		written = authority[strings.LastIndexByte(authority, '@')+1:]
		if !strings.Contains(written, shell.Hole) && !strings.ContainsAny(written, ".:") {
			written += ":" + map[bool]string{true: "443", false: "80"}[scheme == "https"]
			s.reading.found.Effects.Hosts = addFew(s.reading.found.Effects.Hosts, written)
			return
		}
	case !bare:
		return
	}
	if parts := bareHost.FindStringSubmatch(written); parts != nil {
		port := strings.TrimPrefix(parts[2], ":")
		if strings.Contains(port, shell.Hole) {
			port = ""
		}
		s.reading.found.Effects.Hosts = addFew(s.reading.found.Effects.Hosts, strings.TrimSuffix(parts[1]+":"+port, ":"))
	}
}

// noteRemoteFile notes a source or a target of a copy that is on another machine.
func (s *segment) noteRemoteFile(word shell.Word) {
	if remoteFile.MatchString(word.Text) && s.notLocalReason == "" && len(s.program) > 0 && s.program[0].Text == "rsync" {
		s.reading.needsOutside(commands.NeedLogin)
	}
}

// noteFitForOutside follows each segment.
func (s *segment) noteFitForOutside(result step) {
	if !s.reading.call.Contained {
		return
	}
	fit := &s.reading.sandbox
	fit.usesChecks = fit.usesChecks || result.rank == passedByPack && slices.Contains(s.packs, commands.Checks)
	// The user's rule may have passed a program that runs anything, or the variables that it is given may.
	onlyByRule := s.notLocalReason != "" && (!s.isClient || len(s.env) > 0 && len(s.pathsToSpellOut) > 0 || s.wrapped > 2)
	fit.unsafeOutside = fit.unsafeOutside || s.runsWritableCode || onlyByRule
	if result.Layer != verdict.ReadOnly && !s.command.Fallback && len(s.command.Args) > 0 {
		fit.dirs = addFew(fit.dirs, s.reading.realDir(s.dir))
	}
}

// isInstalledTool reports whether a place is protected only because packs run what it holds. In the sandbox, so can
// anything.
func (r *reading) isInstalledTool(at place) bool {
	return r.confines() && under(at.real, r.home().root) &&
		(r.policy.places.tools.covers(at.real) || r.policy.places.tools.heldBy(at.real))
}

// isSandboxsOwn reports whether a place lies in the shared memory, of which the sandbox has its own.
func (r *reading) isSandboxsOwn(at place) bool {
	return r.confines() && strings.HasPrefix(at.real, "/dev/shm/")
}

// sandboxDecides reports whether a program that is only given a file's name would be confined, and could as well reach
// that file without naming it.
func (r *reading) sandboxDecides(file string) bool {
	isGuarded := func(name string) bool { return name == ".git" || slices.Contains(AgentSettings, name) }
	return r.confines() &&
		(!under(file, r.home().root) || !slices.ContainsFunc(strings.Split(file[len(r.home().root):], "/"), isGuarded))
}

func (r *reading) confines() bool {
	return r.call.Contained && !r.call.SandboxFailed && r.found.Surface == SurfaceCommand
}
