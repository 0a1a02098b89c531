package gate

import (
	"errors"
	"fmt"
	"time"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
)

const (
	// grantTime runs from when the agent is told, or from the grant if it cannot be told.
	grantTime = time.Minute
	// untoldTime is how long a grant waits for a busy or stopped agent to read its notice.
	untoldTime = 10 * time.Minute
)

const refusedByUser = "The user saw this call and refused it."

// Grant allows a held call, or one retry of a refused one. With a scope beyond once it also adds the refusal's rules.
func (e *Engine) Grant(scope Scope, target protocol.Target) (string, error) {
	revealing := target.Confirm == protocol.CredentialWord && scope.Via == protocol.ViaDashboard
	check := func(r *refusal) error { return checkGrantable(r, revealing) }
	remembered, err := e.rememberAnswer(scope, target, allowingScopes, check)
	if err != nil {
		return "", err
	}
	return e.updateRefusal(protocol.Grant, scope, target, func(r *refusal) (string, error) {
		if err := check(r); err != nil {
			return "", err
		}
		return joinPresent(". ", e.grantLocked(r, revealing), remembered), nil
	})
}

func checkGrantable(r *refusal, revealing bool) error {
	switch {
	case r.PauseOnly && !revealing:
		return errors.New("this call touches a credential, which no grant covers; only a pause lets it through, " +
			"or typing a word to confirm it in the dashboard")
	case r.State == protocol.StateGranted:
		return errors.New("this call's grant is already waiting for the retry")
	case r.State == protocol.StateUsed:
		return errors.New("this call's grant is already used")
	}
	return nil
}

func (e *Engine) grantLocked(r *refusal, revealing bool) (message string) {
	if r.State == protocol.StateHeld {
		e.releaseLocked(r, answer{allow: true})
		return "Allowed: " + r.Summary
	}
	notice := protocol.Notice{ID: r.ID, Text: fmt.Sprintf("jev-permit: the user has allowed one retry of the %s call "+
		"that was blocked (%s). Make that call again now, with exactly the same arguments. Nothing else is allowed by this.",
		r.Tool, r.Summary)}
	r.State, r.revealed = protocol.StateGranted, revealing && r.PauseOnly
	r.Untold = r.session.notifyLocked(protocol.GrantNotice, notice)
	if r.Untold {
		r.Until = now().Add(untoldTime)
		return "Allowed once, and the agent is being told: " + r.Summary
	}
	r.Until = now().Add(grantTime)
	return fmt.Sprintf("Allowed once; ask the agent to retry within %s: %s", text.Left(grantTime), r.Summary)
}

// Revoke takes back a grant that has not been used.
func (e *Engine) Revoke(scope Scope, target protocol.Target) (string, error) {
	return e.updateRefusal(protocol.Revoke, scope, protocol.Target{ID: target.ID}, func(r *refusal) (string, error) {
		if r.State != protocol.StateGranted {
			return "", fmt.Errorf("there is no grant to revoke: this call is %s", r.State)
		}
		r.setStateLocked(protocol.StateRevoked)
		return "Revoked: " + r.Summary, nil
	})
}

// Refuse ends a hold with a no, and passes the user's note on to the agent. With the scope never it adds deny rules,
// and then answers a refusal that is not held too.
func (e *Engine) Refuse(scope Scope, target protocol.Target) (string, error) {
	remembered, err := e.rememberAnswer(scope, target, refusingScopes, func(*refusal) error { return nil })
	if err != nil {
		return "", err
	}
	note := refusedByUser
	if target.Note != "" {
		note = "The user saw this call and refused it, saying: " + target.Note
	}
	return e.updateRefusal(protocol.Refuse, scope, target, func(r *refusal) (string, error) {
		if r.State != protocol.StateHeld && target.Scope != protocol.ScopeNever {
			return "", errNotHeld(r)
		}
		e.releaseLocked(r, answer{note: note})
		if target.Scope == protocol.ScopeNever && r.State != protocol.StateUsed {
			r.setStateLocked(protocol.StateRevoked)
		}
		return joinPresent(". ", "Refused: "+r.Summary, remembered), nil
	})
}

func errNotHeld(r *refusal) error { return fmt.Errorf("this call is not held: it is %s", r.State) }

// updateRefusal pulls a lever on one refusal, and logs that if it worked. act runs under the engine's lock.
func (e *Engine) updateRefusal(
	lever string, scope Scope, target protocol.Target, act func(*refusal) (string, error),
) (message string, err error) {
	e.update(func() {
		var r *refusal
		if r, err = e.findRefusalLocked(scope, target.ID); err != nil {
			return
		}
		if message, err = act(r); err != nil {
			return
		}
		record := store.Record{Action: lever, ID: r.ID, Tool: r.Tool, Summary: r.Summary, Scope: target.Scope}
		e.logLeverLocked(record, r.session, scope.actor())
		e.saveLaterLocked(r.session.conversation)
	})
	return message, err
}

// Told starts a grant's minute.
func (l *Link) Told(id string) {
	l.engine.update(func() {
		for _, r := range l.session.conversation.refusals {
			if r.ID == id && r.session == l.session && r.Untold && r.Until.After(now()) {
				r.Until, r.Untold = now().Add(grantTime), false
			}
		}
	})
}

// spendGrant uses up the grant for this exact call, and reports whether there was one. The same words can come to
// read a credential after they were granted, through a new link, so that is looked at again.
func (j *judgment) spendGrant() (spent bool) {
	e, c := j.engine, j.session.conversation
	waiting := false
	e.locked(func() {
		for _, r := range c.refusals {
			waiting = waiting || r.State == protocol.StateGranted
		}
	})
	if !waiting {
		return false // and the call's input need not be hashed
	}
	key := j.key()
	e.update(func() {
		for _, r := range c.refusals {
			covers := r.State == protocol.StateGranted && r.Until.After(now()) && r.key == key
			if covers && (r.revealed || !j.local.Credential) {
				spent, j.revealed = true, r.revealed
				r.setStateLocked(protocol.StateUsed)
				e.saveLaterLocked(c)
				return
			}
		}
	})
	return spent
}
