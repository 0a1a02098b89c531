package jsonedit

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/tailscale/hujson"
)

// maxBrackets bounds the parser, which recurses once for each bracket that is open.
const maxBrackets = 10_000

// A SyntaxError says why a text is not JSON. It quotes nothing of the text, which may be a secret behind a link.
type SyntaxError struct {
	Line    int // 0 when the fault has no line
	Problem string
}

func (e *SyntaxError) Error() string {
	if e.Line == 0 {
		return e.Problem
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Problem)
}

// Parse reads JSON with comments and trailing commas. A text with no value reads as if {} came after its end.
// The error is a *SyntaxError.
func Parse(text string) (hujson.Value, error) {
	if strings.Count(text, "[")+strings.Count(text, "{") > maxBrackets {
		return hujson.Value{}, &SyntaxError{Problem: fmt.Sprintf("it has over %d brackets", maxBrackets)}
	}
	value, err := hujson.Parse([]byte(text + "\n"))
	if err == nil {
		return value, nil
	}
	if blank, err := hujson.Parse([]byte(text + "\n{}")); err == nil && blank.StartOffset > len(text) {
		return blank, nil
	}
	var line, column int
	_, _ = fmt.Sscanf(err.Error(), "hujson: line %d, column %d", &line, &column) // without them the message has no place
	problem := errors.Unwrap(err).Error()
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		line = strings.Count(strings.TrimSpace(text), "\n") + 1
		problem = "it ends before a bracket, quote or comment is closed"
	case strings.HasPrefix(problem, `invalid literal: "`):
		problem = `a text holds a line break or a lone \`
	case strings.HasPrefix(problem, "invalid literal"):
		problem = fmt.Sprintf("the word at column %d needs double quotes", column)
	}
	return value, &SyntaxError{line, problem}
}

// Unmarshal decodes what Parse reads into v. The text is as textfile.Read gives it.
func Unmarshal(text string, v any) error {
	value, err := Parse(text)
	if err != nil {
		return err
	}
	value.Standardize()
	return json.Unmarshal(value.Pack(), v)
}
