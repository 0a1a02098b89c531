package demo

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"jevpermit/config"
	"jevpermit/internal/gate/contain"
	"jevpermit/internal/protocol"
)

const (
	pace = 900 * time.Millisecond
	// historyRounds is enough for the Stats and Rules views to have something to show.
	historyRounds = 5
)

// A player acts as the agent of each sample project: it asks for judgments, and retries what is granted.
type player struct {
	paths   config.Paths
	model   *model
	granted chan string // ids of judgments

	agents  map[string]*protocol.Client // by project
	refused map[string]step             // by the id of the judgment
	lostBy  string                      // the id of the last call that overwrote the user's notes
}

// playHistory fills the log at once, with the last round in shadow.
func (p *player) playHistory(ctx context.Context) error {
	defer p.leave(ctx)
	if err := p.join(ctx); err != nil {
		return err
	}
	user, err := protocol.Dial(p.paths.Socket, nil)
	if err != nil {
		return err
	}
	defer user.Close()
	for round := range historyRounds {
		if round == historyRounds-1 {
			if _, err := user.Pull(ctx, protocol.Shadow, protocol.Window{}); err != nil {
				return err
			}
		}
		for _, s := range script() {
			if err := p.play(ctx, s, false); err != nil {
				return err
			}
		}
		// The user gets their notes back, so that the next round can lose them again.
		undo := protocol.UndoRequest{ID: p.lostBy, Cwd: filepath.Join(p.paths.Home, shop)}
		if _, err := user.Pull(ctx, protocol.Undo, undo); err != nil {
			return err
		}
	}
	_, err = user.Pull(ctx, protocol.Enforce, protocol.Window{})
	return err
}

// playLive plays the script over and over, at an agent's pace.
func (p *player) playLive(ctx context.Context) error {
	defer p.leave(ctx)
	steps := script()
	err := p.join(ctx)
	if err == nil {
		p.contain(ctx, billing)
	}
	for next := 0; err == nil; {
		select {
		case <-ctx.Done():
			return ctx.Err()
		case id := <-p.granted:
			err = p.retry(ctx, id)
		case <-time.After(pace):
			err = p.play(ctx, steps[next%len(steps)], true)
			next++
		}
	}
	return err
}

func (p *player) play(ctx context.Context, s step, slow bool) error {
	agent := p.agents[s.project]
	if s.words != "" {
		if err := agent.Call(ctx, protocol.SessionPrompt, protocol.Prompt{Text: s.words}, nil); err != nil {
			return err
		}
	}
	input, err := json.Marshal(s.input)
	if err != nil {
		return err
	}
	p.model.expect(s.readings, slow)
	var v protocol.Verdict
	call := protocol.Call{Tool: s.tool, Input: input, CallID: rand.Text()}
	if err := agent.Call(ctx, protocol.Judge, call, &v); err != nil {
		return err
	}
	if !v.Allowed() {
		p.refused[v.ID] = s.after("")
		return nil
	}
	if err := p.writeFile(s, v.ID); err != nil {
		return err
	}
	return agent.Call(ctx, protocol.SessionResult, protocol.Result{CallID: call.CallID}, nil)
}

// writeFile carries out an allowed write, if it lies within the sample project.
func (p *player) writeFile(s step, id string) error {
	path, _ := s.input["path"].(string)
	content, _ := s.input["content"].(string)
	if !filepath.IsLocal(path) || strings.HasPrefix(path, "~") {
		return nil
	}
	if path == notesFile {
		p.lostBy = id
	}
	path = filepath.Join(p.paths.Home, s.project, path)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, []byte(content), 0o600)
}

// contain turns contained mode on for one project's session. Where no sandbox can start, the demo goes on without.
func (p *player) contain(ctx context.Context, project string) {
	if p.paths.Binary == "" {
		return
	}
	if _, err := contain.Probe(p.paths); err == nil {
		_, _ = p.agents[project].Pull(ctx, protocol.Contain, protocol.Containing{On: true})
	}
}

// retry takes as long as an agent would, which lets the grant's countdown be seen.
func (p *player) retry(ctx context.Context, id string) error {
	s, ok := p.refused[id]
	if !ok {
		return nil
	}
	if err := p.agents[s.project].Call(ctx, protocol.GrantTold, protocol.Target{ID: id}, nil); err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(2 * pace):
		return p.play(ctx, s, true)
	}
}

func (p *player) join(ctx context.Context) error {
	p.agents, p.refused = map[string]*protocol.Client{}, map[string]step{}
	for _, project := range []string{shop, billing} {
		agent, err := protocol.Dial(p.paths.Socket, p.hear)
		if err != nil {
			return err
		}
		p.agents[project] = agent
		open := protocol.Open{
			ID: "demo-" + strings.ToLower(rand.Text()[:8]), Agent: "demo", Cwd: filepath.Join(p.paths.Home, project),
			Offers: []string{protocol.OfferNotices, protocol.OfferContain},
		}
		if err := agent.Call(ctx, protocol.SessionOpen, open, nil); err != nil {
			return err
		}
	}
	return nil
}

func (p *player) hear(method string, params json.RawMessage) {
	var notice protocol.Notice
	if method == protocol.GrantNotice && json.Unmarshal(params, &notice) == nil && notice.ID != "" {
		select {
		case p.granted <- notice.ID:
		default:
		}
	}
}

func (p *player) leave(ctx context.Context) {
	for _, agent := range p.agents {
		_ = agent.Call(ctx, protocol.SessionClose, struct{}{}, nil)
		agent.Close()
	}
}
