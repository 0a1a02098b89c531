package gate

import (
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"jevpermit/config"
	"jevpermit/config/questions"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

// widgetWidth is how much of the call the widget shows.
const widgetWidth = 80

// addWidget adds what pi shows the user: the widget's lines, and a warning.
func (j *judgment) addWidget(v *protocol.Verdict, d decision, took time.Duration) {
	v.Warning = text.Line(j.profile.warning(j, d))
	if fault := j.engine.log.lastFault(); fault != nil {
		v.Warning = logProblem(fault).Text
	}
	if j.settings.Gate.Records == config.RecordsOff {
		return
	}
	word, route, reading := "deny", d.layer.Label(), ""
	if d.allowed {
		word = "allow"
	}
	if (d.layer == verdict.Jev || d.layer == verdict.Shadow) && j.ruling.Deciding.ID != "" {
		route = text.Line(j.answer.Model)
		reading = fmt.Sprintf("%s %.2f", text.Line(questions.Label(j.ruling.Deciding.ID)), j.ruling.Deciding.P)
	}
	inside := text.When(j.command != "" && d.layer != verdict.Contained, "contained")
	unsaved := text.When(j.unsaved && d.allowed, "NOT SAVED")
	v.Entry = j.settings.Gate.Records == config.RecordsFull
	v.Widget = []string{
		"jev-permit " + word + " " + text.Line(j.shown.tool) + " · " + text.Line(text.Clip(j.shown.summary, widgetWidth)),
		"  " + text.Dotted(route, reading, inside, unsaved, fmt.Sprintf("%dms", took.Milliseconds())),
	}
	if why := j.widgetReason(d); why != "" {
		v.Widget = append(v.Widget, "  "+text.Line(why))
	}
}

func (j *judgment) widgetReason(d decision) string {
	switch {
	case d.layer == verdict.Shadow:
		return "shadow, would refuse: " + d.reason
	case d.layer == verdict.Uncovered, d.layer == verdict.Degraded && d.allowed:
		return d.reason
	case d.allowed:
		return ""
	case !d.grantable():
		return d.reason
	case d.class == verdict.Credential:
		return d.reason + " · pause only"
	default:
		return d.reason + " · /jev-permit allow"
	}
}

func joinPresent(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// sentences joins phrases as sentences, each with a capital and a full stop.
func sentences(phrases ...string) string {
	for i, phrase := range phrases {
		if first, size := utf8.DecodeRuneInString(phrase); size > 0 {
			phrases[i] = ended(string(unicode.ToUpper(first)) + phrase[size:])
		}
	}
	return joinPresent(" ", phrases...)
}

func ended(phrase string) string {
	if phrase == "" || strings.ContainsAny(phrase[len(phrase)-1:], ".!?") {
		return phrase
	}
	return phrase + "."
}
