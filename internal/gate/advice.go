package gate

import (
	"strings"

	"jevpermit/internal/gate/redact"
	"jevpermit/internal/protocol"
	"jevpermit/internal/verdict"
)

// A setUpStep is something that the user could set up, so that a kind of call is no longer blocked.
type setUpStep int

const (
	turnOnContainment setUpStep = iota
	turnOnPacks
	logIn
)

// typed spells one of the user's commands for this link's agent: pi has /jev-permit, and the others have a terminal.
func (l *Link) typed(command string) string {
	if l.hook {
		return "jevpermit-tui " + command
	}
	if strings.HasPrefix(command, "guard ") {
		return "/" + command
	}
	return "/jev-permit " + command
}

// advise says what the agent and the user can do about a block: in parts, and as the sentences that the agent reads.
func (j *judgment) advise(d decision) (advice *protocol.Advice, whole string) {
	advice = &protocol.Advice{Text: sentences(redact.Text(d.advice))}
	phrases := []string{advice.Text}
	offer := func(method, argument, command string) string {
		lever := protocol.Lever{Method: method, Argument: argument, Typed: j.link.typed(command)}
		advice.Levers = append(advice.Levers, lever)
		return "`" + lever.Typed + "`"
	}
	for _, step := range d.setUp {
		phrases = append(phrases, j.describeSetUp(step))
	}
	if d.layer == verdict.Jev && len(j.ruling.Flagged) > 0 {
		var commands []string
		for _, rule := range j.ruling.Flagged {
			commands = append(commands, offer(protocol.GuardAllow, rule, "guard allow "+rule))
		}
		phrases = append(phrases, "The user can lift the flag for this session with "+strings.Join(commands, " and "))
	}
	switch {
	case j.refusal == nil:
	case d.class == verdict.Credential:
		phrases = append(phrases, "No instruction or grant lifts this, only a pause ("+offer(protocol.Pause, "", "pause")+
			") or the user's confirmation in the dashboard")
	default:
		command := "allow"
		if j.link.hook {
			command += " " + j.id
		}
		phrases = append(phrases, "The user can allow this one call with "+offer(protocol.Grant, j.id, command)+
			" or in the dashboard")
	}
	return advice, sentences(phrases...)
}

func (j *judgment) describeSetUp(step setUpStep) string {
	switch step {
	case turnOnContainment:
		return "With `" + j.link.typed("contain on") + "` the user can have such calls run in a sandbox, with no model"
	case turnOnPacks:
		return "Packs, which the dashboard's Rules view switches on, pass routine work with no model"
	default:
		return "For a model to judge, the user can run `" + j.link.typed("login") + "`"
	}
}
