package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// redirects reports whether the command's output is still its standard output alone.
func (r *reader) redirects(redirects []*syntax.Redirect) (plainOutput bool) {
	c := r.command
	plainOutput = true
	for _, redirect := range redirects {
		descriptor := ""
		if redirect.N != nil {
			descriptor = redirect.N.Value
			if !numeric(Word{Text: descriptor}) {
				c.fault("it keeps a file descriptor in a variable")
			}
		}
		plainOutput = r.redirect(redirect, descriptor) && plainOutput
	}
	return plainOutput
}

func (r *reader) redirect(redirect *syntax.Redirect, descriptor string) (plainOutput bool) {
	c := r.command
	setInput := func(input Word) {
		c.Heredoc = nil
		if descriptor != "" && descriptor != "0" {
			input = Anything()
		}
		c.Input = &input
	}
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		setInput(r.heredoc(redirect))
		if descriptor == "" && redirect.Hdoc != nil && r.source.base >= 0 {
			c.Heredoc = r.plainText(redirect)
		}
		return true
	case syntax.WordHdoc:
		setInput(r.value(redirect.Word))
		return true
	}
	reads := redirect.Op == syntax.RdrIn || redirect.Op == syntax.DplIn
	if reads || descriptor == "0" || redirect.Op == syntax.RdrInOut {
		setInput(Anything())
	}
	// Writing to /dev/stdout or its like opens again whatever file the descriptor has.
	if reads && (len(descriptor) > 1 || descriptor == "1" || descriptor == "2") {
		c.fault("it reads on a descriptor that is for writing")
	}
	stdout := !reads && (descriptor == "1" || descriptor == "" && redirect.Op != syntax.RdrInOut)
	for _, file := range r.fields(redirect.Word, nil) {
		if redirect.Op == syntax.DplIn || redirect.Op == syntax.DplOut {
			if file.Exact() && (file.Text == "-" || numeric(Word{Text: strings.TrimSuffix(file.Text, "-")})) {
				c.Redirects = append(c.Redirects, Redirect{File: Literal("/dev/fd/" + file.Text), Writes: !reads, Stdout: stdout})
				return false
			}
			// Bash expands the word after >& a second time.
			if strings.ContainsAny(file.Text, "$`*?[{~<>\\'\"") {
				c.fault("its redirect is expanded twice")
			}
		}
		c.Redirects = append(c.Redirects, Redirect{File: file, Writes: !reads, Stdout: stdout})
		if redirect.Op == syntax.RdrInOut {
			c.Redirects = append(c.Redirects, Redirect{File: file})
		}
	}
	return !stdout
}

var leadingTabs = regexp.MustCompile(`(?m)^\t+`)

func (r *reader) heredoc(redirect *syntax.Redirect) Word {
	if redirect.Hdoc == nil {
		return Word{}
	}
	written := r.source.of(redirect.Word)
	delimiter, raw := strings.Trim(written, `'"\`), r.source.of(redirect.Hdoc)
	if strings.ContainsAny(delimiter, "'\"\\$`") {
		r.command.fault("its heredoc has an unusual delimiter")
	}
	if r.captured && endsSubstitution(raw, delimiter) {
		r.command.fault("some versions of bash would end its heredoc early")
	}
	body := Word{Text: redirect.Hdoc.Lit()}
	if delimiter == written {
		joined := strings.ReplaceAll(raw, "\\\n", "")
		if joined != raw && strings.Contains(strings.TrimSuffix(joined, delimiter), delimiter) {
			r.command.fault("a joined line may end its heredoc early")
		}
		e := expansion{reader: r}
		e.quoted(redirect.Hdoc.Parts, "$`\\")
		body = e.word()
	}
	if redirect.Op == syntax.DashHdoc {
		body.Text = leadingTabs.ReplaceAllString(body.Text, "")
	}
	body.Source, body.At = raw, r.source.at(redirect.Hdoc.Pos())
	return body
}

// plainText returns where a heredoc has neither expansions nor its delimiter.
func (r *reader) plainText(redirect *syntax.Redirect) []Span {
	var spans []Span
	for i, part := range redirect.Hdoc.Parts {
		if _, ok := part.(*syntax.Lit); !ok {
			continue
		}
		text := r.source.of(part)
		if i == len(redirect.Hdoc.Parts)-1 {
			text = text[:max(0, strings.LastIndexByte(text, '\n'))]
		}
		start := r.source.at(part.Pos())
		spans = append(spans, Span{start, start + len(text)})
	}
	return spans
}

// endsSubstitution reports whether a heredoc inside $(…) could close it, with code after. Bash 5 does so at a line
// that starts with the delimiter and has a parenthesis; bash 3, which macOS has, at any that is not matched or quoted.
func endsSubstitution(body, delimiter string) bool {
	for line := range strings.Lines(body) {
		if strings.HasPrefix(strings.TrimLeft(line, "\t"), delimiter) && strings.Contains(line, ")") {
			return true
		}
	}
	depth := 0
	for i := 0; i < len(body); i++ {
		switch c := body[i]; c {
		case '\\':
			i++
		case '\'', '"', '`':
			i += 1 + strings.IndexByte(body[i+1:], c)
		case '(':
			depth++
		case ')':
			depth--
			if depth < 0 {
				return strings.ContainsAny(body[i:], "\"`$;|&")
			}
		}
	}
	return false
}
