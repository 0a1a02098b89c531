package policy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

// gitArguments are the words after one of git's subcommands.
type gitArguments struct {
	flags    []string
	operands []shell.Word // before --
	paths    []shell.Word // after it
}

// gitValueFlags take the next word, in the subcommands that this file reads.
var gitValueFlags = strings.Fields("-b -B -c -C -s --source -e --exclude -o --push-option --repo --orphan --conflict")

func readGitArguments(args []shell.Word) (read gitArguments) {
	for i := 0; i < len(args); i++ {
		switch word := args[i]; {
		case word.Text == "--":
			read.paths = args[i+1:]
			return read
		case match.IsFlag(word):
			read.flags = append(read.flags, word.Text)
			if slices.Contains(gitValueFlags, word.Text) {
				i++
			}
		default:
			read.operands = append(read.operands, word)
		}
	}
	return read
}

// has reports whether one of the short flags is given, or a long one, which git lets its user cut short.
func (g gitArguments) has(letters string, long ...string) bool {
	return slices.ContainsFunc(g.flags, func(flag string) bool {
		name, _, _ := strings.Cut(flag, "=")
		if !strings.HasPrefix(name, "--") {
			return strings.ContainsAny(name[1:], letters)
		}
		return slices.ContainsFunc(long, func(whole string) bool { return len(name) > 3 && strings.HasPrefix(whole, name) })
	})
}

// gitCommand finds what git would discard, and what depends on the state of the repository.
func (s *segment) gitCommand(call match.Call) {
	subcommand, args := strings.TrimPrefix(call.Name, "git "), readGitArguments(call.Args)
	isLocal := call.Match.Form != nil && call.Match.Form.IsLocal() && call.Match.Misfits == 0
	if slices.Contains([]string{"checkout", "switch", "branch"}, subcommand) && s.setsUpstream(subcommand, args) {
		s.reading.needsOutside(commands.NeedGitConfig)
	}
	if isLocal {
		return
	}
	effects, all := &s.reading.found.Effects, slices.Concat(args.operands, args.paths)
	switch subcommand {
	case "push":
		s.gitPush(args)
	case "checkout":
		if args.has("f", "--force") && len(args.paths) == 0 {
			s.threatenTree(&effects.Discards)
		}
		s.threaten(&effects.Discards, append(slices.DeleteFunc(args.operands, s.isRevision), args.paths...))
	case "restore":
		if !args.has("S", "--staged") || args.has("W", "--worktree") {
			s.threaten(&effects.Discards, all)
		}
	case "reset", "switch", "read-tree", "checkout-index":
		if args.has("fu", "--hard", "--force", "--discard-changes") || slices.ContainsFunc(all, shell.Word.MayBeFlag) {
			s.threatenTree(&effects.Discards)
		}
	case "clean":
		effects.CleansIgnored = effects.CleansIgnored || args.has("xX")
		s.threaten(&effects.Cleans, append(all, []shell.Word{shell.Literal(".")}[min(1, len(all)):]...))
	case "apply":
		if args.has("R", "--reverse") && !args.has("", "--check", "--cached") {
			s.danger(commands.HazardDiscards)
			s.threatenTree(&effects.Discards)
		}
	case "worktree remove":
		if args.has("f", "--force") {
			s.threaten(&effects.Deletes, all)
		}
	case "stash drop", "stash clear", "filter-branch", "filter-repo", "submodule deinit", "reflog expire", "reflog delete":
		s.reading.noteDelete(place{})
	}
	if args.has("", "--pathspec-from-file") {
		s.threatenTree(&effects.Discards)
	}
}

func (s *segment) threatenTree(list *[]string) {
	dir := s.reading.realDir(s.dir)
	s.reading.noteThreat(list, cmp.Or(s.reading.policy.repositoryOf(dir).tree, dir))
}

func (s *segment) threaten(list *[]string, pathspecs []shell.Word) {
	for _, word := range pathspecs {
		if shell.HasGlob(word.Text) || strings.HasPrefix(word.Text, ":") { // which git expands itself
			s.threatenTree(list)
		} else {
			s.reading.noteThreat(list, s.locate(word).real)
		}
	}
}

// isRevision reports whether an operand of checkout names no file, and so is a branch or a commit.
func (s *segment) isRevision(word shell.Word) bool {
	if word.Kind == shell.Name {
		return true
	}
	if word.Kind > shell.Number || shell.HasGlob(word.Text) || strings.HasPrefix(word.Text, ":") ||
		strings.HasPrefix(word.Text, ".") {
		return false
	}
	if s.reading.policy.exists(s.reading.realDir(s.dir)) {
		return !s.reading.policy.exists(s.locate(word).real)
	}
	// The folder is not on this disk, so only the name can tell.
	extension := path.Ext(word.Text)
	return !strings.HasSuffix(word.Text, "/") && (extension == "" || strings.ContainsAny(extension[1:], "0123456789"))
}

// setsUpstream reports whether a command makes a branch that follows a remote one, which git notes in its config.
func (s *segment) setsUpstream(subcommand string, args gitArguments) bool {
	if args.has("t", "--track") {
		return true
	}
	if !s.reading.call.Contained || args.has("", "--no-track", "--detach") || len(args.operands) == 0 || len(args.paths) > 0 {
		return false
	}
	repo := s.reading.policy.repositoryOf(s.reading.realDir(s.dir))
	start := args.operands[len(args.operands)-1].Text
	creates := args.has("bBcC", "--create") || subcommand == "branch" && len(args.operands) == 2
	if creates {
		return s.reading.policy.hasRef(repo, "refs/remotes/"+start) || repo.gitDir == "" && strings.HasPrefix(start, "origin/")
	}
	return subcommand != "branch" && !s.reading.policy.hasRef(repo, "refs/heads/"+start) &&
		s.reading.policy.hasRef(repo, "refs/remotes/origin/"+start)
}

func (p *Policy) hasRef(repo repository, name string) bool {
	if repo.gitDir == "" {
		return false
	}
	packed, _ := p.disk.ReadFile(repo.common + "/packed-refs")
	return p.exists(repo.common+"/"+name) || strings.Contains(string(packed), " "+name+"\n")
}

// forcedPushRule names the built-in ask rule.
const forcedPushRule = "a forced push to main or master"

// gitPush tells the model where a push goes, and leaves a forced one to the main branch to the user.
func (s *segment) gitPush(args gitArguments) {
	current := s.reading.policy.branchOf(s.reading.policy.repositoryOf(s.reading.realDir(s.dir)))
	remote, refspecs := "its upstream remote", []shell.Word{shell.Literal("HEAD")}
	if len(args.operands) > 0 {
		remote = args.operands[0].Text
	}
	if len(args.operands) > 1 {
		refspecs = args.operands[1:]
	}
	everyBranch := args.has("", "--all", "--mirror", "--branches")
	for _, refspec := range refspecs {
		spec, plus := strings.CutPrefix(refspec.Text, "+")
		source, branch, renamed := strings.Cut(spec, ":")
		if !renamed {
			branch = source
		}
		if branch == "HEAD" || branch == "@" || refspec.Kind == shell.Name {
			branch = current
		}
		branch = strings.TrimPrefix(strings.TrimPrefix(branch, "refs/"), "heads/")
		forced := plus || source == "" || args.has("fd", "--force", "--force-with-lease", "--mirror", "--delete")
		how := map[bool]string{true: "force-pushes", false: "pushes"}[forced]
		s.reading.found.Facts = addFew(s.reading.found.Facts,
			shown("it "+how+" the branch "+cmp.Or(branch, "that is checked out")+" to "+remote))
		isMain := everyBranch || refspec.Kind == shell.Unknown || shell.Wildcard(branch, "main") ||
			shell.Wildcard(branch, "master")
		if forced && isMain && !args.has("n", "--dry-run") && !s.spellsOutForcedPush() {
			s.stop(question(forcedPushRule, "only the user can pass "+forcedPushRule))
		}
	}
}

// spellsOutForcedPush reports whether an allow rule that matches the segment names both the force and the branch, or is
// the very command.
func (s *segment) spellsOutForcedPush() bool {
	return slices.ContainsFunc(s.allowed, func(rule string) bool {
		namesForce := strings.Contains(rule, " -f") || strings.Contains(rule, "--force") || strings.Contains(rule, " +")
		return !strings.Contains(rule, "*") ||
			namesForce && (strings.Contains(rule, "main") || strings.Contains(rule, "master"))
	})
}
