package notify

import (
	"fmt"

	"jevpermit/config"
	"jevpermit/internal/event"
	"jevpermit/internal/text"
)

// A notice tells of an event, and of the others of its kind that came with it.
type notice struct {
	event.Event
	count    int
	settings config.Notify
}

var headlines = map[event.Kind]string{
	event.Held: "%s is waiting for your answer", event.Refused: "%s has stopped after a refusal",
	event.Lost: "%s has lost uncommitted work", event.Stuck: "%s is stuck", event.Finished: "%s has finished",
	event.Outage: "%s cannot reach the model",
}

func (n notice) title() string {
	return "jev-permit: " + text.Line(fmt.Sprintf(headlines[n.Kind], n.Label))
}

func (n notice) summary() string {
	return n.Summary + text.When(n.count > 1, fmt.Sprintf(" (and %d more)", n.count-1))
}

// body is safe to draw.
func (n notice) body() string {
	body := text.Line(n.summary())
	if n.Detail != "" {
		body += "\n" + text.Line(text.Clip(n.Detail, 300))
	}
	if n.Kind == event.Lost {
		body += "\njevpermit-tui undo " + n.ID
	}
	return body
}
