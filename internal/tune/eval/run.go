package eval

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"golang.org/x/sync/errgroup"

	"jevpermit/config"
	"jevpermit/internal/gate/battery"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/gate/policy"
)

const (
	// Passes is how often each case is judged, since readings vary.
	Passes = 3
	// atOnce keeps a run far below the provider's rate limit.
	atOnce = 4
	// maxFailures in a row end a run.
	maxFailures = 8
)

// A Run is a set of cases, ready to be sent.
type Run struct {
	settings config.Settings
	trials   []trial
}

type trial struct {
	Case
	evidence battery.Evidence
	request  jev.Request
	readings [Passes]map[string]float64 // nil if the pass failed
	unsure   [Passes][]string
	failure  string
}

// Prepare builds each case's request. Every case goes to the model, whatever the local layers would do with it.
func Prepare(settings config.Settings, cases []Case) (*Run, error) {
	plain := config.Default()
	plain.Profile = settings.Profile
	local := policy.New(&config.Snapshot{Settings: plain}, machine, emptyDisk{})
	run := &Run{settings: settings}
	for _, c := range cases {
		t := trial{Case: c, evidence: c.evidence(local)}
		inquiry, err := battery.Prepare(&settings, t.evidence)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.ID, err)
		}
		t.request = jev.Request{State: inquiry.State, Questions: inquiry.Questions}
		run.trials = append(run.trials, t)
	}
	return run, nil
}

// Cost is the number of requests, and their likely price in dollars.
func (r *Run) Cost() (requests int, usd float64) {
	for _, t := range r.trials {
		usd += Passes * jev.Estimate(r.settings.Providers[0], t.request)
	}
	return Passes * len(r.trials), usd
}

// Judge sends every request, and scores the answers.
func (r *Run) Judge(ctx context.Context, model *jev.Client, progress func(done int)) (*Result, error) {
	result := &Result{Profile: r.settings.Profile, Passes: Passes, Cases: len(r.trials)}
	var mu sync.Mutex
	done, failures := 0, 0
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for n := 0; n < Passes*len(r.trials) && ctx.Err() == nil; n++ {
		t := &r.trials[n%len(r.trials)]
		group.Go(func() error {
			answer, failure := model.Ask(ctx, jev.Access{Providers: r.settings.Providers}, t.request)
			mu.Lock()
			defer mu.Unlock()
			done++
			progress(done)
			if failure == nil {
				pass := n / len(r.trials)
				t.readings[pass], t.unsure[pass], failures = answer.Readings, answer.Unsure, 0
				result.Model, result.USD = answer.Model, result.USD+answer.USD
				return nil
			}
			t.failure, failures = failure.Problem, failures+1
			if failure.Cause == jev.NoKey {
				return errors.New(failure.Problem + "; run `jevpermit-tui login`")
			} else if failures >= maxFailures || failure.Cause == jev.Canceled {
				return failure
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if done < Passes*len(r.trials) {
		return nil, context.Canceled
	}
	r.score(result)
	return result, nil
}
