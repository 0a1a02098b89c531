package gate

import (
	"jevpermit/config"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/protocol"
)

// A profile is all that the engine does differently for the permit and the guard profile.
type profile interface {
	// decideWithoutModel may decide a call that the local layers left to the model.
	decideWithoutModel(j *judgment) (d decision, decided bool)
	// limitOutages says when the model counts as down.
	limitOutages(settings *config.Snapshot, access *jev.Access)
	// decideInOutage may decide a call that the model could not be asked about, or that failed as a probe.
	decideInOutage(j *judgment, failure *jev.Failure) (d decision, decided bool)
	// probesUnasked reports whether the engine probes an outage that has stopped no agent.
	probesUnasked() bool
	// noteRulingLocked takes the model's ruling on a call, unless a shadow window is open.
	noteRulingLocked(j *judgment)
	// noteDecisionLocked takes every decision.
	noteDecisionLocked(j *judgment, d decision)
	// warning is for the user, beside the widget.
	warning(j *judgment, d decision) string
	// guardReportLocked is nil except under the guard profile.
	guardReportLocked(s *session, settings *config.Snapshot) *protocol.Guard
}

func profileOf(settings *config.Snapshot) profile {
	if settings.Profile == config.ProfileGuard {
		return guardProfile{}
	}
	return permitProfile{}
}
