package policy

import (
	"fmt"
	"slices"
	"strings"

	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

// A heredoc is one that goes into files and nowhere else.
type heredoc struct {
	text  []shell.Span
	files []string
}

func (s *segment) noteHeredoc() {
	if len(s.command.Heredoc) == 0 || s.command.Fault != "" {
		return
	}
	at := slices.IndexFunc(s.command.Args, func(word shell.Word) bool { return word.Text != "sudo" })
	if at < 0 {
		return
	}
	var files []shell.Word
	flowsOn := s.command.Captured
	for _, redirect := range s.command.Redirects {
		if redirect.Stdout {
			files, flowsOn = append(files, redirect.File), false
		}
	}
	switch s.command.Args[at].Text {
	case "tee":
		files = append(files, slices.DeleteFunc(slices.Clone(s.command.Args[at+1:]), match.IsFlag)...)
	case "cat":
	default:
		return
	}
	body := heredoc{text: s.command.Heredoc}
	for _, file := range files {
		resolved := s.locate(file).real
		flowsOn = flowsOn || under(resolved, "/dev") && resolved != "/dev/null"
		if resolved != "/dev/null" {
			body.files = append(body.files, resolved)
		}
	}
	if !flowsOn && len(body.files) > 0 {
		s.reading.bodies = append(s.reading.bodies, body)
	}
}

// withhold leaves out of Outbound what the command only writes to a file, unless it may run that file too.
func (r *reading) withhold() {
	if r.worst.rank >= lacksPack {
		for _, file := range r.given {
			r.found.RunsOwnFile = true
			r.note("it gives " + shown(file) + ", which this session wrote, to a program that may run it")
		}
	}
	var spans []shell.Span
	for _, body := range r.bodies {
		runs := func(file string) bool {
			return r.ran[file] || slices.Contains(r.given, file) || file == "" && len(r.found.Programs) > 1
		}
		if !slices.ContainsFunc(body.files, runs) {
			spans = append(spans, body.text...)
		}
	}
	if len(spans) == 0 {
		return
	}
	slices.SortFunc(spans, func(a, b shell.Span) int { return a.Start - b.Start })
	var sent strings.Builder
	source, end := r.found.Command, 0
	for _, span := range spans {
		if span.Start >= end && span.End > span.Start && span.End <= len(source) {
			fmt.Fprintf(&sent, "%s[%d bytes of a file's content]", source[end:span.Start], span.End-span.Start)
			end = span.End
		}
	}
	r.found.Outbound = sent.String() + source[end:]
	// A segment that wraps the heredoc would carry it out all the same.
	for i, segment := range r.found.Segments {
		if first, _, cut := strings.Cut(segment.Text, "\n"); cut && !strings.Contains(r.found.Outbound, segment.Text) {
			r.found.Segments[i].Text = first + " …"
			if r.worst.Text == segment.Text {
				r.worst.Text = r.found.Segments[i].Text
			}
		}
	}
}
