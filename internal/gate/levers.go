package gate

import (
	"fmt"
	"slices"
	"time"

	"jevpermit/config"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
)

const (
	defaultWindow = 30 * time.Minute
	maxWindow     = 24 * time.Hour
)

// A Scope says who pulls a lever, and on which sessions.
type Scope struct {
	Session string // empty for all
	Agent   bool   // the caller is a process that an agent started
	Via     string // the channel, such as protocol.ViaDashboard
}

func (s Scope) actor() actor {
	if s.Agent {
		return actor{by: byAgent}
	}
	return actor{by: byUser, via: s.Via}
}

func (s Scope) String() string {
	if s.Session == "" {
		return "all sessions"
	}
	return "this session"
}

// A selection is the sessions that a lever acts on. It holds no subagent whose parent is still there.
type selection struct {
	sessions []*session
	only     *session // nil if the lever is on all
}

// selectLocked finds the sessions of a scope. A subagent stands for its parent.
func (e *Engine) selectLocked(scope Scope) (selection, error) {
	if scope.Session == "" {
		var all []*session
		for _, s := range e.sessions {
			if !slices.Contains(all, s.root()) {
				all = append(all, s.root())
			}
		}
		return selection{sessions: all}, nil
	}
	s := e.findLocked(scope.Session)
	if s == nil {
		return selection{}, fmt.Errorf("no session has the id %q; `jevpermit-tui status` lists them", scope.Session)
	}
	return selection{sessions: []*session{s.root()}, only: s.root()}, nil
}

// updateScope is update for a lever. change runs under the engine's lock.
func (e *Engine) updateScope(scope Scope, change func(selection) error) (err error) {
	e.update(func() {
		var selected selection
		selected, err = e.selectLocked(scope)
		if err == nil {
			err = change(selected)
		}
	})
	return err
}

type windowKind int

const (
	pause windowKind = iota
	shadow
)

func (k windowKind) String() string { return [...]string{"pause", "shadow"}[k] }

type window struct {
	until time.Time
	own   bool // opened on this session, not on all
}

func (w window) open() bool { return w.until.After(now()) }

// levers are copied to each session, so that one session can leave a window that was opened on all.
type levers struct {
	windows [2]window
	hold    *bool // nil leaves it to gate.holdSeconds
}

func (l levers) holds(settings *config.Snapshot) bool {
	if l.hold != nil {
		return *l.hold
	}
	return settings.Gate.Hold > 0
}

// leversLocked lists the levers that a selection covers: with all sessions, those of later ones too.
func (e *Engine) leversLocked(selected selection) []*levers {
	var covered []*levers
	if selected.only == nil {
		covered = append(covered, &e.defaults)
	}
	for _, s := range selected.sessions {
		covered = append(covered, &s.conversation.levers)
	}
	return covered
}

// Pause passes all but hard denies and calls that would change the gate.
func (e *Engine) Pause(scope Scope, w protocol.Window) (string, error) {
	length, err := e.openWindow(pause, scope, w)
	return fmt.Sprintf("Paused %s for %s. Only hard denies and changes to the gate are still blocked.",
		scope, text.Left(length)), err
}

// Shadow passes the model's refusals, and logs them.
func (e *Engine) Shadow(scope Scope, w protocol.Window) (string, error) {
	length, err := e.openWindow(shadow, scope, w)
	return fmt.Sprintf("Shadowing %s for %s. The model's refusals are logged and passed, but never a credential.",
		scope, text.Left(length)), err
}

// Resume ends a pause.
func (e *Engine) Resume(scope Scope, _ protocol.Window) (string, error) {
	return e.closeWindow(pause, scope)
}

// Enforce ends a shadow window.
func (e *Engine) Enforce(scope Scope, _ protocol.Window) (string, error) {
	return e.closeWindow(shadow, scope)
}

func (e *Engine) openWindow(kind windowKind, scope Scope, w protocol.Window) (time.Duration, error) {
	length := defaultWindow
	if w.Seconds != nil {
		if *w.Seconds < 0.001 || *w.Seconds > maxWindow.Seconds() {
			return 0, fmt.Errorf("a %s lasts more than 0 seconds and at most 24h; for example, `%[1]s 30m`", kind)
		}
		length = time.Duration(*w.Seconds * float64(time.Second))
	}
	return length, e.updateScope(scope, func(selected selection) error {
		for _, l := range e.leversLocked(selected) {
			l.windows[kind] = window{until: now().Add(length), own: selected.only != nil}
		}
		if kind == shadow {
			for _, s := range selected.sessions {
				s.conversation.turn.breaker = breaker{}
			}
		}
		e.logWindowLocked(kind, selected.only, length, scope.actor())
		return nil
	})
}

func (e *Engine) closeWindow(kind windowKind, scope Scope) (string, error) {
	wasOpen := false
	err := e.updateScope(scope, func(selected selection) error {
		for _, l := range e.leversLocked(selected) {
			wasOpen = wasOpen || l.windows[kind].open()
			l.windows[kind] = window{}
		}
		if wasOpen {
			e.logWindowLocked(kind, selected.only, 0, scope.actor())
		}
		return nil
	})
	if !wasOpen {
		return fmt.Sprintf("There was no %s to end.", kind), err
	}
	return fmt.Sprintf("Ended the %s for %s.", kind, scope), err
}

// Hold says whether grantable refusals wait for the user.
func (e *Engine) Hold(scope Scope, to protocol.Switch) (string, error) {
	effect := "Refusals go straight back to the agent."
	if to.On {
		effect = "Refusals wait for your answer: in the dashboard, in pi, or on your phone."
	}
	err := e.updateScope(scope, func(selected selection) error {
		for _, l := range e.leversLocked(selected) {
			l.hold = &to.On
		}
		for _, s := range selected.sessions {
			e.saveLaterLocked(s.conversation)
		}
		if selected.only == nil {
			e.afterUnlockLocked(e.saveDefaults)
		}
		e.logLeverLocked(store.Record{Action: protocol.Hold, Summary: onOrOff(to.On)}, selected.only, scope.actor())
		return nil
	})
	return fmt.Sprintf("Hold is %s for %s. %s", onOrOff(to.On), scope, effect), err
}

func onOrOff(on bool) string {
	if on {
		return "on"
	}
	return "off"
}

// logOwnWindowsEndLocked logs the end of the windows that were opened on this session alone.
func (e *Engine) logOwnWindowsEndLocked(s *session) {
	for kind, w := range s.conversation.levers.windows {
		if w.own && s.parent == nil {
			e.logWindowLocked(windowKind(kind), s, 0, actor{by: byExit})
		}
	}
}
