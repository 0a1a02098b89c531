package gate_test

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"jevpermit/config"
	"jevpermit/internal/gate"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

// A rig is an engine on a fake clock, with real files. It has no key, so its agents' classifiers stand in for the model.
type rig struct {
	*testing.T
	*gate.Engine
	paths   config.Paths
	project string
}

var everyone = gate.Scope{}

func withRig(t *testing.T, settings string, test func(*rig)) {
	t.Helper()
	home, err := filepath.EvalSymlinks(t.TempDir())
	lab.Must(t, err)
	synctest.Test(t, func(t *testing.T) {
		r := &rig{T: t, project: filepath.Join(home, "app")}
		r.paths = config.Paths{
			Home:   home,
			Agent:  filepath.Join(home, ".pi/agent"),
			Temp:   "/tmp",
			Socket: filepath.Join(home, "gate.sock"),
		}
		lab.Must(t, os.MkdirAll(r.project, 0o700))
		r.write(r.paths.Config(), "{"+settings+"}")
		r.Engine = gate.New(r.paths, jev.NewClient(r.paths, func(string) string { return "" }, "test"))
		defer r.Close()
		test(r)
	})
}

func (r *rig) write(path, content string) {
	r.Helper()
	lab.Must(r, os.MkdirAll(filepath.Dir(path), 0o700))
	lab.Must(r, os.WriteFile(path, []byte(content), 0o600))
}

// must takes the results of a lever that has to work.
func (r *rig) must(_ string, err error) {
	r.Helper()
	lab.Must(r, err)
}

// fails takes the results of a lever, and returns a check that its error says something.
func (r *rig) fails(_ string, err error) (saying func(string)) {
	return func(part string) {
		r.Helper()
		if err == nil || !strings.Contains(err.Error(), part) {
			r.Fatalf("got error %v, want one that says %q", err, part)
		}
	}
}

func (r *rig) says(text string, parts ...string) {
	r.Helper()
	lab.Says(r, text, parts...)
}

func (r *rig) omits(text string, parts ...string) {
	r.Helper()
	lab.Omits(r, text, parts...)
}

func (r *rig) same(got, want any) {
	r.Helper()
	lab.Same(r, got, want)
}

func (r *rig) records(kind store.Kind) (records []store.Record) {
	r.Helper()
	synctest.Wait()
	_, err := store.Scan(context.Background(), r.paths.Log(), func(record store.Record) {
		if record.Kind == kind {
			records = append(records, record)
		}
	}, nil)
	lab.Must(r, err)
	return records
}

// acts lists the log's windows or levers, as "pause open by user" or "grant by user".
func (r *rig) acts(kind store.Kind) string {
	var acts []string
	for _, record := range r.records(kind) {
		acts = append(acts, strings.TrimSpace(record.Window+" "+record.Action+" by "+record.By))
	}
	return strings.Join(acts, ", ")
}

// refusals waits for whatever is under way, and returns the picker's entries.
func (r *rig) refusals() []protocol.Refusal {
	synctest.Wait()
	return r.Status(everyone, "").Refusals
}

func (r *rig) newest() protocol.Refusal {
	r.Helper()
	refusals := r.refusals()
	if len(refusals) == 0 {
		r.Fatal("the picker is empty")
	}
	return refusals[len(refusals)-1]
}

func seconds(n float64) protocol.Window { return protocol.Window{Seconds: &n} }

func target(id string) protocol.Target { return protocol.Target{ID: id} }

// An agent is a connected session.
type agent struct {
	*gate.Link
	r *rig

	mu       sync.Mutex
	readings lab.Readings
	failure  string
	delay    time.Duration
	asked    []protocol.Classification
	notices  []string // methods
}

func (r *rig) agent(id string, offers ...string) *agent {
	r.Helper()
	a := r.open(protocol.Open{ID: id, Cwd: r.project, Offers: offers}, nil)
	a.Prompt(protocol.Prompt{Text: "Make the parser faster."})
	return a
}

func (r *rig) open(open protocol.Open, parent *gate.Link) *agent {
	r.Helper()
	a := &agent{r: r}
	open.Agent, open.Offers = "pi", append(open.Offers, protocol.OfferClassify)
	var err error
	a.Link, err = r.Open(open, a, parent)
	lab.Must(r, err)
	return a
}

func (a *agent) scope() gate.Scope { return gate.Scope{Session: a.ID()} }

func (a *agent) reading(readings lab.Readings) *agent {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.readings, a.failure = readings, ""
	return a
}

func (a *agent) Notify(method string, _ any) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.notices = append(a.notices, method)
}

func (a *agent) heard(method string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Contains(a.notices, method)
}

func (a *agent) Classify(ctx context.Context, request protocol.Classification) (protocol.Classified, error) {
	select {
	case <-time.After(a.delay):
	case <-ctx.Done():
		return protocol.Classified{}, ctx.Err()
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.asked = append(a.asked, request)
	if a.failure != "" {
		return protocol.Classified{Error: a.failure}, nil
	}
	result := protocol.Classified{Model: "scripted", Readings: map[string]*float64{}}
	for id := range request.Questions {
		result.Readings[id] = new(a.readings.Of(id))
	}
	return result, nil
}

// sent is the state of the last request.
func (a *agent) sent() string { return string(a.asked[len(a.asked)-1].State) }

func toolCall(tool string, input map[string]any) protocol.Call {
	raw, _ := json.Marshal(input)
	return protocol.Call{Tool: tool, Input: raw}
}

func bash(command string) protocol.Call { return toolCall("bash", map[string]any{"command": command}) }

func write(path, content string) protocol.Call {
	return toolCall("write", map[string]any{"path": path, "content": content})
}

// expect has a call judged, and wants an outcome such as "blocked jev".
func (a *agent) expect(call protocol.Call, want string) protocol.Verdict {
	a.r.Helper()
	return a.r.outcome(a.Judge(context.Background(), call), want)
}

func (r *rig) outcome(v protocol.Verdict, want string) protocol.Verdict {
	r.Helper()
	if got := v.Status + " " + v.Layer; got != want {
		r.Fatalf("got %s, want %s: %s %q", got, want, v.Reason, v.Widget)
	}
	return v
}

// start has a call judged in the background, and returns once it is held or waits for the model.
func (a *agent) start(ctx context.Context, call protocol.Call) <-chan protocol.Verdict {
	verdict := make(chan protocol.Verdict, 1)
	go func() { verdict <- a.Judge(ctx, call) }()
	synctest.Wait()
	return verdict
}

// requests counts what the model was asked, also while the engine probes by itself.
func (a *agent) requests() int {
	a.mu.Lock()
	defer a.mu.Unlock()
	return len(a.asked)
}
