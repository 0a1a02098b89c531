package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/config/questions"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
)

// GuardOff is a pause for as long as a pause can last.
func (e *Engine) GuardOff(scope Scope, _ protocol.Window) (string, error) {
	return e.Pause(scope, protocol.Window{Seconds: new(maxWindow.Seconds())})
}

// GuardOn ends the pause, and puts back the rules that were allowed.
func (e *Engine) GuardOn(scope Scope, w protocol.Window) (string, error) {
	if _, err := e.Resume(scope, w); err != nil {
		return "", err
	}
	err := e.updateScope(scope, func(selected selection) error {
		for _, s := range selected.sessions {
			s.conversation.guardAllowed, s.conversation.requests = nil, nil
		}
		e.logLeverLocked(store.Record{Action: protocol.GuardOn}, selected.only, scope.actor())
		return nil
	})
	guarded, sessions, _ := e.guardedSessions(scope)
	if len(guarded) == 0 && (sessions > 0 || e.loader.For("").Profile != config.ProfileGuard) {
		return `No pause runs, but the profile is permit, which reviews no code; set "profile": "guard" in the config.`, err
	}
	return fmt.Sprintf("The guard is armed for %s, with every rule.", scope), err
}

// GuardAllow leaves a rule out of the session's questions from now on.
func (e *Engine) GuardAllow(scope Scope, r protocol.Rule) (string, error) {
	return e.onRule(scope, r.Rule, func(s *session, rule questions.Rule) string {
		blocked := slices.ContainsFunc(s.conversation.refusals,
			func(r *refusal) bool { return slices.Contains(r.Flagged, rule.ID) })
		requested := s.conversation.dropRequestLocked(rule.ID)
		wasInForce := e.allowRuleLocked(s, rule.ID, scope.actor())
		if wasInForce && (blocked || requested) {
			s.notifyLocked(protocol.GrantNotice, protocol.Notice{Text: fmt.Sprintf(
				"jev-permit: the user has allowed the guard rule %s for this session. Retry the call that it blocked.", rule.ID)})
		}
		return fmt.Sprintf("Allowed %s for the rest of the session.", rule.ID)
	})
}

// GuardDeny turns down the agent's request for a rule.
func (e *Engine) GuardDeny(scope Scope, r protocol.Rule) (string, error) {
	return e.onRule(scope, r.Rule, func(s *session, rule questions.Rule) string {
		s.conversation.dropRequestLocked(rule.ID)
		e.logLeverLocked(store.Record{Action: protocol.GuardDeny, Rule: rule.ID}, s, scope.actor())
		return fmt.Sprintf("The rule %s stays in force.", rule.ID)
	})
}

// Request files the agent's wish to have a rule allowed. With agentAllow: self it is met, unless it guards credentials.
func (l *Link) Request(r protocol.Rule) (string, error) {
	e := l.engine
	selfAllow := l.currentRules().settings.Guard.SelfAllow
	reason := text.Clip(redact.Text(r.Reason), summaryLength)
	return e.onRule(Scope{Session: l.ID()}, r.Rule, func(s *session, rule questions.Rule) string {
		if slices.Contains(s.conversation.guardAllowed, rule.ID) || selfAllow && !rule.Credential {
			e.allowRuleLocked(s, rule.ID, actor{by: byAgent})
			return fmt.Sprintf("The rule %s is allowed for the rest of the session. Retry the call.", rule.ID)
		}
		request := protocol.Request{Rule: rule.ID, Definition: text.Line(rule.Definition), Reason: text.Line(reason), At: now()}
		s.conversation.dropRequestLocked(rule.ID)
		s.conversation.requests = append(s.conversation.requests, request)
		s.notifyLocked(protocol.RequestNotice, request)
		e.logLeverLocked(store.Record{Action: protocol.GuardRequest, Rule: rule.ID, Reason: reason}, s, actor{by: byAgent})
		return fmt.Sprintf("The user has been asked to allow %s, which they can do with `%s` or in the dashboard. "+
			"Do not retry until you are told that they have.", rule.ID, l.typed("guard allow "+rule.ID))
	})
}

// allowRuleLocked reports whether the rule was in force until now.
func (e *Engine) allowRuleLocked(s *session, id string, who actor) bool {
	if slices.Contains(s.conversation.guardAllowed, id) {
		return false
	}
	s.conversation.guardAllowed = append(s.conversation.guardAllowed, id)
	e.logLeverLocked(store.Record{Action: protocol.GuardAllow, Rule: id}, s, who)
	return true
}

func (b *branch) dropRequestLocked(id string) bool {
	before := len(b.requests)
	b.requests = slices.DeleteFunc(b.requests, func(r protocol.Request) bool { return r.Rule == id })
	return len(b.requests) < before
}

// guardedSessions finds the config of each session of the scope that uses the guard profile, and counts all its sessions.
func (e *Engine) guardedSessions(scope Scope) (guarded map[*session]*config.Snapshot, sessions int, err error) {
	folders := map[*session]string{}
	e.locked(func() {
		var selected selection
		selected, err = e.selectLocked(scope)
		for _, s := range selected.sessions {
			folders[s] = s.cwd
		}
	})
	guarded = map[*session]*config.Snapshot{}
	for s, folder := range folders {
		if settings := e.loader.For(folder); settings.Profile == config.ProfileGuard {
			guarded[s] = settings
		}
	}
	return guarded, len(folders), err
}

// onRule acts, under the engine's lock, on each session of the scope whose battery has the rule. It fails if there is none.
func (e *Engine) onRule(scope Scope, id string, act func(*session, questions.Rule) string) (string, error) {
	guarded, _, err := e.guardedSessions(scope)
	if err != nil {
		return "", err
	}
	message := ""
	err = errors.New(`no session here uses the guard profile; set "profile": "guard" in the config`)
	e.update(func() {
		for s, settings := range guarded {
			if rule, ok := settings.Guard.Battery.Rule(id); ok {
				message = act(s, rule)
			} else {
				err = fmt.Errorf("the guard has no rule %q; its rules are %s", id, strings.Join(ruleIDs(settings), ", "))
			}
		}
	})
	if message == "" {
		return "", err
	}
	return text.Line(message), nil
}

func ruleIDs(settings *config.Snapshot) []string {
	var ids []string
	for _, rule := range settings.Guard.Battery.Rules {
		ids = append(ids, rule.ID)
	}
	return ids
}
