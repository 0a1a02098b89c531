// Package gate is the engine: the order of judgment, sessions, grants, windows and breakers.
//
// # Locks
//
// Engine.mu guards the engine's state and that of every session. A function that needs it held has a name that ends
// in Locked. Nothing slow runs under it: no file, network, parser or redaction. Work of that kind is done before, or
// is queued and done by Engine.update once the lock is free.
//
// The other locks each guard one small type. A goroutine takes them in this order, and never the other way:
//
//  1. decisionLog.writing, Engine.saving or policyCache.mu, which are held during slow work
//  2. Engine.mu
//  3. decisionLog.mu, listeners.mu or fileHistory.mu, under which nothing else is taken
//
// sandboxHolder.mu and maskHolder.mu are never held together with any of these.
package gate

import (
	"context"
	"errors"
	"os"
	"sync"
	"time"

	"jevpermit/config"
	"jevpermit/internal/event"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/gate/resume"
	"jevpermit/internal/gate/saves"
	"jevpermit/internal/notify"
	"jevpermit/internal/store"
)

// An Engine judges the calls of any number of sessions.
type Engine struct {
	paths     config.Paths
	pid       int
	loader    *config.Loader
	model     *jev.Client
	log       *decisionLog
	saves     *saves.Keeper
	notifier  *notify.Notifier
	resume    *resume.Store
	listeners listeners

	lifetime   context.Context // ends when the engine closes
	stop       context.CancelFunc
	background sync.WaitGroup
	saving     sync.Mutex // keeps the writes to resume in order

	mu          sync.Mutex
	sessions    []*session // oldest first
	defaults    levers     // what a new session starts with
	watchers    int        // dashboards whose user can answer any held call
	expiry      *time.Timer
	afterUnlock []func() // slow work that update does once mu is free
	// lookAgain wakes the goroutine that probes during an outage. It is nil while there is none.
	lookAgain       chan struct{}
	outageAnnounced bool
	resumeFault     error // of the latest write to resume
	restoreFault    error // of a read from it, so something that an earlier engine knew is missing
	closed          bool
}

// New returns an engine that keeps its files at paths and asks model.
func New(paths config.Paths, model *jev.Client) *Engine {
	e := &Engine{
		paths: paths, pid: os.Getpid(), model: model,
		loader: config.NewLoader(paths), resume: resume.NewStore(paths.State()),
	}
	e.lifetime, e.stop = context.WithCancel(context.Background())
	e.log = &decisionLog{writer: store.NewWriter(paths.Log(), e.loader.For("").Log), onFault: e.stateChanged}
	e.saves = saves.New(paths, e.stateChanged)
	e.notifier = notify.New(paths, notify.Options{
		Settings: func() config.Notify { return e.loader.For("").Notify },
		Answer:   e.answerFromPhone,
		OnChange: e.stateChanged,
	})
	e.Listen(e.notifier.Hear)
	e.expiry = time.AfterFunc(time.Hour, e.expire)
	e.expiry.Stop()
	e.restoreDefaults()
	return e
}

// Close ends the open windows, in the log too, and saves what a restart keeps. No call may be under way.
func (e *Engine) Close() error {
	e.update(func() {
		e.closed = true
		for _, s := range e.sessions {
			e.logOwnWindowsEndLocked(s)
			e.saveLaterLocked(s.conversation)
			e.releaseLaterLocked(s.conversation)
		}
		for kind, w := range e.defaults.windows {
			if w.open() {
				e.logWindowLocked(windowKind(kind), nil, 0, actor{by: byExit})
			}
		}
	})
	e.stop()
	e.background.Wait()
	e.notifier.Close()
	e.saves.Close()
	e.model.Close()
	return e.log.writer.Close()
}

// locked runs a function under the engine's lock. It is for a look at the state, or for a change that neither ends
// with time nor shows in the status.
func (e *Engine) locked(use func()) {
	e.mu.Lock()
	defer e.mu.Unlock()
	use()
}

// update changes the state under the engine's lock, does the slow work that the change queued, and tells the
// listeners.
func (e *Engine) update(change func()) { e.updateAs(event.StateChanged, change) }

func (e *Engine) updateAs(kind event.Kind, change func()) {
	var queued []func()
	e.locked(func() {
		change()
		e.expireLocked()
		queued, e.afterUnlock = e.afterUnlock, nil
	})
	for _, work := range queued {
		work()
	}
	e.publish(event.Event{Kind: kind})
}

// afterUnlockLocked queues slow work for the update that is under way.
func (e *Engine) afterUnlockLocked(work func()) { e.afterUnlock = append(e.afterUnlock, work) }

// Attend says that a user is watching who can answer any held call, until leave is called.
func (e *Engine) Attend() (leave func()) {
	e.update(func() { e.watchers++ })
	return func() { e.update(func() { e.watchers-- }) }
}

// Attended reports whether a user is watching.
func (e *Engine) Attended() (attended bool) {
	e.locked(func() { attended = e.watchers > 0 })
	return attended
}

// ErrNotTheUser refuses a lever to a process that the agent started.
var ErrNotTheUser = errors.New("only the user can do this, and the request came from a program that an agent " +
	"started; use the dashboard, /jev-permit in pi, or a terminal of your own")

// now has no monotonic reading, so that a window also runs out while the machine sleeps.
func now() time.Time { return time.Now().Round(0) }
