package report

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
)

// Status writes the engine's state as it stands at now.
func Status(out io.Writer, status protocol.Status, now time.Time) error {
	p := newPage()
	p.row("mode", mode(status.State, now))
	p.row("profile", status.Profile)
	p.row(
		"model",
		text.Dotted(strings.TrimSuffix(status.Provider+"/"+status.Model, "/"),
			text.When(!status.HasKey && status.Provider != "none", "no key")),
	)
	p.field("undo", text.When(status.UndoBytes > 0, text.Bytes(status.UndoBytes)+" saved"))
	p.row("engine", text.Dotted(status.Version, fmt.Sprintf("pid %d", status.PID)))

	problems := slices.Clone(status.Problems)
	if len(status.Sessions) == 0 {
		p.section("No session is connected.")
	} else {
		p.section("session", "agent", "folder", "state", "doing")
	}
	for _, s := range status.Sessions {
		p.row(shortID(s.ID), s.Agent, s.Cwd, text.Dotted(
			mode(s.State, now), text.When(s.Parent != "", "subagent of "+shortID(s.Parent)),
			text.When(s.HasKey && !status.HasKey, "has its own key"), guard(s.Guard), s.Name,
		), text.Dotted(s.Activity, s.Doing, s.Task))
		for _, problem := range s.Problems {
			if !slices.Contains(problems, problem) {
				problems = append(problems, problem)
			}
		}
	}
	if line := refusals(status.Refusals); line != "" {
		p.section(line + "; `jevpermit-tui allow` lists them.")
	}
	if len(problems) > 0 {
		p.row()
	}
	for _, problem := range problems {
		p.row("! " + problem.Text)
	}
	return p.print(out)
}

func mode(s protocol.State, now time.Time) string {
	left := func(until time.Time) string { return text.Left(until.Sub(now)) }
	return text.Dotted(
		text.When(!s.PausedUntil.IsZero(), "paused for "+left(s.PausedUntil)),
		text.When(!s.ProbeAt.IsZero() || s.Mode == protocol.ModeDegraded, "degraded, next try in "+left(s.ProbeAt)),
		text.When(!s.ShadowUntil.IsZero(), "shadow for "+left(s.ShadowUntil)),
		text.When(s.Mode == protocol.ModeTripped, "breaker tripped"),
		text.When(s.Mode == protocol.ModeEnforcing, s.Mode),
		text.When(s.Contain == protocol.ContainOn, "contained"),
		text.When(s.Contain == protocol.ContainFailed, "the sandbox failed"),
		text.When(s.Hold, "refusals are held"),
	)
}

func guard(g *protocol.Guard) string {
	if g == nil {
		return ""
	}
	var asked []string
	for _, request := range g.Requests {
		asked = append(asked, request.Rule)
	}
	return text.Dotted(
		fmt.Sprintf("guard: %d checked, %d unchecked, %d blocked", g.Checked, g.Unchecked, g.Blocked),
		text.When(len(g.Allowed) > 0, "allows "+strings.Join(g.Allowed, ", ")),
		text.When(len(asked) > 0, "asks for "+strings.Join(asked, ", ")),
	)
}

func refusals(all []protocol.Refusal) string {
	open, held := 0, 0
	for _, r := range all {
		if r.Open() {
			open++
		}
		if r.State == protocol.StateHeld {
			held++
		}
	}
	return text.When(open > 0,
		text.Count(open, "refused call")+text.When(held > 0, fmt.Sprintf(", %d waiting for your answer", held)))
}
