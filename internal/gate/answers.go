package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// The scopes beyond once in which a refusal can be answered.
var (
	allowingScopes = []string{protocol.ScopeSession, protocol.ScopeProject, protocol.ScopeAlways}
	refusingScopes = []string{protocol.ScopeNever}
)

// rememberAnswer adds a refusal's rules where target.Scope says, and tells what it added. An answer for once adds
// nothing. check runs under the engine's lock, and may turn the answer down.
func (e *Engine) rememberAnswer(
	scope Scope,
	target protocol.Target,
	scopes []string,
	check func(*refusal) error,
) (string, error) {
	if target.Scope == "" || target.Scope == protocol.ScopeOnce {
		return "", nil
	}
	if !slices.Contains(scopes, target.Scope) {
		return "", fmt.Errorf("%q is no scope for this answer; use once, %s", target.Scope, strings.Join(scopes, ", "))
	}
	var answered protocol.Refusal
	var c *conversation
	var err error
	e.locked(func() {
		var r *refusal
		r, err = e.findRefusalLocked(scope, target.ID)
		if err == nil {
			answered, c, err = r.Refusal, r.session.conversation, check(r)
		}
	})
	switch {
	case err != nil:
		return "", err
	case len(answered.Rules) == 0:
		return "", errors.New("no rule can stand for this call, so it can be answered only once")
	}
	lists := []string{config.ListAllow}
	if target.Scope == protocol.ScopeNever {
		lists = []string{config.ListDeny}
	} else if answered.Layer == string(verdict.Ask) {
		lists = append(lists, config.ListAskExceptions)
	}
	where, err := e.addRules(c, answered, target.Scope, lists)
	return fmt.Sprintf("The %s rules of %s now have %s", lists[0], where, strings.Join(answered.Rules, ", ")), err
}

// addRules adds a refusal's rules to lists of the session, the project or the global config, and says which.
func (e *Engine) addRules(
	c *conversation,
	answered protocol.Refusal,
	scope string,
	lists []string,
) (where string, err error) {
	if scope == protocol.ScopeSession {
		e.update(func() {
			e.editRulesLocked(c, func(rules *config.SessionRules) {
				for _, name := range lists {
					*rules.List(name) = added(*rules.List(name), answered.Rules...)
				}
			})
		})
		return "this session", nil
	}
	project, where := answered.Project, "this project"
	if scope == protocol.ScopeAlways {
		project, where = "", "all projects"
	} else if project == "" {
		return "", errors.New("this session has no project; answer for the session, or always")
	}
	for _, list := range lists {
		for _, rule := range answered.Rules {
			if err := config.AddRule(e.paths, project, list, rule); err != nil {
				return "", err
			}
		}
	}
	return where, nil
}

// added returns a new list, which also has the items.
func added[T comparable](list []T, items ...T) []T {
	list = slices.Clone(list)
	for _, item := range items {
		if !slices.Contains(list, item) {
			list = append(list, item)
		}
	}
	return list
}

// RuleAdd adds a pattern to the own rules of the scope's sessions.
func (e *Engine) RuleAdd(scope Scope, edit protocol.RuleEdit) (string, error) {
	pattern := strings.TrimSpace(edit.Pattern)
	err := e.editList(protocol.RuleAdd, scope, edit, func(list []string) []string { return added(list, pattern) })
	return fmt.Sprintf("The %s rules of %s now have %s.", edit.List, scope, text.Line(pattern)), err
}

// RuleRemove takes a pattern out of the own rules of the scope's sessions.
func (e *Engine) RuleRemove(scope Scope, edit protocol.RuleEdit) (string, error) {
	pattern, found := strings.TrimSpace(edit.Pattern), false
	err := e.editList(protocol.RuleRemove, scope, edit, func(list []string) []string {
		found = found || slices.Contains(list, pattern)
		return slices.DeleteFunc(slices.Clone(list), func(rule string) bool { return rule == pattern })
	})
	if err == nil && !found {
		err = fmt.Errorf("the %s rules of %s do not have %q", edit.List, scope, pattern)
	}
	return fmt.Sprintf("Removed %s from the %s rules of %s.", text.Line(pattern), edit.List, scope), err
}

func (e *Engine) editList(lever string, scope Scope, edit protocol.RuleEdit, change func([]string) []string) error {
	switch {
	case !slices.Contains([]string{protocol.ListAllow, protocol.ListAsk, protocol.ListDeny}, edit.List):
		return fmt.Errorf("%q is no list of rules; use allow, ask or deny", edit.List)
	case strings.TrimSpace(edit.Pattern) == "":
		return errors.New("the rule needs a pattern, as in `git push *`")
	}
	logged := redact.Command(edit.Pattern)
	return e.updateScope(scope, func(selected selection) error {
		if len(selected.sessions) == 0 {
			return errors.New("no session is running, so there is none to keep this rule")
		}
		for _, s := range selected.sessions {
			e.editRulesLocked(s.conversation, func(rules *config.SessionRules) {
				*rules.List(edit.List) = change(*rules.List(edit.List))
			})
		}
		record := store.Record{Action: lever, Summary: edit.List, Rule: logged, Scope: protocol.ScopeSession}
		e.logLeverLocked(record, selected.only, scope.actor())
		return nil
	})
}
