package gate

import (
	"errors"
	"slices"

	"jevpermit/config"
	"jevpermit/internal/gate/contain"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/gate/saves"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
)

// Status reports on the sessions of a scope, and on what a new one in the folder cwd would start with.
func (e *Engine) Status(scope Scope, cwd string) protocol.Status {
	status := protocol.Status{Protocol: protocol.Version, Sessions: []protocol.Session{}, Refusals: []protocol.Refusal{}}
	var links []*Link
	var defaults levers
	e.locked(func() {
		defaults = e.defaults
		only, listed := e.findLocked(scope.Session), map[*conversation]bool{}
		for _, s := range e.sessions {
			if len(s.links) == 0 || scope.Session != "" && (only == nil || s.conversation != only.conversation) {
				continue
			}
			links = append(links, s.newestLinkLocked())
			if listed[s.conversation] {
				continue
			}
			listed[s.conversation] = true
			for _, r := range s.conversation.refusals {
				status.Refusals = append(status.Refusals, r.Refusal)
			}
		}
	})
	slices.SortStableFunc(status.Refusals, func(a, b protocol.Refusal) int { return a.At.Compare(b.At) })

	settings := e.loader.For(cwd)
	access := accessWithoutSession(ruleSet{settings: settings, profile: profileOf(settings)})
	status.State = e.state(settings, access, defaults, false)
	if settings.Contain.Enabled {
		status.Contain = protocol.ContainOn
	}
	status.UndoBytes = saves.TotalSize(e.paths)
	for _, link := range links {
		status.Sessions = append(status.Sessions, link.State())
	}
	return status
}

// Reload reads every config file again.
func (e *Engine) Reload() {
	e.loader.Forget()
	e.stateChanged()
}

// State reports on the link's session.
func (l *Link) State() protocol.Session {
	e, s, rules := l.engine, l.session, l.currentRules()
	settings, project := rules.settings, l.project(rules)
	report := protocol.Session{
		ID: l.ID(), Cwd: l.cwd, Project: project.Root(), Records: string(settings.Gate.Records),
		DeadlineMs:   int((jev.Budget(settings.Providers) + longSaveWait).Milliseconds()),
		WantsResults: true, Masks: settings.Gate.Mask && !l.hook,
	}
	var pulled levers
	var tripped bool
	e.locked(func() {
		c := s.conversation
		report.Agent = s.agent
		report.Name = s.name
		report.Label = s.label
		report.Task = text.Line(c.shortTask)
		if s.parent != nil {
			report.Parent = s.parent.id
		}
		if own := c.rules; own != nil {
			report.Rules = map[string][]string{
				protocol.ListAllow: own.Allow,
				protocol.ListAsk:   own.Ask,
				protocol.ListDeny:  own.Deny,
			}
		}
		s.describeActivityLocked(&report)
		report.Guard = rules.profile.guardReportLocked(s, settings)
		pulled, tripped = c.levers, c.turn.breaker.tripped
	})
	report.State = e.state(settings, l.access(rules), pulled, tripped)
	report.Problems = append(report.Problems, e.saves.Problems(project)...)
	if masks := s.conversation.masks.current(); masks != nil && report.Masks {
		report.Problems = append(report.Problems, masks.Problems()...)
	}
	if l.contains(settings) {
		l.describeSandbox(&report, rules)
	}
	report.Banner, report.Footer = banners[report.Mode], footer(report, settings)
	return report
}

func (l *Link) describeSandbox(report *protocol.Session, rules ruleSet) {
	failure, failed := errors.AsType[*contain.UnavailableError](l.openSandbox(rules).Failure())
	if !failed {
		report.Contain, report.Briefing = protocol.ContainOn, contain.Briefing(rules.settings)
		return
	}
	report.Contain = protocol.ContainFailed
	report.Problems = append(report.Problems, problem(
		protocol.ProblemSandbox,
		"",
		"contained mode is not working: "+failure.Reason+"; unknown code goes to the model, and `jevpermit-tui doctor` has "+
			"the fix",
	))
}

var banners = map[string]string{
	protocol.ModePaused:   "jev-permit PAUSED",
	protocol.ModeDegraded: "jev-permit DEGRADED",
	protocol.ModeShadow:   "jev-permit SHADOW",
	protocol.ModeTripped:  "jev-permit breaker tripped",
}

// footer is the text for pi's status line.
func footer(report protocol.Session, settings *config.Snapshot) string {
	containment := map[string]string{protocol.ContainOn: "contained", protocol.ContainFailed: "NOT contained"}[report.Contain]
	switch {
	case report.Guard != nil && settings.Guard.ShowStatus:
		return text.Dotted(guardFooter(report), containment)
	case containment != "":
		return "jev-permit: " + containment
	}
	return ""
}

func (e *Engine) state(settings *config.Snapshot, access jev.Access, pulled levers, tripped bool) protocol.State {
	standing := e.model.Standing(access)
	state := protocol.State{
		Mode: protocol.ModeEnforcing, Hold: pulled.holds(settings), Profile: string(settings.Profile),
		Provider: standing.Provider, Model: standing.Model, HasKey: standing.HasKey,
		Problems: slices.Concat(e.ownProblems(), configProblems(settings), modelProblems(standing)),
	}
	// Each of these outranks those above it.
	if tripped {
		state.Mode = protocol.ModeTripped
	}
	if w := pulled.windows[shadow]; w.open() {
		state.Mode, state.ShadowUntil = protocol.ModeShadow, w.until
	}
	if standing.Degraded {
		state.Mode, state.ProbeAt = protocol.ModeDegraded, standing.ProbeAt
	}
	if w := pulled.windows[pause]; w.open() {
		state.Mode, state.PausedUntil = protocol.ModePaused, w.until
	}
	return state
}

func problem(kind, file, message string) protocol.Problem {
	return protocol.Problem{Kind: kind, File: file, Text: text.Line(redact.Text(message))}
}

// ownProblems are those of the engine's files and channels.
func (e *Engine) ownProblems() []protocol.Problem {
	var problems []protocol.Problem
	if fault := e.log.lastFault(); fault != nil {
		problems = append(problems, logProblem(fault))
	}
	var unsaved, unrestored error
	e.locked(func() { unsaved, unrestored = e.resumeFault, e.restoreFault })
	if unsaved != nil {
		problems = append(problems, problem(protocol.ProblemState, "",
			"a restart would forget your messages and the open refusals: "+unsaved.Error()))
	}
	if unrestored != nil {
		problems = append(problems, problem(protocol.ProblemState, "",
			"something from before the restart is missing, so tell the agent again what it must not do: "+unrestored.Error()))
	}
	return append(problems, e.notifier.Problems()...)
}

func logProblem(fault error) protocol.Problem {
	return problem(protocol.ProblemLog, "", "decisions are not being logged: "+fault.Error())
}

func configProblems(settings *config.Snapshot) []protocol.Problem {
	var problems []protocol.Problem
	add := func(kind, file, message string) { problems = append(problems, problem(kind, file, message)) }
	if broken := settings.Broken; broken != nil {
		add(protocol.ProblemConfig, broken.File, broken.String()+"; until it is mended, only read-only calls pass")
	}
	for _, warning := range settings.Warnings {
		if settings.Broken == nil || warning != *settings.Broken {
			add(protocol.ProblemConfig, warning.File, warning.String())
		}
	}
	for _, file := range settings.Project {
		const effect = ", so only its deny rules, ask rules and protected paths apply; `jevpermit-tui trust` approves it"
		if file.Changed {
			add(protocol.ProblemUnapproved, file.Path, file.Path+" has changed since it was approved"+effect)
		} else if !file.Approved {
			add(protocol.ProblemUnapproved, file.Path, file.Path+" is not approved"+effect)
		}
	}
	return problems
}

func modelProblems(standing jev.Standing) []protocol.Problem {
	var problems []protocol.Problem
	if !standing.HasKey && !standing.NoModel {
		problems = append(problems, problem(protocol.ProblemNoKey, "", "there is no key for "+standing.Provider+
			", so calls that need the model are blocked; run `jevpermit-tui login`, or choose a way to work without one "+
			"in the dashboard"))
	}
	if last := standing.Last; last != nil {
		problems = append(problems, problem(protocol.ProblemModel, "", joinPresent(". ", last.Problem, last.Fix)))
	}
	return problems
}
