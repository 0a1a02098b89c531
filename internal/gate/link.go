package gate

import (
	"context"
	"slices"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

// A Client is the far end of a link. It is used only for what it offered.
type Client interface {
	// Notify must not block.
	Notify(method string, params any)
	Classify(context.Context, protocol.Classification) (protocol.Classified, error)
}

// A Link is one connection's hold on a session. The session counts as connected while it has one.
// Its fields never change once it is open.
type Link struct {
	engine  *Engine
	session *session
	cwd     string
	root    string // the folder whose config and project count: a subagent has its parent's
	env     map[string]string
	offers  []string
	hook    bool // the agent reaches the gate through hooks, so it has no /jev-permit
	client  Client
}

// ID is the session's id.
func (l *Link) ID() string { return l.session.id }

// Subagent reports whether an agent started the session.
func (l *Link) Subagent() bool { return l.session.parent != nil }

// Offers reports whether the client made that offer.
func (l *Link) Offers(offer string) bool { return slices.Contains(l.offers, offer) }

// prepare notes what must be seen before the agent can change it: the project's files, the credentials that git
// tracks, and the values in committed templates.
func (l *Link) prepare() {
	rules := l.currentRules()
	l.engine.saves.Open(l.project(rules))
	if !l.hook {
		l.masks(rules)
	}
	if l.Offers(protocol.OfferContain) {
		l.openSandbox(rules)
	}
}

// Prompt takes a message that the user typed, and starts a turn. A subagent's task is dropped: an agent wrote it.
func (l *Link) Prompt(prompt protocol.Prompt) {
	if l.Subagent() {
		return
	}
	words, agentSaid := redactWords(prompt.Text), redactAgentSaid(prompt.AgentSaid)
	e, s, c := l.engine, l.session, l.session.conversation
	e.update(func() {
		if agentSaid != "" {
			c.agentSaid = agentSaid
		}
		c.hearLocked(words...)
		c.turn = c.turn.next(c.agentSaid)
		c.agentSaid = ""
		e.endCallsLocked(s, func(call *runningCall) bool { return !call.awaited })
		s.activity.startLocked()
		s.stoppedByOutage = false
		e.logTurnLocked(s, store.TurnStarted)
		e.saveLaterLocked(c)
	})
}

// Reset ends what was the session's own, and starts again from words.
func (l *Link) Reset(words []string) {
	if l.Subagent() {
		return
	}
	words = redactWords(words...)
	l.engine.update(func() {
		l.engine.newBranchLocked(l.session)
		l.session.conversation.hearLocked(words...)
	})
}

// Close lets go of the session, which lingers for a reconnect.
func (l *Link) Close() { l.engine.update(l.unlinkLocked) }

// End lets go of the session, and ends it unless it has another link.
func (l *Link) End() {
	e, s := l.engine, l.session
	e.update(func() {
		l.unlinkLocked()
		if len(s.links) > 0 {
			return
		}
		e.removeLocked(s)
		if s.parent == nil {
			e.eraseLaterLocked(s.id)
		}
	})
}

func (l *Link) unlinkLocked() {
	s := l.session
	s.links = slices.DeleteFunc(s.links, func(other *Link) bool { return other == l })
	s.leftAt = now()
}

// newestLinkLocked is nil for a session that only lingers.
func (s *session) newestLinkLocked() *Link {
	if len(s.links) == 0 {
		return nil
	}
	return s.links[len(s.links)-1]
}

// notifyLocked sends a notice to the session's newest link that takes them, and reports whether there was one.
func (s *session) notifyLocked(method string, params any) bool {
	for _, link := range slices.Backward(s.links) {
		if link.Offers(protocol.OfferNotices) {
			link.client.Notify(method, params)
			return true
		}
	}
	return false
}

// maxNotes bounds the news that waits for an agent's next result.
const maxNotes = 8

// tellAgentLocked gives the agent news: at once if it takes notices, or else with the result of its next call.
func (s *session) tellAgentLocked(notice protocol.Notice) {
	if !s.notifyLocked(protocol.GrantNotice, notice) {
		s.notes = keepLast(append(s.notes, notice.Text), maxNotes)
	}
}
