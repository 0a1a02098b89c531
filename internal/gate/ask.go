package gate

import (
	"context"
	"maps"
	"slices"
	"time"

	"jevpermit/config"
	"jevpermit/internal/gate/battery"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// askModel puts the call to the model, in one request.
func (j *judgment) askModel(ctx context.Context) decision {
	j.readLoss(ctx)
	inquiry, err := battery.Prepare(&j.settings.Settings, j.evidence())
	if err != nil {
		return decision{layer: verdict.Unavailable, reason: err.Error(), advice: "Split it into smaller calls."}
	}
	if len(inquiry.Questions) == 0 {
		return allow(verdict.Unchecked, "the user has allowed every rule that applies")
	}
	access := j.link.access(j.ruleSet)
	isProbe := j.engine.model.Standing(access).Degraded
	asked := time.Now()
	answer, failure := j.engine.model.Ask(ctx, access, jev.Request{State: inquiry.State, Questions: inquiry.Questions})
	j.logAsk(inquiry, answer, failure, time.Since(asked))
	if failure != nil {
		return j.decideUnanswered(ctx, failure, isProbe)
	}
	j.answer, j.ruling = answer, inquiry.Decide(answer.Readings, answer.Unsure...)
	d := j.weigh()
	if isProbe {
		j.engine.watchOutages()
	}
	return d
}

// weigh turns the model's ruling into a decision, and counts it toward repeats and the breaker.
func (j *judgment) weigh() decision {
	ruling, key := j.ruling, j.key()
	d := decision{
		allowed: ruling.Allow, layer: verdict.Jev,
		rule: ruling.Row, reason: ruling.Reason, advice: ruling.Advice, class: ruling.Class,
	}
	j.engine.mu.Lock()
	defer j.engine.mu.Unlock()
	j.session.tally.guard.checked++
	j.session.stoppedByOutage = false
	if ruling.ApprovedInChat && !j.turn.answerable[key] {
		return decision{layer: verdict.Jev, reason: "the user's yes covered one such call, which has been made"}
	}
	if d.allowed {
		delete(j.turn.answerable, key)
	}
	j.rememberRulingLocked()
	shadowed := j.session.conversation.levers.windows[shadow].open()
	if !shadowed {
		j.profile.noteRulingLocked(j)
	}
	switch {
	case d.allowed:
	case ruling.Unsure:
		d.layer, d.mustAsk = verdict.Ask, true
	case shadowed && !j.credential(d):
		d.allowed, d.layer = true, verdict.Shadow
	}
	return d
}

// decideUnanswered decides a call to which the model gave no readings.
func (j *judgment) decideUnanswered(ctx context.Context, failure *jev.Failure, isProbe bool) decision {
	j.noModel = failure.Cause == jev.NoModel || failure.Cause == jev.NoKey
	switch {
	case canceled(ctx):
		return decision{layer: verdict.Unavailable, reason: "the call was given up before the model answered"}
	case failure.Cause == jev.NoModel:
		d := leaveToUser(joinPresent("; ", j.whyNotLocal(), failure.Problem+", so this call is the user's to decide"))
		d.setUp = j.waysAroundModel()
		return d
	case failure.Cause == jev.NoKey:
		d := unjudged(verdict.Unavailable, failure)
		d.setUp = append(j.waysAroundModel(), logIn)
		return d
	case failure.Cause == jev.Rejected:
		return unjudged(verdict.Unavailable, failure)
	}
	d := unjudged(verdict.Unavailable, failure)
	if isProbe || failure.Cause == jev.Degraded {
		if inOutage, decided := j.profile.decideInOutage(j, failure); decided {
			d = inOutage
		}
	}
	j.noteFailure(failure, d)
	return d
}

// whyNotLocal is what a user who decides in the model's place most needs to know.
func (j *judgment) whyNotLocal() string {
	if len(j.loss.Files) > 0 {
		return "it would remove or overwrite uncommitted work in " + text.Few(j.loss.Files, 3)
	}
	return j.local.Reason
}

func unjudged(layer verdict.Layer, failure *jev.Failure) decision {
	return decision{layer: layer, reason: failure.Problem, advice: failure.Fix}
}

// waysAroundModel lists what the user could turn on, so that routine calls need no model.
func (j *judgment) waysAroundModel() []setUpStep {
	var steps []setUpStep
	if j.link.Offers(protocol.OfferContain) && !j.settings.Contain.Enabled {
		steps = append(steps, turnOnContainment)
	}
	if len(j.settings.Gate.Packs) == 0 && !j.wantsSandbox {
		steps = append(steps, turnOnPacks)
	}
	return steps
}

// credential reports whether a refusal is of the class that no ordinary grant lifts.
func (j *judgment) credential(d decision) bool {
	return j.local.Credential || d.class == verdict.Credential
}

func (j *judgment) evidence() battery.Evidence {
	key := j.key()
	j.engine.mu.Lock()
	defer j.engine.mu.Unlock()
	c, tally := j.session.conversation, j.session.tally
	evidence := battery.Evidence{
		Tool: j.call.Tool, Cwd: j.cwd, Call: j.local, Loss: battery.Loss(j.loss), Unsaved: j.unsaved,
		Words: slices.Clone(c.words), Turn: j.turn.counts, Session: tally.counts,
		Task: c.task, Allowed: slices.Clone(c.guardAllowed),
	}
	if j.turn.answerable[key] {
		evidence.AgentSaid = j.turn.agentSaid
	}
	for _, call := range tally.recent {
		evidence.Recent = append(evidence.Recent, call.Recent)
	}
	return evidence
}

// accessWithoutSession is the way to the model for a session that brings nothing of its own.
func accessWithoutSession(rules ruleSet) jev.Access {
	access := jev.Access{Providers: rules.settings.Providers}
	rules.profile.limitOutages(rules.settings, &access)
	return access
}

// access is the way to the model for this link.
func (l *Link) access(rules ruleSet) jev.Access {
	access := accessWithoutSession(rules)
	access.Session, access.Env = l.ID(), l.env
	if l.Subagent() { // an agent chose its environment, and must not choose who judges it
		access.Env = maps.Clone(l.env)
		delete(access.Env, config.TypeSafeURLVariable)
	}
	if l.Offers(protocol.OfferClassify) {
		access.Classify = l.client.Classify
	}
	if l.Offers(protocol.OfferChat) {
		access.Chat = l.client.Classify
	}
	return access
}

// logAsk logs a request, unless none was sent.
func (j *judgment) logAsk(inquiry battery.Inquiry, answer jev.Answer, failure *jev.Failure, took time.Duration) {
	record := store.Record{
		Kind: store.Ask, ID: j.id, Session: j.session.id, OK: new(failure == nil), LatencyMs: milliseconds(took),
		Provider: answer.Provider, Model: answer.Model, Answers: answer.Readings,
		InputTokens: answer.InputTokens, OutputTokens: answer.OutputTokens, USD: answer.USD,
	}
	if failure != nil {
		if slices.Contains([]jev.Cause{jev.NoKey, jev.NoModel, jev.Degraded}, failure.Cause) {
			return
		}
		record.Provider = failure.Provider
		record.Model = failure.Model
		record.Error = redact.Text(failure.Problem)
	}
	if j.settings.Guard.Debug {
		record.State = string(inquiry.State)
	}
	j.engine.log.append(record)
}
