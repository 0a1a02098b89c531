package gate

import (
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
)

// How many of the user's messages are kept, and how many bytes of each.
const (
	maxWords   = 12
	maxMessage = 64 << 10
)

// A conversation is what a session shares with its subagents. Engine.mu guards it.
type conversation struct {
	owner   *session // the session that is no subagent
	files   *fileHistory
	sandbox *sandboxHolder
	masks   *maskHolder
	ended   bool // the owner has ended, and only subagents are left
	unsaved bool // a save for a restart is queued

	branch
}

// A branch is the part of a conversation that starts afresh after pi's /new, /resume or /tree.
type branch struct {
	words     []string // redacted, oldest first
	task      string   // the first of them ever heard
	shortTask string
	agentSaid string // the end of the agent's last message, redacted
	turn      *turn
	levers    levers
	refusals  []*refusal // oldest first
	// rules are the session's own. They are replaced and never modified, so a call may read them without the lock.
	rules        *config.SessionRules
	containing   *protocol.Containing // nil leaves it to the config
	guardAllowed []string             // the guard's rules that the user has lifted
	requests     []protocol.Request
	denials      []deniedCall
}

func newBranch(defaults levers) branch { return branch{turn: newTurn(), levers: defaults} }

// hearLocked takes messages that have been through redactWords.
func (b *branch) hearLocked(words ...string) {
	for _, message := range words {
		if b.task == "" {
			b.task = message
			b.shortTask = text.Clip(strings.TrimSpace(message), summaryLength)
		}
		b.words = keepLast(append(b.words, message), maxWords)
	}
}

// redactWords makes the user's messages fit to keep. It is slow on a long message, so it runs before the lock is
// taken. It keeps the first message, which is the task, and the latest.
func redactWords(words ...string) []string {
	if len(words) > maxWords+1 {
		words = slices.Concat(words[:1], words[len(words)-maxWords:])
	}
	var kept []string
	for _, message := range words {
		// Only the two ends of a long message are ever sent. Cutting after redaction splits no secret.
		message = redact.Text(message)
		if len(message) > maxMessage {
			message = strings.ToValidUTF8(message[:maxMessage/2]+" … "+message[len(message)-maxMessage/2:], "")
		}
		kept = append(kept, message)
	}
	return kept
}

func keepLast[T any](items []T, n int) []T {
	return slices.Delete(items, 0, max(0, len(items)-n))
}

// newBranchLocked ends what was the session's own. The files that it wrote are still its work, so that history stays.
func (e *Engine) newBranchLocked(s *session) {
	e.logOwnWindowsEndLocked(s)
	c := s.conversation
	for _, r := range c.refusals {
		e.releaseLocked(r, answer{})
	}
	c.branch = newBranch(e.defaults)
	s.tally = newTally()
	e.saveLaterLocked(c)
}

// releaseLaterLocked ends the conversation's sandbox, with the servers that run in it.
func (e *Engine) releaseLaterLocked(c *conversation) { e.afterUnlockLocked(c.sandbox.close) }
