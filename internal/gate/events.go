package gate

import (
	"slices"
	"sync"

	"jevpermit/internal/event"
)

// listeners are those who hear the engine's events.
type listeners struct {
	mu  sync.Mutex
	all []*event.Listener
}

// Listen has listener hear every event until cancel is called.
func (e *Engine) Listen(listener event.Listener) (cancel func()) {
	l := &e.listeners
	l.mu.Lock()
	defer l.mu.Unlock()
	l.all = append(l.all, &listener)
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		l.all = slices.DeleteFunc(l.all, func(other *event.Listener) bool { return other == &listener })
	}
}

// Signal returns a channel that is signalled after events of one kind. Those that come close together make one signal.
func (e *Engine) Signal(kind event.Kind) (signals <-chan struct{}, cancel func()) {
	signal := make(chan struct{}, 1)
	return signal, e.Listen(func(happened event.Event) {
		if happened.Kind != kind {
			return
		}
		select {
		case signal <- struct{}{}:
		default:
		}
	})
}

// publish may be called with the engine's lock or without.
func (e *Engine) publish(happened event.Event) {
	e.listeners.mu.Lock()
	defer e.listeners.mu.Unlock()
	for _, hear := range e.listeners.all {
		(*hear)(happened)
	}
}

func (e *Engine) stateChanged() { e.publish(event.Event{Kind: event.StateChanged}) }

// eventLocked starts an event about the session.
func (s *session) eventLocked(kind event.Kind) event.Event {
	return event.Event{Kind: kind, Session: s.id, Label: s.label, Cwd: s.cwd, Task: s.conversation.shortTask}
}
