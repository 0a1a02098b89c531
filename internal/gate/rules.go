package gate

import (
	"sync"

	"jevpermit/config"
	"jevpermit/internal/disk"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/protocol"
)

// A ruleSet is all that decides a session's calls at one moment. It is never modified.
type ruleSet struct {
	settings *config.Snapshot // the files' settings, with the session's own over them
	policy   *policy.Policy
	profile  profile
}

// ruleSources is what a ruleSet is made from. Each part is replaced when it changes, so the pointers tell.
type ruleSources struct {
	files      *config.Snapshot
	own        *config.SessionRules
	containing *protocol.Containing
}

// A policyCache keeps a ruleSet until its sources change.
type policyCache struct {
	mu      sync.Mutex
	sources ruleSources
	rules   ruleSet
}

// currentRules reads the config again if it has changed, so it must not be called under the engine's lock.
func (l *Link) currentRules() ruleSet { return l.rulesOf(l.root, &l.session.policies) }

func (l *Link) rulesOf(folder string, cache *policyCache) ruleSet {
	e, c := l.engine, l.session.conversation
	sources := ruleSources{files: e.loader.For(folder)}
	e.locked(func() { sources.own, sources.containing = c.rules, c.containing })

	cache.mu.Lock()
	defer cache.mu.Unlock()
	if cache.sources != sources {
		cache.sources, cache.rules = sources, e.newRuleSet(sources.merge())
		e.log.writer.Configure(e.loader.For("").Log)
		e.stateChanged()
	}
	return cache.rules
}

func (e *Engine) newRuleSet(settings *config.Snapshot) ruleSet {
	return ruleSet{settings: settings, policy: policy.New(settings, e.paths, disk.OS{}), profile: profileOf(settings)}
}

func (s ruleSources) merge() *config.Snapshot {
	if s.own == nil && s.containing == nil {
		return s.files
	}
	var own config.SessionRules
	if s.own != nil {
		own = *s.own
	}
	settings := *s.files.WithSession(own)
	if s.containing != nil {
		settings.Contain.Enabled = s.containing.On
		settings.Contain.HideHome = settings.Contain.HideHome || s.containing.HideHome
	}
	return &settings
}

// editRulesLocked gives the conversation a changed copy of its own rules. Since the copy shares its lists with the
// old one, edit must make new lists, as added does.
func (e *Engine) editRulesLocked(c *conversation, edit func(*config.SessionRules)) {
	var rules config.SessionRules
	if c.rules != nil {
		rules = *c.rules
	}
	edit(&rules)
	c.rules = &rules
	e.saveLaterLocked(c)
}
