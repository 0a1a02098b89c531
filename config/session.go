package config

import "slices"

// SessionRules are the rules that the user added by answering, for one session or for a project.
type SessionRules struct {
	Allow         []string
	Ask           []string
	Deny          []string
	AskExceptions []string
	// Contain's lists are added to the config's. Enabled and HideHome can only switch those on.
	Contain Contain
}

// WithSession returns the config with a session's own rules added. It makes a new Snapshot each time.
func (s *Snapshot) WithSession(rules SessionRules) *Snapshot {
	merged := *s
	merged.addRules(rules)
	return &merged
}

// addRules gives each list a new array, so that it never writes to one that another Snapshot shares.
func (s *Snapshot) addRules(rules SessionRules) {
	add(&s.Gate.Allow, rules.Allow)
	add(&s.Gate.Ask, rules.Ask)
	add(&s.Gate.Deny, rules.Deny)
	add(&s.Gate.AskExceptions, rules.AskExceptions)

	s.Contain.Enabled = s.Contain.Enabled || rules.Contain.Enabled
	s.Contain.HideHome = s.Contain.HideHome || rules.Contain.HideHome
	add(&s.Contain.Hosts, rules.Contain.Hosts)
	add(&s.Contain.Write, rules.Contain.Write)
	add(&s.Contain.Read, rules.Contain.Read)
	add(&s.Contain.Secrets, rules.Contain.Secrets)
	add(&s.Contain.Ports, rules.Contain.Ports)
}

// add appends the items that a list does not have yet, in a new array.
func add[T comparable](to *[]T, items []T) {
	seen := make(map[T]bool, len(*to)+len(items))
	*to = slices.DeleteFunc(slices.Concat(*to, items), func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}

// List returns one of the lists that AddRule names. It is nil for any other name.
func (r *SessionRules) List(name string) *[]string {
	return map[string]*[]string{ListAllow: &r.Allow, ListAsk: &r.Ask, ListDeny: &r.Deny,
		ListAskExceptions: &r.AskExceptions}[name]
}
