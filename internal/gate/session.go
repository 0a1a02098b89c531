package gate

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"jevpermit/internal/gate/battery"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/gate/resume"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
)

// labelLength is the most characters of a session's name that its label shows.
const labelLength = 40

// A session is one run of an agent, or of a subagent. Engine.mu guards all but its id, parent, conversation and caches.
type session struct {
	id           string
	parent       *session // of a subagent
	conversation *conversation
	policies     policyCache
	// folderPolicies is for calls that run in another folder than the one whose config counts.
	folderPolicies policyCache

	agent    string
	name     string // redacted
	label    string
	cwd      string
	links    []*Link   // oldest first
	leftAt   time.Time // when the last link closed
	tally    tally
	activity activity
	notes    []string // news for an agent that takes no notices, to go with its next result

	stoppedByOutage bool // a call was blocked because the model failed, and the agent has not heard that it is back
}

// A tally is what is counted of a session's calls.
type tally struct {
	counts    battery.Counts
	uncovered map[string]bool // tools already shown
	guard     checkpoints
	recent    []recentCall
}

func newTally() tally { return tally{uncovered: map[string]bool{}} }

func (s *session) root() *session { return s.conversation.owner }

// Open links client to a session, new or known. If parent is not nil the session is its subagent.
func (e *Engine) Open(open protocol.Open, client Client, parent *Link) (*Link, error) {
	if err := checkOpen(open); err != nil {
		return nil, err
	}
	var root *session
	var words []string
	var earlier *resume.Session
	if parent != nil {
		root = parent.session.root()
	} else {
		words, earlier = redactWords(open.Words...), e.loadEarlier(open.ID)
	}
	name, cwd := redact.Text(open.Name), filepath.Clean(open.Cwd)
	link := &Link{engine: e, cwd: cwd, env: open.Env, offers: open.Offers, hook: open.Hook, client: client}
	e.update(func() {
		s, isNew := e.findOrAddLocked(open.ID, root)
		if isNew && earlier != nil && s.id == open.ID {
			e.restoreLocked(s, earlier)
		}
		// A hook's folder moves with the agent's shell. The project and its config are those of the first.
		if !open.Hook || s.cwd == "" {
			s.cwd = cwd
		}
		if s.label == "" || name != s.name {
			s.name = name
			s.label = e.uniqueLabelLocked(s)
		}
		if len(words) > 0 {
			s.conversation.words = nil
			s.conversation.hearLocked(words...)
		}
		s.agent, s.links = open.Agent, append(s.links, link)
		link.session, link.root = s, s.root().cwd
	})
	link.prepare()
	return link, nil
}

func checkOpen(open protocol.Open) error {
	switch {
	case open.ID == "":
		return errors.New("the session needs an id")
	case !filepath.IsAbs(open.Cwd):
		return fmt.Errorf("the session's cwd must be an absolute path, not %q", open.Cwd)
	case open.Protocol > protocol.Version:
		return fmt.Errorf("the running engine speaks protocol %d and the client %d; "+
			"close the dashboard or `jevpermit-tui serve`, and start the newer one", protocol.Version, open.Protocol)
	}
	return nil
}

// findOrAddLocked never hands a subagent another's session, nor the user a subagent's, whatever id they give.
func (e *Engine) findOrAddLocked(id string, root *session) (s *session, isNew bool) {
	for known := e.findLocked(id); known != nil; known = e.findLocked(id) {
		if known.parent == root {
			return known, false
		}
		id += "+"
	}
	s = &session{id: id, parent: root, tally: newTally(), activity: activity{since: now()}}
	if root != nil {
		s.conversation = root.conversation
	} else {
		s.conversation = &conversation{
			owner: s, files: newFileHistory(), sandbox: &sandboxHolder{}, masks: &maskHolder{},
			branch: newBranch(e.defaults),
		}
	}
	e.sessions = append(e.sessions, s)
	return s, true
}

func (e *Engine) findLocked(id string) *session {
	i := slices.IndexFunc(e.sessions, func(s *session) bool { return s.id == id })
	if i < 0 {
		return nil
	}
	return e.sessions[i]
}

// uniqueLabelLocked names a session after itself or its folder, with a number if a neighbour has that name.
func (e *Engine) uniqueLabelLocked(s *session) string {
	name := text.Line(text.Clip(cmp.Or(s.name, filepath.Base(s.cwd)), labelLength))
	if s.parent != nil && s.name == "" {
		name = s.parent.label + " sub"
	}
	taken := func(label string) bool {
		return slices.ContainsFunc(e.sessions, func(other *session) bool {
			return other != s && other.label == label && len(other.links) > 0
		})
	}
	label := name
	for n := 2; taken(label); n++ {
		label = fmt.Sprint(name, " ", n)
	}
	return label
}

// removeLocked takes a session out of the engine's memory. What a restart would keep of it stays on the disk, so
// that an agent which comes back later is still bound by what its user said.
func (e *Engine) removeLocked(s *session) {
	c := s.conversation
	e.endCallsLocked(s, func(*runningCall) bool { return true })
	if s.parent == nil {
		c.ended = true
		e.newBranchLocked(s)
	}
	e.sessions = slices.DeleteFunc(e.sessions, func(other *session) bool { return other == s })
	if !slices.ContainsFunc(e.sessions, func(other *session) bool { return other.conversation == c }) {
		e.releaseLaterLocked(c)
	}
}

// Connected reports whether any session has a link.
func (e *Engine) Connected() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return slices.ContainsFunc(e.sessions, func(s *session) bool { return len(s.links) > 0 })
}
