package shell

import (
	"errors"
	"io"
	"runtime"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

const (
	// maxFrames is more than the parser needs for MaxDepth levels of its costliest nesting, which is arithmetic.
	maxFrames = MaxDepth * 40
	// maxRetries bounds how often one text is parsed again.
	maxRetries = 3
	// maxCommented bounds a text whose comments are searched, which recurses along chains.
	maxCommented = 64 << 10
)

// script reads text, which starts at offset base of the whole command, or nowhere in it if base is negative.
func (r *reader) script(text string, base int, dialect Dialect, in state) (ok, failed state) {
	// The parser takes a carriage return for a blank, and bash takes it for a letter.
	text = strings.ReplaceAll(text, "\r", "\x01")
	file, err := parse(text, dialect)
	if errors.Is(err, ErrTooDeep) {
		r.stop(err)
		return in, in
	}
	outer := r.source
	r.source = source{text, base}
	defer func() { r.source = outer }()
	ok, failed = in, in
	if file != nil {
		ok, failed = r.list(file.Stmts, in)
	}
	if file != nil && r.depth == 0 && dialect == Bash {
		if why := r.shells.difference(file, r.source); why != "" {
			r.report(text, in, why)
		}
	}
	if err != nil {
		r.report(text, in, "it does not parse: "+err.Error())
	}
	return ok, failed
}

// nested reads a script that is a word of another.
func (r *reader) nested(script Word, dialect Dialect, in state) (ok, failed state) {
	if !r.spend(len(script.Text)) || !r.enter() {
		return in, in
	}
	defer r.leave()
	base := -1
	if i := strings.Index(script.Source, script.Text); i >= 0 && script.At >= 0 {
		base = script.At + i
	}
	return r.script(script.Text, base, dialect, in)
}

// parse returns, with a syntax error, the lines before it: bash runs those before it notices.
func parse(text string, dialect Dialect) (*syntax.File, error) {
	if strings.Contains(text, Hole) {
		file, err := parse(strings.ReplaceAll(text, Hole, "\x01"), dialect)
		return file, errors.Join(errors.New("a part of it is not known"), err)
	}
	file, first := parseWhole(text, dialect)
	for try, err := 0, first; err != nil; try++ {
		failure, isSyntax := errors.AsType[syntax.ParseError](err)
		if !isSyntax {
			return file, first
		}
		if try == maxRetries {
			return nil, first
		}
		text = text[:strings.LastIndexByte(text[:min(len(text), int(failure.Pos.Offset()))], '\n')+1]
		file, err = parseWhole(text, dialect)
	}
	return file, first
}

// parseWhole mends the one place where the parser joins lines and bash does not: a comment that ends in a backslash.
func parseWhole(text string, dialect Dialect) (*syntax.File, error) {
	variant := syntax.LangBash
	if dialect == POSIX {
		variant = syntax.LangPOSIX
	}
	for try := 1; ; try++ {
		suspect := mayContinueComment(text)
		var input io.Reader = strings.NewReader(text)
		if len(text) > MaxDepth {
			input = depthGuard{input}
		}
		file, err := syntax.NewParser(syntax.Variant(variant), syntax.KeepComments(suspect)).Parse(input, "")
		if err != nil {
			return nil, err
		}
		if !suspect {
			return file, nil
		}
		if len(text) > maxCommented || try == maxRetries {
			return file, errors.New("a comment may end in a backslash")
		}
		mended := []byte(text)
		for node := range syntax.Preorder(file) {
			if comment, ok := node.(*syntax.Comment); ok {
				start := int(comment.Hash.Offset())
				if end := start + strings.IndexByte(text[start:], '\n'); end > start && text[end-1] == '\\' {
					mended[end-1] = ' '
				}
			}
		}
		if string(mended) == text {
			return file, nil
		}
		text = string(mended)
	}
}

func mayContinueComment(text string) bool {
	if !strings.Contains(text, "\\\n") {
		return false
	}
	for line := range strings.Lines(text) {
		if strings.HasSuffix(line, "\\\n") && strings.Contains(line, "#") {
			return true
		}
	}
	return false
}

// depthGuard feeds the parser until its stack is too deep. The parser recurses with no limit of its own, and reads
// a kilobyte at a time.
type depthGuard struct{ io.Reader }

func (g depthGuard) Read(p []byte) (int, error) {
	var frame [1]uintptr
	if runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, ErrTooDeep
	}
	return g.Reader.Read(p)
}

// A source is the text being read.
type source struct {
	text string
	base int
}

func (s source) between(from, to syntax.Pos) string {
	end := min(len(s.text), int(to.Offset()))
	return s.text[min(end, int(from.Offset())):end]
}

func (s source) of(node syntax.Node) string { return s.between(node.Pos(), node.End()) }

func (s source) at(position syntax.Pos) int {
	if s.base < 0 {
		return -1
	}
	return s.base + min(len(s.text), int(position.Offset()))
}
