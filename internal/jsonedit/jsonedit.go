// Package jsonedit changes a user's JSON file, comments and trailing commas included, and leaves every other byte
// as it was. It splices text at the offsets that hujson reports: hujson's own Patch would need Format after it,
// which lays the whole file out anew.
package jsonedit

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tailscale/hujson"

	"jevpermit/internal/textfile"
)

// A Path leads from the top object to a value. Each step is a member's name, or in a list an index from 0.
type Path []string

// Key splits a key such as "gate.allow" into a Path.
func Key(dotted string) Path { return strings.Split(dotted, ".") }

// Then returns the path with more steps.
func (p Path) Then(steps ...string) Path { return slices.Concat(p, steps) }

// Item returns the path of a list's item.
func (p Path) Item(index int) Path { return p.Then(strconv.Itoa(index)) }

func (p Path) String() string { return strings.Join(p, ".") }

// An Editor holds a file's text while it is being changed.
type Editor struct {
	mark    []byte // the byte order mark, if the file has one
	text    string
	root    hujson.Value // of text
	newline string
}

// New takes the bytes of a file that holds one object. A file with no value counts as an empty object.
func New(raw []byte) (*Editor, error) {
	mark, body := textfile.CutBOM(raw)
	text := string(body)
	if !utf8.ValidString(text) || strings.Count(text, "\r") != strings.Count(text, "\r\n") {
		return nil, errors.New("save it as UTF-8 with LF or CRLF line ends first")
	}
	e := &Editor{mark: mark, newline: "\n"}
	if strings.Contains(text, "\r\n") {
		e.newline = "\r\n"
	}
	if err := e.setText(text); err != nil {
		return nil, err
	}
	if e.root.Value.Kind() != '{' {
		return nil, errors.New("it is not a JSON object")
	}
	if e.root.StartOffset < len(text) {
		return e, nil
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += e.newline
	}
	return e, e.setText(text + "{}" + e.newline)
}

// Bytes returns the file as it now stands.
func (e *Editor) Bytes() []byte { return slices.Concat(e.mark, []byte(e.text)) }

// Text returns the value at a path as it is written, or "" if there is none.
func (e *Editor) Text(path Path) string {
	value, found, err := e.find(path)
	if err != nil || !found {
		return ""
	}
	return e.text[value.StartOffset:value.EndOffset]
}

// Get decodes the value at a path into v. If there is none, v is left alone.
func (e *Editor) Get(path Path, v any) error {
	value, found, err := e.find(path)
	if err != nil || !found {
		return err
	}
	value = value.Clone()
	value.Standardize()
	return json.Unmarshal(value.Pack(), v)
}

// Len counts the items or members of the value at a path. Any other value, or none, has 0.
func (e *Editor) Len(path Path) int {
	value, found, err := e.find(path)
	if err != nil || !found {
		return 0
	}
	return len(entriesOf(value))
}

// Set gives a path a value, and adds the objects that lead to it. A json.RawMessage is written as it is.
func (e *Editor) Set(path Path, value any) error {
	encoded, err := Encode(value)
	if err != nil {
		return err
	}
	old, err := e.reach(path, encoded)
	if err != nil {
		return err
	}
	return e.setText(e.text[:old.StartOffset] + encoded + e.text[old.EndOffset:])
}

// Append puts a value at the end of the list at a path, which it adds if need be.
func (e *Editor) Append(path Path, value any) error {
	encoded, err := Encode(value)
	if err != nil {
		return err
	}
	list, err := e.reach(path, "[]")
	if err != nil {
		return err
	}
	if list.Value.Kind() != '[' {
		return fmt.Errorf("%s is not a list", path)
	}
	return e.addEntry(list, encoded)
}

// Delete removes the member or the item at a path, if there is one. Comments stay.
func (e *Editor) Delete(path Path) error {
	parent, found, err := e.find(path[:len(path)-1])
	if err != nil || !found {
		return err
	}
	entries := entriesOf(parent)
	index, err := indexOf(entries, path)
	if err != nil || index < 0 {
		return err
	}
	return e.removeEntry(entries, index)
}

// Encode writes a value as Set and Append do: on one line, with <, > and & as they are.
func Encode(value any) (string, error) {
	if raw, ok := value.(json.RawMessage); ok {
		return string(raw), nil
	}
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSpace(b.String()), err
}

func (e *Editor) setText(text string) error {
	root, err := Parse(text)
	if err != nil {
		return err
	}
	e.text, e.root = text, root
	return nil
}

func (e *Editor) find(path Path) (value hujson.Value, found bool, err error) {
	value = e.root
	for depth := range path {
		entries := entriesOf(value)
		index, err := indexOf(entries, path[:depth+1])
		if err != nil || index < 0 {
			return value, false, err
		}
		value = entries[index].value
	}
	return value, true, nil
}

// indexOf finds the entry that a path's last step names, or gives -1. Programs disagree on which of two members
// of one name counts, so that is an error.
func indexOf(entries []entry, path Path) (int, error) {
	named := func(e entry) bool { return e.name == path[len(path)-1] }
	index := slices.IndexFunc(entries, named)
	if index >= 0 && slices.ContainsFunc(entries[index+1:], named) {
		return 0, fmt.Errorf("%s is given twice; join the two first", path)
	}
	return index, nil
}

// reach returns the value at a path. A missing member is first added, with the value initial.
func (e *Editor) reach(path Path, initial string) (hujson.Value, error) {
	value, found, err := e.find(path)
	if err != nil || found {
		return value, err
	}
	parentPath, name := path[:len(path)-1], path[len(path)-1]
	parent, err := e.reach(parentPath, "{}")
	if err != nil {
		return parent, err
	}
	if parent.Value.Kind() != '{' {
		return parent, fmt.Errorf("%s is not an object", parentPath)
	}
	if err := e.addEntry(parent, string(hujson.String(name))+": "+initial); err != nil {
		return parent, err
	}
	value, _, err = e.find(path)
	return value, err
}
