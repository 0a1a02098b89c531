// Package contain is the gate's side of contained mode. It turns the settings and the policy into a plan for
// package sandbox, and turns what the sandbox refused into advice for the agent.
package contain

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"jevpermit/config"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gitread"
	"jevpermit/internal/sandbox"
	"jevpermit/internal/verdict"
)

// retryAfter is how long a sandbox that could not start is left alone.
const retryAfter = 30 * time.Second

// Options describe the agent's session.
type Options struct {
	Cwd    string            // where it was opened
	Env    map[string]string // its environment, or a part of it
	Policy *policy.Policy
	// OnChange is called, from any goroutine, when the answer of Failure may have changed. It may be nil.
	OnChange func()
	// NoLandlock and NoOverlay have the sandbox behave as on a kernel that lacks them.
	NoLandlock, NoOverlay bool
}

// A Call is a command that was allowed to run inside.
type Call struct {
	ID       string // unique in the session; Finish takes it
	Command  string
	Hosts    []string // from `# needs:`
	Paths    []string // from `# needs:`; absolute
	Settings *config.Snapshot
	Policy   *policy.Policy
}

// An Outcome is what the sandbox has to say about a call that has ended.
type Outcome struct {
	Denials []verdict.Denial
	// Note is for the agent, after the call's output. It is empty if there is nothing to say.
	Note string
}

// An UnavailableError says why no sandbox can be used, and what the user can do about it.
type UnavailableError struct {
	Reason string // one line
	Fix    string // may have several lines, with commands to copy
}

func (e *UnavailableError) Error() string { return e.Reason }

// A Session is one agent session's sandbox. It is safe for concurrent use.
type Session struct {
	paths      config.Paths
	options    Options
	project    policy.Project
	tracked    func() (map[string]bool, error) // the files in git's index when the session opened, with their folders
	registries func() registries

	starting sync.Mutex // held while a sandbox starts

	mu       sync.Mutex
	sandbox  *sandbox.Sandbox
	failure  error
	failedAt time.Time
	calls    map[string]offered
	closed   bool

	looking sync.Mutex // guards what follows, and is held while the disk is searched
	finder  finder
	planted planted
}

type offered struct {
	*sandbox.Call
	asked Call
}

// NewSession notes what git tracks now. It starts nothing, and returns at once.
func NewSession(paths config.Paths, options Options) *Session {
	s := &Session{paths: paths, options: options, project: options.Policy.ProjectOf(options.Cwd), calls: map[string]offered{}}
	s.paths.Home = options.Policy.Resolve(paths.Home)
	s.paths.Agent = options.Policy.Resolve(paths.Agent)
	s.tracked = sync.OnceValues(func() (map[string]bool, error) { return trackedIn(s.project) })
	s.registries = sync.OnceValue(func() registries { return askRegistries(options.Env, s.project.Root) })
	go s.tracked() //nolint:errcheck // each plan gets the error
	return s
}

func trackedIn(project policy.Project) (map[string]bool, error) {
	tracked := map[string]bool{}
	if project.GitDir == "" {
		return tracked, nil
	}
	files, err := gitread.Run(project.Root, nil, "ls-files", "-z", "--recurse-submodules")
	if errors.Is(err, gitread.ErrNoRepository) {
		return tracked, nil
	}
	for _, file := range gitread.Records(files) {
		for ; file != "." && !tracked[file]; file = filepath.Dir(file) {
			tracked[file] = true
		}
	}
	return tracked, err
}

// Ready starts the sandbox unless it runs, and has it prove itself. It is cheap once that has happened.
// Its error is an *UnavailableError, or the context's.
func (s *Session) Ready(ctx context.Context) error {
	s.starting.Lock()
	defer s.starting.Unlock()
	s.mu.Lock()
	old := s.sandbox
	failure := s.failure
	failedAt := s.failedAt
	closed := s.closed
	s.mu.Unlock()
	switch {
	case closed:
		return &UnavailableError{Reason: "the session has ended"}
	case old != nil && old.Running():
		return nil
	case failure != nil && time.Since(failedAt) < retryAfter:
		return failure
	case old != nil:
		old.Close()
	}
	go s.registries()
	started, err := start(ctx, s.paths, s.options)
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	s.mu.Lock()
	s.sandbox, s.failure, s.failedAt = started, err, time.Now()
	s.mu.Unlock()
	if s.options.OnChange != nil {
		s.options.OnChange()
	}
	return err
}

func start(ctx context.Context, paths config.Paths, options Options) (*sandbox.Sandbox, error) {
	removeAbandonedStores(paths)
	store := filepath.Join(paths.SandboxStore(), fmt.Sprint(os.Getpid(), "-", rand.Text()[:8]))
	started, err := sandbox.Start(ctx, sandbox.Options{
		Binary: paths.Binary, Store: store, OnChange: options.OnChange, NoLandlock: options.NoLandlock,
		NoOverlay: options.NoOverlay,
	})
	if err != nil {
		reason, fix := sandbox.Explain(err, paths.Binary)
		return nil, &UnavailableError{Reason: reason, Fix: fix}
	}
	return started, nil
}

// removeAbandonedStores removes the private caches of engines that were killed.
func removeAbandonedStores(paths config.Paths) {
	stores, _ := os.ReadDir(paths.SandboxStore())
	for _, store := range stores {
		owner, _, _ := strings.Cut(store.Name(), "-")
		if pid, err := strconv.Atoi(owner); err == nil && pid > 0 && errors.Is(syscall.Kill(pid, 0), syscall.ESRCH) {
			sandbox.RemoveStore(filepath.Join(paths.SandboxStore(), store.Name()))
		}
	}
}

// Probe starts a sandbox, has it prove itself, and ends it. Its error is an *UnavailableError.
// The notes name what this machine's sandbox has to do without.
func Probe(paths config.Paths) (notes []string, err error) {
	started, err := start(context.Background(), paths, Options{})
	if err != nil {
		return nil, err
	}
	defer started.Close()
	return started.Lacks(), nil
}

// Failure returns the *UnavailableError of the last Ready, or nil. It does no I/O.
func (s *Session) Failure() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.failure
}

// Registries lists the hosts, as host:port, that the user's npm, Go and pip report. It waits for them the first time.
func (s *Session) Registries() []string { return s.registries().hosts }

// Prepare returns the text that the client runs with bash -c in the call's place. That text works once.
// After an error the call must not run at all.
func (s *Session) Prepare(call Call) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.sandbox == nil || !s.sandbox.Running() {
		return "", errors.New("it has ended; make the call again")
	}
	ticket := s.sandbox.Offer(call.Command, func() (sandbox.Plan, error) { return s.plan(call) })
	s.calls[call.ID] = offered{ticket, call}
	return ticket.Text(), nil
}

// Finish ends a call, and withdraws its command if that was never run. An unknown id gives an empty Outcome.
func (s *Session) Finish(id, output string, failed bool) Outcome {
	s.mu.Lock()
	call, known := s.calls[id]
	delete(s.calls, id)
	running := s.sandbox
	s.mu.Unlock()
	if !known || running == nil {
		return Outcome{}
	}
	report := call.Finish()
	if report.Layout == nil {
		return Outcome{}
	}
	denials := s.denials(call.asked, report, output, failed)
	return Outcome{Denials: denials, Note: note(denials, s.sweep(call.asked.Policy, report.Layout.Absent), running.Exposed())}
}

// HasJobs reports whether a process that a call left behind still runs.
func (s *Session) HasJobs() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sandbox != nil && s.sandbox.HasJobs()
}

// Close ends the sandbox and everything that runs in it.
func (s *Session) Close() {
	s.starting.Lock()
	defer s.starting.Unlock()
	hadJobs := s.HasJobs()
	s.mu.Lock()
	running := s.sandbox
	s.sandbox, s.closed = nil, true
	s.mu.Unlock()
	if running != nil {
		running.Close()
	}
	s.looking.Lock()
	defer s.looking.Unlock()
	if hadJobs {
		s.planted.setAside()
	}
	s.finder.close()
}
