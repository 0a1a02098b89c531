package gate

import (
	"sync"
	"time"

	"jevpermit/internal/store"
)

// Who or what opened or ended something, as the log says it.
const (
	byUser    = "user"
	byAgent   = "agent"
	byTimeout = "timeout"
	byExit    = "exit" // of the session or the engine
)

// An actor is whoever did what a record tells of.
type actor struct {
	by  string
	via string // the channel that the user used
}

// A decisionLog writes records in the order in which they were queued. Queueing is cheap enough for the engine's
// lock, so a lever's record always comes before that of a call which it released.
type decisionLog struct {
	writer  *store.Writer
	onFault func() // called when writing starts to fail, or works again

	writing sync.Mutex

	mu     sync.Mutex
	queued []store.Record
	fault  error
}

// append returns once the record is in the file. A failure does not stop judging: it is kept, for every surface to
// show.
func (l *decisionLog) append(record store.Record) {
	l.queue(record)
	l.flush()
}

func (l *decisionLog) queue(record store.Record) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.queued = append(l.queued, record)
}

func (l *decisionLog) flush() {
	l.writing.Lock()
	defer l.writing.Unlock()
	l.mu.Lock()
	records := l.queued
	l.queued = nil
	l.mu.Unlock()
	for _, record := range records {
		l.setFault(l.writer.Append(record))
	}
}

func (l *decisionLog) setFault(fault error) {
	l.mu.Lock()
	differs := (fault == nil) != (l.fault == nil)
	l.fault = fault
	l.mu.Unlock()
	if differs {
		l.onFault()
	}
}

// lastFault is why the latest record could not be written, or nil.
func (l *decisionLog) lastFault() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.fault
}

// logLocked logs a record about a session, or with a nil owner about all, once the update under way has ended.
func (e *Engine) logLocked(record store.Record, owner *session) {
	if owner != nil {
		record.Session, record.Agent, record.Cwd = owner.id, owner.agent, owner.cwd
	}
	e.log.queue(record)
	e.afterUnlockLocked(e.log.flush)
}

func (e *Engine) logLeverLocked(record store.Record, owner *session, who actor) {
	record.Kind, record.By, record.Via = store.Lever, who.by, who.via
	e.logLocked(record, owner)
}

// logWindowLocked logs a window's opening, or with no length its end.
func (e *Engine) logWindowLocked(kind windowKind, owner *session, length time.Duration, who actor) {
	record := store.Record{
		Kind: store.Window, Window: kind.String(), Action: "close", DurationMs: length.Milliseconds(),
		By: who.by, Via: who.via,
	}
	if length > 0 {
		record.Action = "open"
	}
	e.logLocked(record, owner)
}
