package gate

import (
	"context"
	"errors"
	"time"

	"jevpermit/internal/gate/policy"
	"jevpermit/internal/protocol"
	"jevpermit/internal/verdict"
)

// Judge decides a call, readies what stands behind the verdict, logs the decision, and only then returns it.
func (l *Link) Judge(ctx context.Context, call protocol.Call) protocol.Verdict {
	if call.DeadlineMs > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(call.DeadlineMs)*time.Millisecond)
		defer cancel()
	}
	j := l.begin(ctx, call)
	d := j.decide(ctx)
	if d.allowed {
		d = j.makeReady(ctx, d)
	}
	if d.grantable() && !canceled(ctx) {
		d = j.refuse(ctx, d)
		if d.allowed {
			d = j.makeReady(ctx, d)
		}
	}
	return j.finish(d)
}

// decide is the order of judgment. The first step that decides ends it.
func (j *judgment) decide(ctx context.Context) decision {
	local := j.local
	blocked := local.Outcome == policy.Block
	switch {
	case blocked && (local.Layer == verdict.Limit || local.Layer == verdict.HardDeny):
		return j.localDecision()
	case j.paused && !local.Self:
		return allow(verdict.Paused, "the gate is paused")
	case blocked && local.Layer != verdict.Self:
		return j.localDecision()
	}
	granted := j.spendGrant()
	if granted {
		return allow(verdict.Grant, "the user allowed this call")
	}
	if blocked {
		return j.localDecision()
	}
	if mask := j.maskWritten(); mask != "" {
		return blockMask(mask)
	}
	if local.Outcome != policy.Judge {
		return j.localDecision()
	}
	harmless := j.losesNothing(ctx)
	if harmless {
		return allow(verdict.Contained, "it runs in the sandbox, and what it removes is saved and is not your work")
	}
	d, decided := j.profile.decideWithoutModel(j)
	if decided {
		return d
	}
	return j.askModel(ctx)
}

// makeReady does what must precede an allowed call. It can still turn the decision into a block.
func (j *judgment) makeReady(ctx context.Context, d decision) decision {
	d = j.checkPlanted(d)
	if !d.allowed {
		return d
	}
	j.save(ctx, d)
	if j.unsaved && j.restsOnSave(d) {
		j.loss.Saved = false
		d = j.askModel(ctx)
	}
	if !d.allowed {
		return d
	}
	d = j.route(d)
	if !d.allowed && j.tracked {
		j.tracked = false
		_, _ = j.engine.saves.After(j.id) // the call never ran, so it has no change to note
	}
	return d
}

// A decision is a verdict with its grounds. The zero decision is a block. Its text is not yet redacted.
type decision struct {
	allowed bool
	layer   verdict.Layer
	rule    string
	reason  string
	advice  string // what the agent can do about a block
	class   verdict.Class
	mustAsk bool        // hold the call even if holds are off
	setUp   []setUpStep // what the user could set up, so that such calls are no longer blocked
}

func allow(layer verdict.Layer, reason string) decision {
	return decision{allowed: true, layer: layer, reason: reason}
}

// leaveToUser is the decision on a call that only the user can pass.
func leaveToUser(reason string) decision {
	return decision{layer: verdict.Ask, reason: reason, mustAsk: true}
}

func (j *judgment) localDecision() decision {
	local := j.local
	return decision{
		allowed: local.Outcome == policy.Allow, mustAsk: local.Outcome == policy.Ask,
		layer: local.Layer, rule: local.Rule, reason: local.Reason, advice: local.Advice,
	}
}

// grantable reports whether the decision is a refusal that the user is shown, to lift it.
func (d decision) grantable() bool {
	switch d.layer {
	case verdict.Jev, verdict.Self, verdict.Mask, verdict.Ask, verdict.Breaker, verdict.Unavailable, verdict.Degraded:
		return !d.allowed
	default:
		return false
	}
}

// canceled reports whether the agent has given the call up, as against running out of time.
func canceled(ctx context.Context) bool { return errors.Is(ctx.Err(), context.Canceled) }
