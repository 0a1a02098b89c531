package policy

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"

	"jevpermit/config/commands"
	"jevpermit/internal/sandbox/hosts"
	"jevpermit/internal/verdict"
)

var firstLine = regexp.MustCompile(`^\s*#[ \t]*(?i:(needs|outside))[ \t]*:(.*)`)

// route decides, in contained mode, where a command runs and whether the sandbox lets it pass. The first case that fits
// holds. An ask rule's question stands whatever the place.
func (r *reading) route() {
	a := &r.found
	line := firstLine.FindStringSubmatch(strings.TrimPrefix(a.Command, r.call.Prefix))
	asksOutside := line != nil && strings.EqualFold(line[1], "outside")
	passes, outside := a.Outcome == Allow, r.whyOutside()
	switch {
	case r.call.SandboxFailed || r.sandbox.cannotRun:
		if r.sandbox.usesChecks {
			r.leaveToModel("the sandbox is not working, so the project's code would run unconfined")
		}
	case asksOutside:
		if !passes || a.Layer != verdict.ReadOnly {
			r.leaveToModel("it asks to run outside the sandbox")
		}
	case line != nil:
		r.readNeeds(line[2])
	case outside != "" && passes && !r.sandbox.unsafeOutside && r.needsOnlyAccess():
	case outside != "":
		r.leaveToModel("it would run outside the sandbox, since " + outside)
	default:
		a.Inside = true
		if a.Outcome == Judge {
			r.passAsContained()
		}
	}
	if a.Inside && a.Outcome != Allow {
		a.Facts = append(a.Facts, "it runs in a sandbox, which confines its writes and connections"+r.askedInWords())
	}
}

func (r *reading) leaveToModel(why string) {
	a := &r.found
	r.note(why)
	if a.Outcome == Judge && !a.Sensitive {
		a.Reason = why
	}
	if a.Outcome == Allow {
		a.Outcome, a.Layer, a.Rule, a.Reason = Judge, verdict.Jev, "", why
		a.Project, a.Remotes = r.home().root, r.home().remotes(r)
	}
	if r.sandbox.unsafeOutside || !r.needsOnlyAccess() ||
		firstLine.MatchString(strings.TrimPrefix(a.Command, r.call.Prefix)) {
		a.Packs, a.Rules, a.Advice = nil, nil, ""
		if a.Outcome != Ask {
			a.AnswerRules = nil
		}
	}
}

func (r *reading) passAsContained() {
	a := &r.found
	a.Packs, a.Rules, a.Advice = nil, nil, ""
	switch {
	case r.policy.guarded || r.sandbox.mustBeJudged || !r.prefixPasses():
	case r.mayLose():
		a.ContainedUnlessLost = !a.Effects.LossUnknown
		a.Reason = "it deletes or discards what may be uncommitted work"
	default:
		a.Outcome, a.Layer, a.Reason = Allow, verdict.Contained, "it runs in the sandbox"
	}
}

// prefixPasses reports whether the text that the agent's shell runs first, outside, is local by itself.
func (r *reading) prefixPasses() bool {
	if strings.TrimSpace(r.call.Prefix) == "" {
		return true
	}
	alone := r.call
	alone.Input, _ = json.Marshal(map[string]string{"command": r.call.Prefix}) // text that it has just decoded
	alone.Prefix, alone.Contained = "", false
	return r.policy.Assess(alone).Outcome == Allow
}

// whyOutside says why a call is seen not to work inside the sandbox, or returns "".
func (r *reading) whyOutside() string {
	effects := &r.found.Effects
	if len(effects.Needs) > 0 {
		return "it " + effects.Needs[0].Phrase()
	}
	if r.found.Sensitive {
		return "it touches a credential or a protected path"
	}
	listed := hosts.ParseList(r.policy.config.Contain.Hosts, r.call.Registries, r.found.Asked.Hosts)
	for _, host := range effects.Hosts {
		entry, err := hosts.Parse(host)
		if address, _ := entry.Address(); err == nil && !entry.IsLoopback() && !address.IsUnspecified() &&
			!listed.Covers(host) {
			return "it names the host " + host + ", which is not listed"
		}
	}
	for _, file := range r.sandbox.changes {
		if file != "" && !r.writableInside(file) {
			return "it changes " + shown(file)
		}
	}
	for _, dir := range r.sandbox.dirs {
		if dir != "" && !r.writableInside(dir) && r.inProject(dir) {
			return "it works in " + shown(dir) + ", another worktree"
		}
	}
	return ""
}

// needsOnlyAccess reports whether all that takes a call outside is what a pack or an allow rule can vouch for: a login,
// the machine, or what the rule spells out.
func (r *reading) needsOnlyAccess() bool {
	byPack := r.worst.rank == passedByPack || r.worst.rank == lacksPack
	return !byPack || !slices.Contains(r.found.Effects.Needs, commands.NeedGitConfig)
}

func (r *reading) writableInside(file string) bool {
	project := r.home()
	writable := slices.Concat([]string{project.root, project.repo.common}, r.policy.config.Contain.Write, r.found.Asked.Paths)
	return r.policy.inTemp(file) || slices.Contains(r.policy.places.temps, file) || under(file, "/var/tmp") ||
		under(file, "/dev/shm") || isStream(file) || file == "/dev/tty" ||
		slices.ContainsFunc(writable, func(folder string) bool { return folder != "" && under(file, r.realDir(folder)) })
}

// readNeeds takes the entries of a "# needs:" line. One that may not be given blocks the call.
func (r *reading) readNeeds(list string) {
	a := &r.found
	for entry := range strings.SplitSeq(list, ",") {
		entry = strings.Trim(entry, " \t\r`'\"")
		if entry == "" {
			continue
		}
		if why := r.addNeed(entry); why != "" {
			a.Outcome = Block
			a.Layer = verdict.Config
			a.Rule = ""
			a.Asked = Asked{}
			a.Reason = "its first line cannot have " + quoted(entry) + ": " + why
			a.Advice = "List hosts and folders with commas, as in `# needs: example.com, ~/data`, or ask with `# outside: why`."
			return
		}
	}
	a.Inside = true
	r.leaveToModel("it asks for more than the sandbox allows")
	if !r.prefixPasses() {
		r.note("the start of the command runs outside the sandbox")
	}
}

func (r *reading) addNeed(entry string) (whyNot string) {
	asked := &r.found.Asked
	if !strings.ContainsAny(entry[:1], "/~.$") {
		if _, rest, isAddress := strings.Cut(entry, "://"); isAddress {
			entry, _, _ = strings.Cut(rest, "/")
		}
		host, err := hosts.Parse(entry)
		if err != nil {
			return err.Error()
		}
		asked.Hosts = addFew(asked.Hosts, host.String())
		return ""
	}
	file := r.policy.paths.Expand(entry)
	if strings.HasPrefix(file, ".") {
		file = path.Join(r.call.Cwd, file)
	}
	if why := r.policy.WhyNotShared(file); why != "" {
		return why
	}
	asked.Paths = addFew(asked.Paths, r.policy.Resolve(file))
	return ""
}

func (r *reading) askedInWords() string {
	if all := slices.Concat(r.found.Asked.Hosts, r.found.Asked.Paths); len(all) > 0 {
		return ", except that it may also reach or write " + strings.Join(all, ", ")
	}
	return ""
}
