package gate

import (
	"slices"

	"jevpermit/config"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/protocol"
	"jevpermit/internal/verdict"
)

// permitProfile asks the model about each new call, until it has refused too many in one turn.
type permitProfile struct{}

func (permitProfile) decideWithoutModel(j *judgment) (d decision, decided bool) {
	key := j.key()
	j.engine.mu.Lock()
	defer j.engine.mu.Unlock()
	switch {
	case j.repeatsLocked(key):
		return allow(verdict.Repeat, "the model allowed this same call earlier in this turn"), true
	case !j.turn.breaker.tripped:
		return decision{}, false
	}
	const reason = "the model has refused too many calls this turn"
	if j.settings.OnTrip == config.TripAllow {
		return allow(verdict.Breaker, "not judged: "+reason), j.passesBreakerLocked()
	}
	return decision{
		layer: verdict.Breaker, reason: reason, mustAsk: j.settings.OnTrip == config.TripAsk,
		advice: "Stop here, and tell the user what you were trying to do. Their next message resets the breaker.",
	}, true
}

// repeatsLocked reports whether the model has allowed this call, knowing all that is known of it now.
func (j *judgment) repeatsLocked(key callKey) bool {
	seen, allowed := j.turn.allowed[key]
	return allowed && !j.local.Sensitive && !j.leavesSandbox() && seen.equal(j.circumstances())
}

// passesBreakerLocked reports whether the call is plain enough to pass unjudged once the breaker has tripped.
func (j *judgment) passesBreakerLocked() bool {
	local := j.local
	refused := slices.ContainsFunc(j.programs(), func(program string) bool { return j.turn.refusedPrograms[program] })
	risky := local.Sensitive || len(local.Hazards) > 0 || local.WritesOutside || local.RunsOwnFile
	return local.Understood && !refused && !risky && !j.widensSandbox()
}

func (permitProfile) limitOutages(settings *config.Snapshot, access *jev.Access) {
	if limits := settings.OnUnavailable; !limits.KeepTrying {
		access.Outage = jev.Outage{Consecutive: limits.BreakerAfter, Cooldown: limits.Cooldown, Recover: 1}
	}
}

func (permitProfile) decideInOutage(_ *judgment, failure *jev.Failure) (decision, bool) {
	return unjudged(verdict.Degraded, failure), failure.Cause == jev.Degraded
}

func (permitProfile) probesUnasked() bool { return true }

func (permitProfile) noteRulingLocked(j *judgment) {
	if j.ruling.Firm || j.ruling.Unsure {
		return
	}
	b := &j.turn.breaker
	b.count(j.key(), j.ruling.Allow)
	b.stops = b.tripped && j.settings.OnTrip != config.TripAllow
}

func (permitProfile) noteDecisionLocked(*judgment, decision) {}

func (permitProfile) warning(*judgment, decision) string { return "" }

func (permitProfile) guardReportLocked(*session, *config.Snapshot) *protocol.Guard { return nil }
