package gate

import (
	"context"
	"errors"
	"time"

	"jevpermit/internal/gate/saves"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/verdict"
)

// How long a call waits for the project to be saved: an ordinary one, and one that rests on the save.
const (
	saveWait     = 2 * time.Second
	longSaveWait = 20 * time.Second
)

func (l *Link) project(rules ruleSet) saves.Project {
	return saves.Project{Folder: l.root, Settings: rules.settings, Policy: rules.policy}
}

// save has the project saved for a call that may change it.
func (j *judgment) save(ctx context.Context, d decision) {
	if !j.local.MayChange || j.tracked {
		return
	}
	j.endUnreportedCalls()
	wait := saveWait
	if j.local.Destroys || d.layer == verdict.Contained {
		wait = longSaveWait
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	var err error
	j.tracked, err = j.engine.saves.Before(ctx, j.link.project(j.ruleSet), saves.Call{
		ID: j.id, Session: j.session.id, Tool: j.call.Tool, Summary: j.shown.summary,
		Effects: j.local.Effects, Hazards: j.local.Hazards, HasJobs: j.sandbox != nil && j.sandbox.HasJobs(),
	})
	j.unsaved = err != nil
}

// restsOnSave reports whether the call passed only because what it does could be undone.
func (j *judgment) restsOnSave(d decision) bool {
	return d.layer == verdict.Contained || d.layer == verdict.Jev && j.local.Destroys && j.loss.Saved
}

// readLoss finds what the call's deletes and discards would destroy, once.
func (j *judgment) readLoss(ctx context.Context) {
	if j.lossRead || !j.local.Destroys {
		return
	}
	j.endUnreportedCalls()
	ctx, cancel := context.WithTimeout(ctx, longSaveWait)
	defer cancel()
	j.loss = j.engine.saves.WouldLose(ctx, j.link.project(j.ruleSet), j.local.Effects)
	j.lossRead = true
}

// losesNothing reports whether a call that would be contained, but for what it deletes, deletes none of the user's work.
func (j *judgment) losesNothing(ctx context.Context) bool {
	j.readLoss(ctx)
	return j.local.ContainedUnlessLost && j.loss.Known && j.loss.Saved && len(j.loss.Files) == 0
}

// projectOf finds the project that a request means: that of the scope's session, or else that of the folder.
func (e *Engine) projectOf(scope Scope, folder string) (saves.Project, error) {
	var link *Link
	e.locked(func() {
		if s := e.findLocked(scope.Session); s != nil {
			link = s.newestLinkLocked()
		}
	})
	switch {
	case link != nil:
		project := link.project(link.currentRules())
		project.ForAgent = scope.Agent
		return project, nil
	case folder == "":
		return saves.Project{}, errors.New("name the project's folder in cwd, or open a session first")
	}
	rules := e.newRuleSet(e.loader.For(folder))
	return saves.Project{Folder: folder, Settings: rules.settings, Policy: rules.policy, ForAgent: scope.Agent}, nil
}

// Changes lists what has happened to a project's files.
func (e *Engine) Changes(scope Scope, request protocol.UndoRequest) (protocol.Changes, error) {
	project, err := e.projectOf(scope, request.Cwd)
	if err != nil {
		return protocol.Changes{}, err
	}
	return e.saves.Changes(project)
}

// Diff shows one change.
func (e *Engine) Diff(scope Scope, request protocol.UndoRequest) (protocol.Diff, error) {
	project, err := e.projectOf(scope, request.Cwd)
	if err != nil {
		return protocol.Diff{}, err
	}
	return e.saves.Diff(project, request.ID)
}

// PreviewUndo says what Undo would do.
func (e *Engine) PreviewUndo(scope Scope, request protocol.UndoRequest) (protocol.UndoPreview, error) {
	project, err := e.projectOf(scope, request.Cwd)
	if err != nil {
		return protocol.UndoPreview{}, err
	}
	e.endAllUnreportedCalls()
	return e.saves.Preview(project, request.ID, request.Mode)
}

// Undo takes a change back, and tells the agents that work in the project.
func (e *Engine) Undo(scope Scope, request protocol.UndoRequest) (protocol.Undone, error) {
	project, err := e.projectOf(scope, request.Cwd)
	if err != nil {
		return protocol.Undone{}, err
	}
	e.endAllUnreportedCalls()
	undone, err := e.saves.Undo(project, request.ID, request.Mode)
	if err != nil {
		return protocol.Undone{}, err
	}
	var told []*session
	for _, link := range e.newestLinks() {
		if project.Policy.ProjectOf(link.root).Root == project.Root() {
			told = append(told, link.session)
		}
	}
	e.update(func() {
		for _, s := range told {
			s.tellAgentLocked(protocol.Notice{Text: undone.Notice, Quiet: true})
		}
		record := store.Record{
			Action: protocol.Undo, ID: request.ID, Scope: request.Mode, Cwd: project.Root(), Summary: undone.Message,
			CallsUndone: undone.Calls,
		}
		e.logLeverLocked(record, nil, scope.actor())
	})
	return undone.Undone, nil
}

// Forget erases a project's undo store.
func (e *Engine) Forget(scope Scope, folder protocol.Folder) (string, error) {
	project, err := e.projectOf(scope, folder.Cwd)
	if err != nil {
		return "", err
	}
	message, err := e.saves.Forget(project)
	if err == nil {
		e.update(func() {
			e.logLeverLocked(store.Record{Action: protocol.Forget, Cwd: project.Root()}, nil, scope.actor())
		})
	}
	return message, err
}

func (e *Engine) endAllUnreportedCalls() {
	e.update(func() {
		for _, s := range e.sessions {
			e.endCallsLocked(s, func(call *runningCall) bool { return !call.awaited || len(s.links) == 0 })
		}
	})
}
