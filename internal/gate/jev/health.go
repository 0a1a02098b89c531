package jev

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"
	"time"

	"jevpermit/internal/text"
)

// maxTracked bounds the ledger. The entry unused for longest makes room.
const maxTracked = 1024

// An identity is what two accesses must share for one's failures to say anything about the other.
// It covers the keys, so one session's bad key degrades no other, and a new key ends an outage at once.
type identity struct {
	routes  [sha256.Size]byte
	session string
	outage  Outage
}

func identify(access Access, routes []route) identity {
	id := identity{outage: access.Outage}
	digest := sha256.New()
	for _, r := range routes {
		fmt.Fprintln(digest, r.Provider, r.url, r.key)
		if access.Apart || r.throughLogin(access) {
			id.session = access.Session
		}
	}
	digest.Sum(id.routes[:0])
	return id
}

// health is the outage breaker of one identity. The zero health is sound.
type health struct {
	reached  bool // the latest judgment found a key or a login
	last     *Failure
	streak   int    // failures in a row
	recent   []bool // whether each of the latest judgments failed
	degraded bool
	probeAt  time.Time
	probes   int // that succeeded in a row
	used     time.Time
}

// bar returns the failure of a call that comes during an outage, before it is time to probe.
func (h health) bar() *Failure {
	left := time.Until(h.probeAt)
	if !h.degraded || left <= 0 {
		return nil
	}
	return &Failure{
		Cause: Degraded, Provider: h.last.Provider, Model: h.last.Model,
		Problem: "the model keeps failing, so it is not asked for " + text.Left(left) + " (" + h.last.Problem + ")",
		Fix:     "Go on with calls that need no model. " + h.last.Fix,
	}
}

func (h *health) succeed(outage Outage) {
	h.last, h.streak = nil, 0
	if !h.degraded {
		h.note(false, outage)
		return
	}
	h.probeAt = time.Now()
	h.probes++
	if h.probes >= outage.Recover {
		*h = health{}
	}
}

func (h *health) fail(failure *Failure, outage Outage) {
	h.last, h.streak, h.probes = failure, h.streak+1, 0
	failures := h.note(true, outage)
	if h.degraded || outage.Consecutive > 0 && h.streak >= outage.Consecutive ||
		outage.Failures > 0 && failures >= outage.Failures {
		h.degraded, h.probeAt = true, time.Now().Add(outage.Cooldown)
	}
}

// note adds a judgment to the rolling window, and returns the number of failures in it.
func (h *health) note(failed bool, outage Outage) (failures int) {
	h.recent = append(h.recent, failed)
	h.recent = slices.Delete(h.recent, 0, max(0, len(h.recent)-outage.Window))
	for _, failed := range h.recent {
		if failed {
			failures++
		}
	}
	return failures
}

type ledger struct {
	mu      sync.Mutex
	entries map[identity]health
}

func (l *ledger) get(id identity) health {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.entries[id]
}

// record notes how a judgment ended; failure is nil if it was answered.
func (l *ledger) record(id identity, failure *Failure) {
	if failure != nil && failure.Cause == Canceled {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	h, known := l.entries[id]
	switch {
	case failure == nil:
		h.succeed(id.outage)
	case failure.Cause == Failed:
		h.fail(failure, id.outage)
	case failure.Cause == NoKey, failure.Cause == NoModel:
		h = health{} // a login that has gone is no outage
	}
	h.reached, h.used = failure == nil || failure.Cause != NoKey, time.Now()
	if !known {
		l.makeRoom()
	}
	l.entries[id] = h
}

func (l *ledger) makeRoom() {
	if l.entries == nil {
		l.entries = map[identity]health{}
	}
	if len(l.entries) < maxTracked {
		return
	}
	var oldest identity
	var since time.Time
	for id, h := range l.entries {
		if since.IsZero() || h.used.Before(since) {
			oldest, since = id, h.used
		}
	}
	delete(l.entries, oldest)
}
