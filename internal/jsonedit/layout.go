package jsonedit

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/tailscale/hujson"
)

// An entry is a list's item, or an object's member.
type entry struct {
	name  string // of an item, its index
	start int    // the offset of a member's name, or of an item
	value hujson.Value
}

func entriesOf(container hujson.Value) []entry {
	var entries []entry
	switch c := container.Value.(type) {
	case *hujson.Object:
		for _, member := range c.Members {
			entries = append(entries, entry{member.Name.Value.(hujson.Literal).String(), member.Name.StartOffset, member.Value})
		}
	case *hujson.Array:
		for i, item := range c.Elements {
			entries = append(entries, entry{strconv.Itoa(i), item.StartOffset, item})
		}
	}
	return entries
}

// hasTrailingComma is for the last entry, to which hujson gives an AfterExtra only if a comma follows it.
func (e entry) hasTrailingComma() bool { return e.value.AfterExtra != nil }

// addEntry adds an entry to the end of an object or a list, after any comments, laid out like the entry before it.
func (e *Editor) addEntry(container hujson.Value, added string) error {
	var last *entry
	if entries := entriesOf(container); len(entries) > 0 {
		last = &entries[len(entries)-1]
	}
	closer := container.EndOffset - 1
	end := len(strings.TrimRight(e.text[:closer], " \t\r\n"))
	outerIndent := e.indentAt(container.StartOffset)
	lead := e.newline + outerIndent + e.indentUnit()
	onOwnLines := last != nil && strings.Contains(e.text[container.StartOffset:last.start], "\n")
	if onOwnLines {
		lead = e.newline + e.indentAt(last.start)
	}

	tail := e.text[end:]
	restOfLine, _, closerIsBelow := strings.Cut(e.text[end:closer], "\n")
	switch {
	case closerIsBelow:
		end += len(strings.TrimSuffix(restOfLine, "\r"))
		tail = e.text[end:]
	case onOwnLines:
	case last != nil:
		lead = " "
	case container.Value.Kind() == '[':
		lead = ""
	default:
		tail = e.newline + outerIndent + e.text[closer:]
	}

	head := e.text[:end]
	if last != nil && last.hasTrailingComma() {
		added += ","
	} else if last != nil {
		head = head[:last.value.EndOffset] + "," + head[last.value.EndOffset:]
	}
	return e.setText(head + lead + added + tail)
}

// removeEntry removes an entry and one comma, and its line if nothing else is on it.
func (e *Editor) removeEntry(entries []entry, i int) error {
	removed := entries[i]
	head, tail := e.text[:removed.start], e.text[removed.value.EndOffset:]
	if i < len(entries)-1 || removed.hasTrailingComma() {
		beforeComma := string(removed.value.AfterExtra)
		tail = beforeComma + tail[len(beforeComma)+1:]
	} else if i > 0 {
		previous := entries[i-1].value
		comma := previous.EndOffset + len(previous.AfterExtra)
		head = head[:comma] + head[comma+1:]
	}
	before, after := strings.TrimRight(head, " \t"), strings.TrimLeft(tail, " \t")
	startsLine := strings.HasSuffix(before, "\n")
	endsLine := strings.HasPrefix(after, e.newline)
	switch {
	case startsLine && endsLine:
		return e.setText(before + after[len(e.newline):])
	case !startsLine && (endsLine || i > 0):
		return e.setText(before + tail)
	default:
		return e.setText(head + after)
	}
}

// indentAt returns the blanks that start the line at an offset.
func (e *Editor) indentAt(offset int) string {
	line := e.text[strings.LastIndexByte(e.text[:offset], '\n')+1:]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// indentUnit is the indent of the top object's first member.
func (e *Editor) indentUnit() string {
	var unit string
	if members := entriesOf(e.root); len(members) > 0 {
		unit = e.indentAt(members[0].start)
	}
	return cmp.Or(unit, "  ")
}
