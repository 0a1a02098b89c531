package gate

import (
	"context"
	"slices"
	"time"

	"jevpermit/internal/event"
	"jevpermit/internal/protocol"
	"jevpermit/internal/verdict"
)

const (
	defaultHold = 2 * time.Minute // when gate.holdSeconds is 0
	replyTime   = time.Second     // left of the caller's deadline, for the verdict to reach it
)

// An answer ends a hold. The zero answer refuses.
type answer struct {
	allow bool
	note  string // for the agent
}

// refuse enters a refusal in the picker, and waits for the user if it is to be held.
func (j *judgment) refuse(ctx context.Context, d decision) decision {
	if j.credential(d) {
		d.class = verdict.Credential
	}
	e, r := j.engine, j.newRefusal(d)
	j.refusal = r
	remote := d.layer != verdict.Self && !j.local.Self && !r.PauseOnly
	onPhone := remote && slices.Contains(j.settings.Notify.On, string(event.Held)) && e.notifier.HasPhone()

	var wait time.Duration
	e.update(func() {
		e.addRefusalLocked(r)
		if r.PauseOnly {
			return
		}
		if len(j.turn.inPicker) < maxRemembered {
			j.turn.inPicker[r.key] = true
		}
		if onPhone || e.someoneAtScreenLocked(j.session.conversation) {
			wait = j.holdTimeLocked(ctx, d)
		}
		if wait > 0 {
			r.State = protocol.StateHeld
			r.Until = now().Add(wait)
			r.answers = make(chan answer, 1)
			r.onPhone = onPhone
			j.announceHoldLocked(r, remote)
		}
	})
	if wait <= 0 {
		return d
	}
	return j.awaitAnswer(ctx, r, d, wait)
}

// someoneAtScreenLocked reports whether a user is there to answer holds, in a dashboard or in the agent.
func (e *Engine) someoneAtScreenLocked(c *conversation) bool {
	answers := func(link *Link) bool { return link.Offers(protocol.OfferAnswers) }
	return e.watchers > 0 || slices.ContainsFunc(c.owner.links, answers)
}

// holdTimeLocked is how long the refusal waits for a user who can answer it.
func (j *judgment) holdTimeLocked(ctx context.Context, d decision) time.Duration {
	if !d.mustAsk && !j.session.conversation.levers.holds(j.settings) {
		return 0
	}
	wait := j.settings.Gate.Hold
	if wait == 0 {
		wait = defaultHold
	}
	if deadline, ok := ctx.Deadline(); ok {
		wait = min(wait, time.Until(deadline)-replyTime)
	}
	return wait
}

func (j *judgment) announceHoldLocked(r *refusal, remote bool) {
	s := j.session
	s.notifyLocked(protocol.HoldNotice, protocol.Held{CallID: j.call.CallID, Refusal: r.Refusal})
	if s.parent != nil {
		s.parent.notifyLocked(protocol.HoldNotice, protocol.Held{Refusal: r.Refusal})
	}
	held := s.eventLocked(event.Held)
	held.ID, held.Summary, held.Detail = r.ID, j.shown.summary, r.Reason
	held.Call, held.Until, held.Remote = r.preview.Text, r.Until, remote
	j.engine.publish(held)
}

func (j *judgment) awaitAnswer(ctx context.Context, r *refusal, d decision, wait time.Duration) decision {
	e, since := j.engine, time.Now()
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	var given answer
	select {
	case given = <-r.answers:
	case <-ctx.Done():
		// An answer may have come at the same moment. Only the first counts.
		e.update(func() { e.releaseLocked(r, answer{note: "The user was asked, and gave no answer."}) })
		given = <-r.answers
	}
	j.held = time.Since(since)
	if !j.link.hook {
		// pi judges a whole batch before it runs any call, so what changed during the hold is the user's doing.
		e.saves.Restart(j.session.id)
	}
	if given.allow {
		return allow(verdict.Grant, "the user allowed this call while it was held")
	}
	d.advice = sentences(given.note, d.advice)
	return d
}

// releaseLocked gives a held call its answer. It does nothing to a call that is not held.
func (e *Engine) releaseLocked(r *refusal, given answer) {
	if r.State != protocol.StateHeld {
		return
	}
	r.answers <- given
	if given.allow {
		r.setStateLocked(protocol.StateUsed)
	} else {
		r.setStateLocked(protocol.StateRefused)
	}
	e.saveLaterLocked(r.session.conversation)
	ended := r.session.eventLocked(event.HoldEnded)
	ended.ID, ended.Summary = r.ID, r.Summary
	e.publish(ended)
}

// answerFromPhone answers a call that is still held. The phone can do nothing else.
func (e *Engine) answerFromPhone(id string, allowed bool) error {
	lever, scope := protocol.Refuse, Scope{Via: protocol.ViaPhone}
	given := answer{note: refusedByUser}
	if allowed {
		lever, given = protocol.Grant, answer{allow: true}
	}
	_, err := e.updateRefusal(lever, scope, protocol.Target{ID: id}, func(r *refusal) (string, error) {
		if r.State != protocol.StateHeld || !r.onPhone {
			return "", errNotHeld(r)
		}
		e.releaseLocked(r, given)
		return "", nil
	})
	return err
}
