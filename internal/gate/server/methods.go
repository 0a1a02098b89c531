package server

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/creachadair/jrpc2"

	"jevpermit/internal/gate"
	"jevpermit/internal/protocol"
)

type method func(context.Context, *connection, *jrpc2.Request) (any, error)

// Whether a lever is the user's alone, or may be pulled by a process that an agent started.
const (
	userOnly = true
	anyone   = false
)

var methods = sync.OnceValue(func() map[string]method {
	window := func(w protocol.Window) string { return w.Session }
	rule := func(r protocol.Rule) string { return r.Session }
	edit := func(r protocol.RuleEdit) string { return r.Session }
	return map[string]method{
		protocol.SessionOpen:    plain((*connection).open),
		protocol.SessionClose:   plain((*connection).close),
		protocol.SessionPrompt:  tell((*gate.Link).Prompt),
		protocol.SessionReset:   tell(func(l *gate.Link, r protocol.Reset) { l.Reset(r.Words) }),
		protocol.SessionResult:  plain((*connection).result),
		protocol.SessionWorking: tell(func(l *gate.Link, _ struct{}) { l.Working() }),
		protocol.SessionIdle:    tell((*gate.Link).Idle),
		protocol.GrantTold:      tell(func(l *gate.Link, t protocol.Target) { l.Told(t.ID) }),
		protocol.Judge:          plain((*connection).judge),
		protocol.JudgeCancel:    plain((*connection).cancel),
		protocol.GuardRequest:   plain((*connection).request),

		protocol.Grant:       lever(userOnly, nil, (*gate.Engine).Grant),
		protocol.Refuse:      lever(userOnly, nil, (*gate.Engine).Refuse),
		protocol.Revoke:      lever(anyone, nil, (*gate.Engine).Revoke),
		protocol.Pause:       lever(userOnly, window, (*gate.Engine).Pause),
		protocol.Resume:      lever(anyone, window, (*gate.Engine).Resume),
		protocol.Shadow:      lever(userOnly, window, (*gate.Engine).Shadow),
		protocol.Enforce:     lever(anyone, window, (*gate.Engine).Enforce),
		protocol.Hold:        lever(userOnly, func(s protocol.Switch) string { return s.Session }, (*gate.Engine).Hold),
		protocol.GuardOff:    lever(userOnly, window, (*gate.Engine).GuardOff),
		protocol.GuardOn:     lever(anyone, window, (*gate.Engine).GuardOn),
		protocol.GuardAllow:  lever(userOnly, rule, (*gate.Engine).GuardAllow),
		protocol.GuardDeny:   lever(anyone, rule, (*gate.Engine).GuardDeny),
		protocol.RuleAdd:     lever(userOnly, edit, (*gate.Engine).RuleAdd),
		protocol.RuleRemove:  lever(userOnly, edit, (*gate.Engine).RuleRemove),
		protocol.Contain:     lever(userOnly, func(c protocol.Containing) string { return c.Session }, (*gate.Engine).Contain),
		protocol.AllowDenial: lever(userOnly, nil, (*gate.Engine).AllowDenial),
		protocol.Forget:      lever(userOnly, nil, (*gate.Engine).Forget),
		protocol.Undo:        scoped(userOnly, nil, (*gate.Engine).Undo),

		protocol.GetStatus:      plain((*connection).status),
		protocol.GetPreview:     plain((*connection).preview),
		protocol.GetChanges:     scoped(anyone, nil, (*gate.Engine).Changes),
		protocol.GetDiff:        scoped(anyone, nil, (*gate.Engine).Diff),
		protocol.GetUndoPreview: scoped(anyone, nil, (*gate.Engine).PreviewUndo),
		protocol.Reload:         plain((*connection).reload),
		protocol.Watch:          plain((*connection).watch),
	}
})

// overlaps reports whether later messages may take effect before a method has: it can be slow, and they do not depend on
// it.
func overlaps(name string) bool {
	return slices.Contains([]string{protocol.Judge, protocol.GetChanges, protocol.GetDiff, protocol.GetUndoPreview}, name)
}

// plain decodes a method's params. Unknown ones are ignored, so that a newer client still works.
func plain[P, R any](handle func(*connection, context.Context, P) (R, error)) method {
	return func(ctx context.Context, c *connection, request *jrpc2.Request) (any, error) {
		var params P
		if err := request.UnmarshalParams(&params); err != nil {
			return nil, err
		}
		return handle(c, ctx, params)
	}
}

// tell is a method of a bound connection that has nothing to return.
func tell[P any](handle func(*gate.Link, P)) method {
	return plain(func(c *connection, _ context.Context, params P) (struct{}, error) {
		link, err := c.bound()
		if err == nil {
			handle(link, params)
		}
		return struct{}{}, err
	})
}

// scoped is a method that acts on the caller's scope. session, which may be nil, finds the session that the params name.
func scoped[P, R any](userOnly bool, session func(P) string, act func(*gate.Engine, gate.Scope, P) (R, error)) method {
	return plain(func(c *connection, _ context.Context, params P) (result R, err error) {
		named := ""
		if session != nil {
			named = session(params)
		}
		scope := c.scope(named)
		if userOnly && scope.Agent {
			return result, gate.ErrNotTheUser
		}
		return act(c.engine, scope, params)
	})
}

// lever is a scoped method that answers with a sentence.
func lever[P any](userOnly bool, session func(P) string, pull func(*gate.Engine, gate.Scope, P) (string, error)) method {
	return scoped(userOnly, session, func(e *gate.Engine, scope gate.Scope, params P) (protocol.Done, error) {
		message, err := pull(e, scope, params)
		return protocol.Done{Message: message}, err
	})
}

func (c *connection) result(_ context.Context, result protocol.Result) (protocol.Finished, error) {
	link, err := c.bound()
	if err != nil {
		return protocol.Finished{}, err
	}
	return link.Result(result)
}

func (c *connection) judge(ctx context.Context, call protocol.Call) (protocol.Verdict, error) {
	link, err := c.bound()
	if err != nil {
		return protocol.Verdict{}, err
	}
	if call.Tool == "" {
		return protocol.Verdict{}, &jrpc2.Error{Code: jrpc2.InvalidParams, Message: "judge needs a tool and its input"}
	}
	if call.CallID != "" {
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(ctx)
		defer cancel()
		c.cancels.Store(call.CallID, cancel)
		defer c.cancels.Delete(call.CallID)
	}
	return link.Judge(ctx, call), nil
}

func (c *connection) cancel(_ context.Context, target protocol.Target) (struct{}, error) {
	if cancel, ok := c.cancels.Load(target.ID); ok {
		cancel.(context.CancelFunc)()
	}
	return struct{}{}, nil
}

func (c *connection) request(_ context.Context, rule protocol.Rule) (protocol.Done, error) {
	link, err := c.bound()
	if err != nil {
		return protocol.Done{}, err
	}
	message, err := link.Request(rule)
	return protocol.Done{Message: message}, err
}

func (c *connection) status(_ context.Context, folder protocol.Folder) (protocol.Status, error) {
	status := c.engine.Status(c.scope(""), folder.Cwd)
	status.Version, status.PID = c.version, os.Getpid()
	return status, nil
}

func (c *connection) reload(ctx context.Context, folder protocol.Folder) (protocol.Status, error) {
	c.engine.Reload()
	return c.status(ctx, folder)
}

func (c *connection) preview(_ context.Context, target protocol.Target) (protocol.Preview, error) {
	return c.engine.Preview(c.scope(""), target.ID)
}

func (c *connection) watch(context.Context, struct{}) (struct{}, error) {
	user := !c.scope("").Agent
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.watching {
		return struct{}{}, errors.New("this connection is already watching")
	}
	c.watching = true
	c.startNoticesLocked()
	if user {
		context.AfterFunc(c.ctx, c.engine.Attend())
	}
	return struct{}{}, nil
}
