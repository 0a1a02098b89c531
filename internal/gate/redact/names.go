package redact

import (
	"strings"

	"jevpermit/internal/textfile"
)

// A role is the part that a word plays in a name, as config/secrets/names.yaml explains.
type role uint8

const (
	weakWord role = 1 << iota
	prefixWord
	switchWord
	aboutWord
)

// strength says how surely a name holds a secret.
type strength int

const (
	ordinary strength = iota
	weak
	strong
)

// SecretName reports whether a variable, key or flag is named like a secret.
func SecretName(variable string) bool { return loadCatalog().strength(variable) != ordinary }

func (c *catalog) strength(name string) strength {
	if name == "PWD" {
		return ordinary
	}
	var buffer [32]byte
	var previous role
	found, first := ordinary, true
	for word, rest := cutWord(name); word != ""; word, rest = cutWord(rest) {
		folded := buffer[:copy(buffer[:], word[max(0, len(word)-len(buffer)):])]
		for i := range folded {
			folded[i] |= 'a' - 'A'
		}
		current := c.roles[string(folded)]
		switch {
		case first && current&switchWord != 0:
			return ordinary
		case found == strong:
		case current&weakWord != 0 && previous&prefixWord != 0, c.endsStrong(folded):
			found = strong
		case current&weakWord != 0:
			found = weak
		default:
			found = ordinary
		}
		previous, first = current, false
	}
	if previous&aboutWord != 0 {
		return ordinary
	}
	return found
}

func (c *catalog) endsStrong(word []byte) bool {
	for _, ending := range c.strong {
		if extra := len(word) - len(ending); extra >= 0 && word[extra] == ending[0] && string(word[extra:]) == ending {
			return true
		}
	}
	return false
}

// cutWord returns a name's first run of letters, which ends early where camel case starts another.
func cutWord(name string) (word, rest string) {
	start := 0
	for start < len(name) && !isUpper(name[start]) && !isLower(name[start]) {
		start++
	}
	end := start
	for end < len(name) && isUpper(name[end]) {
		end++
	}
	if end-start > 1 && end < len(name) && isLower(name[end]) {
		return name[start : end-1], name[end-1:]
	}
	for end < len(name) && isLower(name[end]) {
		end++
	}
	return name[start:end], name[end:]
}

func isUpper(c byte) bool { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool { return 'a' <= c && c <= 'z' }

// named finds the value that follows a name, in a shell, a flag, a data file or source code.
func (f *finder) named(start, end int) {
	text, name := f.text, f.text[start:end]
	separator, at := f.separator(start, end)
	if separator == "" {
		return
	}
	strength := f.strength(name)
	if strength == ordinary {
		return
	}
	found, quoted := f.value(at)
	f.valueEnd = at
	value, tight := text[found.start:found.end], at == end+len(separator)
	var secret bool
	switch {
	case strength == weak:
		secret = len(value) >= 8 && opaque(value) && (name != "PASS" || separator == "=")
	case separator == " ":
		secret = name[0] == '-' && !strings.HasPrefix(value, "-") || len(value) >= 12 && opaque(value)
	case quoted:
		secret = true
	case separator == "=" && tight || separator == ":-":
		secret = name[0] == '-' || !strings.ContainsAny(name, lower) || !f.expression(found)
	case separator == "==" || f.expression(found):
	default:
		secret = opaque(value) || f.alone(start, found.end) && !tight &&
			(separator == ":" || strings.Contains(strings.ToLower(name), "pass"))
	}
	if !secret {
		if !quoted {
			f.valueEnd = min(found.end, at+strings.IndexAny(value+"=", "=:?,")-1)
		}
		return
	}
	if !quoted {
		found.end = f.widen(start, found)
	}
	found.name = name
	if f.add(found) && !quoted {
		f.valueEnd = found.end
	}
}

// separator returns what joins a name to its value, and where the value starts. It is empty if none follows.
func (f *finder) separator(start, end int) (separator string, value int) {
	text := f.text
	if strings.HasSuffix(text[:start], "${") {
		if rest := text[end:]; strings.HasPrefix(rest, ":-") || strings.HasPrefix(rest, ":=") {
			return ":-", end + 2
		}
		return "", 0
	}
	at := end
	for at < min(len(text), end+3) && (text[at] == '\\' || text[at] == '"' || text[at] == '\'' || text[at] == ']') {
		at++
	}
	closed := at
	at = blanks.skip(text, at)
	if at == len(text) {
		return "", 0
	}
	switch rest := text[at:]; {
	case rest[0] != ':' && rest[0] != '=':
		if closed == end && at > end && (text[start] == '-' && end-start > 3 || strings.IndexByte(text[start:end], '_') >= 0) {
			return " ", at
		}
		return "", 0
	case strings.HasPrefix(rest, "::"), at == end && len(rest) > 1 && rest[0] == '=' && blanks[rest[1]]:
		return "", 0
	case strings.HasPrefix(rest, ":="), strings.HasPrefix(rest, "=>"), strings.HasPrefix(rest, "=="):
		return rest[:2], blanks.skip(text, at+2)
	}
	value = blanks.skip(text, at+1)
	if typed := nameBytes.skip(text, value); text[at] == ':' && strings.HasPrefix(text[typed:], " = ") {
		return "=", typed + len(" = ")
	}
	return text[at : at+1], value
}

// expression reports whether an unquoted value reads as source code: a call, an index, a field or an argument.
func (f *finder) expression(s span) bool {
	value, after := f.text[s.start:s.end], f.text[s.end:]
	end := nameBytes.skip(value, 0)
	head, rest := value[:end], value[end:]
	if rest == "" && after != "" {
		rest = after[:1]
	}
	if rest != "" && (rest[0] == '(' || rest[0] == '[') {
		return !opaque(head) || strings.Contains(head, ".")
	}
	return !mixed(head) &&
		(strings.Contains(strings.Trim(head, "."), ".") || rest != "" && (rest[0] == ',' || rest[0] == ')'))
}

// alone reports whether a name and its value fill a line, as in YAML, or a quoted word, as in a header.
func (f *finder) alone(start, end int) bool {
	before := strings.TrimRight(f.text[:start], " \t-")
	after := f.text[blanks.skip(f.text, end):]
	if textfile.TrimBOM(before) == "" || before[len(before)-1] == '\n' {
		return after == "" || strings.IndexByte("\r\n#", after[0]) >= 0
	}
	quote := before[len(before)-1]
	return (quote == '"' || quote == '\'') && after != "" && after[0] == quote
}

// widen takes in the punctuation of a password that fills its line or its quoted word, as in a dotenv file.
func (f *finder) widen(name int, s span) int {
	end := passwordEnds.index(f.text, s.end)
	if rest := f.text[s.end:end]; s.start == s.end || strings.Contains(rest, "&&") || strings.Contains(rest, mark) ||
		!f.alone(name, end) {
		return s.end
	}
	return end
}

var passwordEnds = setOf(spaces + "'\"`;|=\\")
