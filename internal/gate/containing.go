package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	"jevpermit/config"
	"jevpermit/internal/gate/contain"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// maxDenials bounds the sandbox's denials that a session keeps for the user to answer.
const maxDenials = 200

// A sandboxHolder keeps the one sandbox that a session shares with its subagents.
type sandboxHolder struct {
	mu      sync.Mutex
	session *contain.Session
}

// current is nil until a client that can use a sandbox has opened the session.
func (h *sandboxHolder) current() *contain.Session {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.session
}

func (h *sandboxHolder) close() {
	h.mu.Lock()
	session := h.session
	h.session = nil
	h.mu.Unlock()
	if session != nil {
		session.Close()
	}
}

// openSandbox returns the session's sandbox, which is not started until a call needs it.
func (l *Link) openSandbox(rules ruleSet) *contain.Session {
	h := l.session.conversation.sandbox
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.session == nil {
		h.session = contain.NewSession(l.engine.paths, contain.Options{
			Cwd: l.root, Env: l.env, Policy: rules.policy, OnChange: l.engine.stateChanged,
		})
	}
	return h.session
}

func (l *Link) contains(settings *config.Snapshot) bool {
	return settings.Contain.Enabled && l.Offers(protocol.OfferContain)
}

// findSandbox readies the sandbox for a command, in contained mode.
func (j *judgment) findSandbox(ctx context.Context) {
	j.wantsSandbox = j.link.contains(j.settings)
	if !j.wantsSandbox || j.paused || policy.SurfaceOf(j.call.Tool, j.settings.Gate) != policy.SurfaceCommand {
		return
	}
	sandbox := j.link.openSandbox(j.ruleSet)
	if err := sandbox.Ready(ctx); err == nil {
		j.sandbox = sandbox
	}
}

// leavesSandbox reports whether a command would run outside, although contained mode is on.
func (j *judgment) leavesSandbox() bool {
	return j.wantsSandbox && j.local.Surface == policy.SurfaceCommand && !j.local.Inside
}

// widensSandbox reports whether a command would reach further than contained code can.
func (j *judgment) widensSandbox() bool {
	return j.leavesSandbox() || len(j.local.Asked.Hosts)+len(j.local.Asked.Paths) > 0
}

// checkPlanted leaves an outside call to the user if contained code has left something for such a call to run.
func (j *judgment) checkPlanted(d decision) decision {
	sandbox := j.session.conversation.sandbox.current()
	runsOutside := j.local.Surface == policy.SurfaceCommand && !j.local.Inside
	if sandbox == nil || !runsOutside || d.layer == verdict.Paused || d.layer == verdict.Grant {
		return d
	}
	planted, err := sandbox.Planted(j.policy)
	switch {
	case err != nil:
		return leaveToUser(
			"it runs outside the sandbox, and the gate could not check what contained code has left: " + err.Error(),
		)
	case planted != "":
		d = leaveToUser("it runs outside the sandbox, and " + planted)
		d.advice = "Remove that from inside the sandbox, then make the call again."
	}
	return d
}

// route prepares the command that runs an allowed call inside the sandbox. If it cannot, the call does not run at all.
func (j *judgment) route(d decision) decision {
	if j.sandbox == nil || !j.local.Inside {
		return d
	}
	var err error
	j.command, err = j.sandbox.Prepare(contain.Call{
		ID: j.id, Command: j.local.Command, Hosts: j.local.Asked.Hosts, Paths: j.local.Asked.Paths,
		Settings: j.settings, Policy: j.policy,
	})
	if err != nil {
		return decision{layer: verdict.Unavailable, reason: "the sandbox could not take it: " + err.Error()}
	}
	return d
}

// Contain turns contained mode on or off for running sessions, whatever their config says.
func (e *Engine) Contain(scope Scope, to protocol.Containing) (string, error) {
	err := e.updateScope(scope, func(selected selection) error {
		if len(selected.sessions) == 0 {
			return errors.New("no session is running; `jevpermit-tui contain on` sets it for later ones")
		}
		for _, s := range selected.sessions {
			s.conversation.containing = &to
			e.saveLaterLocked(s.conversation)
		}
		e.logLeverLocked(store.Record{Action: protocol.Contain, Summary: onOrOff(to.On)}, selected.only, scope.actor())
		return nil
	})
	return fmt.Sprintf("Contained mode is %s for %s.", onOrOff(to.On), scope), err
}

// A deniedCall is one thing that the sandbox refused a call.
type deniedCall struct {
	id string
	verdict.Denial
}

func (b *branch) rememberDenialsLocked(id string, denials []verdict.Denial) {
	for _, denial := range denials {
		b.denials = keepLast(append(b.denials, deniedCall{id, denial}), maxDenials)
	}
}

// AllowDenial lets contained commands use what the sandbox refused one of them, in its session or its project.
func (e *Engine) AllowDenial(scope Scope, given protocol.DenialAnswer) (string, error) {
	if given.Scope != protocol.ScopeSession && given.Scope != protocol.ScopeProject {
		return "", fmt.Errorf("%q is no scope for this answer; use session or project", given.Scope)
	}
	link, denial, err := e.findDenial(scope, given)
	if err != nil {
		return "", err
	}
	list := map[string]string{
		verdict.DeniedHost: config.SandboxHosts, verdict.DeniedPort: config.SandboxPorts,
		verdict.DeniedPath: config.SandboxWrite, verdict.DeniedHidden: config.SandboxSecrets,
	}[denial.Kind]
	if given.Scope == protocol.ScopeProject {
		if err := config.AllowInSandbox(e.paths, link.project(link.currentRules()).Root(), list, denial.Target); err != nil {
			return "", err
		}
	}
	shown := redact.Text(denial.Target)
	e.update(func() {
		if given.Scope == protocol.ScopeSession {
			e.editRulesLocked(link.session.conversation, func(rules *config.SessionRules) {
				addToSandbox(&rules.Contain, denial)
			})
		}
		link.session.tellAgentLocked(protocol.Notice{Text: fmt.Sprintf(
			"jev-permit: the user has let the sandbox use %s. If you still need the call that it refused, make it again.",
			shown,
		)})
		record := store.Record{Action: protocol.AllowDenial, ID: given.ID, Rule: shown, Scope: given.Scope}
		e.logLeverLocked(record, link.session, scope.actor())
	})
	return fmt.Sprintf("The sandbox allows %s for this %s.", text.Line(shown), given.Scope), nil
}

func (e *Engine) findDenial(scope Scope, given protocol.DenialAnswer) (*Link, verdict.Denial, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	selected, err := e.selectLocked(scope)
	if err != nil {
		return nil, verdict.Denial{}, err
	}
	for _, s := range selected.sessions {
		i := slices.IndexFunc(s.conversation.denials, func(d deniedCall) bool {
			return d.id == given.ID && d.Kind == given.Kind && d.Target == given.Target && d.Allowable
		})
		if link := s.newestLinkLocked(); i >= 0 && link != nil {
			return link, s.conversation.denials[i].Denial, nil
		}
	}
	return nil, verdict.Denial{}, errors.New("no running session has such a denial that can be allowed; " +
		"the config's contain section sets what the sandbox may use")
}

func addToSandbox(allowed *config.Contain, denial verdict.Denial) {
	switch denial.Kind {
	case verdict.DeniedHost:
		allowed.Hosts = added(allowed.Hosts, denial.Target)
	case verdict.DeniedPath:
		allowed.Write = added(allowed.Write, denial.Target)
	case verdict.DeniedHidden:
		allowed.Secrets = added(allowed.Secrets, denial.Target)
	case verdict.DeniedPort:
		if port, err := strconv.Atoi(denial.Target); err == nil {
			allowed.Ports = added(allowed.Ports, port)
		}
	}
}
