package gate

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"jevpermit/internal/gate/battery"
	"jevpermit/internal/gate/contain"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gate/saves"
	"jevpermit/internal/protocol"
)

// A judgment is one call on its way to a verdict.
type judgment struct {
	ruleSet
	link    *Link
	engine  *Engine
	session *session
	id      string
	call    protocol.Call
	cwd     string // where the call runs
	started time.Time
	key     func() callKey

	// As they stood when the call came.
	agent  string
	turn   *turn
	paused bool

	// What the local layers make of it.
	local policy.Assessment
	shown shownCall
	// wantsSandbox says that contained mode is on for this client. sandbox is then nil only if it has failed.
	wantsSandbox bool
	sandbox      *contain.Session

	// What the later steps find.
	loss     saves.Loss
	lossRead bool
	answer   jev.Answer
	ruling   battery.Ruling
	refusal  *refusal
	held     time.Duration
	noModel  bool   // it needed a model, and there was none to ask
	revealed bool   // the user passed it although it is of the credential class
	tracked  bool   // the undo store waits to hear that it has ended
	unsaved  bool   // it may change the project, which could not be saved first
	command  string // what the client runs in its place, inside the sandbox
}

// A callKey stands for one exact call: session, folder, tool and raw input.
type callKey [sha256.Size]byte

func (l *Link) begin(ctx context.Context, call protocol.Call) *judgment {
	j := &judgment{
		link: l, engine: l.engine, session: l.session,
		id: strings.ToLower(rand.Text()[:8]), call: call, cwd: l.cwd, started: time.Now(),
	}
	if filepath.IsAbs(call.Cwd) {
		j.cwd = filepath.Clean(call.Cwd)
	}
	j.key = sync.OnceValue(j.hash)
	j.ruleSet = l.currentRules()
	l.engine.locked(func() {
		c := l.session.conversation
		j.agent, j.turn, j.paused = l.session.agent, c.turn, c.levers.windows[pause].open()
	})
	j.findSandbox(ctx)
	j.local = j.assess()
	hideQuotedSecrets(&j.local)
	j.shown = show(call, j.local, l.engine.paths.Home)
	return j
}

// assess has the local layers read the call. In a folder other than the session's, as with a subagent, the call meets
// that folder's protections too, and gains nothing from it.
func (j *judgment) assess() policy.Assessment {
	call := policy.Call{
		Tool: j.call.Tool, Input: j.call.Input, Shells: j.call.Shells, ReadOnlyHint: j.call.ReadOnlyHint,
		Cwd: j.cwd, Root: j.link.root, History: j.session.conversation.files, Engine: j.engine.pid,
		Prefix: j.call.Prefix, Contained: j.wantsSandbox, SandboxFailed: j.wantsSandbox && j.sandbox == nil,
	}
	if j.sandbox != nil {
		call.Registries = j.sandbox.Registries()
	}
	local := j.policy.Assess(call)
	if j.cwd == j.link.root || local.Outcome == policy.Block {
		return local
	}
	if files := j.engine.loader.For(j.cwd); len(files.Project) == 0 && files.Broken == nil {
		return local
	}
	there := j.link.rulesOf(j.cwd, &j.session.folderPolicies).policy.Assess(call)
	stricter := there.Outcome < local.Outcome && there.Outcome != policy.Judge
	protected := there.Sensitive && !local.Sensitive && there.Outcome <= local.Outcome
	if stricter || protected {
		return there
	}
	return local
}

// hash ignores the order of keys and the spelling of escapes, which a model's retry may change.
func (j *judgment) hash() callKey {
	input := jsontext.Value(j.call.Input).Clone()
	err := input.Format(
		jsontext.ReorderRawObjects(true), jsontext.PreserveRawStrings(false), jsontext.AllowInvalidUTF8(false))
	if err != nil {
		input = jsontext.Value(j.call.Input)
	}
	sum := sha256.New()
	fmt.Fprintf(sum, "%q%q%q", j.session.id, j.cwd, j.call.Tool)
	sum.Write(input)
	return callKey(sum.Sum(nil))
}
