// Package redact takes secrets out of text and commands, and leaves code readable.
// What a secret looks like is data, in config/secrets.
package redact

import (
	"cmp"
	"slices"
	"strings"
)

const mark = "<redacted>"

// maxPasses bounds the work on text in which hiding one secret keeps uncovering another.
const maxPasses = 8

// A span is a secret's place in the text.
type span struct {
	start, end int
	name       string // of the variable or key that holds it, if any
	token      bool   // known by its own form, so never code
}

// Text hides the secrets in prose, a program's output or a file's content.
func Text(text string) string { return settle(text, find, secretsInText) }

// Command hides the secrets in a shell command. Where a value could also be code, it stays readable.
// The command need not parse, and may be of any size or depth.
func Command(command string) string { return settle(command, findInCommand, secretsInCommand) }

// settle repeats until nothing changes, which makes redaction idempotent.
func settle(text string, find func(string) []span, sift func(string, []span) []span) string {
	for range maxPasses {
		spans := find(text)
		if len(spans) == 0 {
			break
		}
		hidden := hide(text, sift(text, spans))
		if hidden == text {
			break
		}
		text = hidden
	}
	return text
}

func hide(text string, spans []span) string {
	slices.SortFunc(spans, func(a, b span) int { return cmp.Compare(a.start, b.start) })
	var b strings.Builder
	done := 0
	for i, s := range spans {
		if i == 0 || s.start > done {
			b.WriteString(text[done:s.start])
			b.WriteString(mark)
		}
		done = max(done, s.end)
	}
	b.WriteString(text[done:])
	return b.String()
}

// find makes one pass over the text, and looks closer only at a word that could start a secret or name one.
func find(text string) []span {
	f := finder{text: text, catalog: loadCatalog()}
	for i := 0; i < len(text); {
		switch c := text[i]; {
		case c == '\\' && i+1 < len(text) && strings.IndexByte("nrt", text[i+1]) >= 0:
			i += 2
		case nameBytes[c]:
			i = f.word(i)
		case c == ':' && strings.HasPrefix(text[i:], "://"):
			i += len("://")
			f.userinfo(i)
		case c == '@' && (strings.HasPrefix(text[i:], "@tcp(") || strings.HasPrefix(text[i:], "@unix(")):
			f.dataSourcePassword(i)
			i++
		default:
			i++
		}
	}
	return f.spans
}

type finder struct {
	*catalog
	text     string
	spans    []span
	tried    [maxShapes]int32 // how far each shape has been matched
	pemEnd   int
	valueEnd int // of the last named value that was read, inside which no other is sought
}

// word looks at the name that starts at start, and returns its end.
func (f *finder) word(start int) int {
	text, end := f.text, start
	for end < len(text) && nameBytes[text[end]] {
		if f.mayStart(text, end) {
			f.shapesAt(end)
		}
		for end < len(text) && alphanumeric[text[end]] {
			end++
		}
		for end < len(text) && nameBytes[text[end]] && !alphanumeric[text[end]] {
			end++
		}
	}
	if strings.HasSuffix(text[start:end], "--BEGIN") && end > f.pemEnd {
		f.pem(end)
	} else if end < len(text) && end > f.valueEnd {
		f.named(start, end)
	}
	return end
}

// userinfo finds the password of the URL whose authority starts at start, or a token in place of its user.
func (f *finder) userinfo(start int) {
	authority := f.text[start:authorityEnds.index(f.text, start)]
	at := strings.LastIndexByte(authority, '@')
	if at < 0 {
		return
	}
	user, _, hasPassword := strings.Cut(authority[:at], ":")
	if hasPassword {
		f.add(span{start: start + len(user) + 1, end: start + at})
	}
	if len(user) >= 20 && opaque(user) {
		f.add(span{start: start, end: start + len(user)})
	}
}

// dataSourcePassword finds the password in user:password@tcp(host), as Go's MySQL driver writes an address.
func (f *finder) dataSourcePassword(at int) {
	start := at
	for start > max(0, at-lookBack) && !wordEnds[f.text[start-1]] && f.text[start-1] != '/' {
		start--
	}
	if colon := strings.IndexByte(f.text[start:at], ':'); colon >= 0 {
		f.add(span{start: start + colon + 1, end: at})
	}
}

// A byteSet is a class of ASCII characters.
type byteSet [256]bool

func setOf(members string) (set byteSet) {
	for i := range len(members) {
		set[members[i]] = true
	}
	return set
}

// index returns the place of the first member at or after from, or the length of the text.
func (set *byteSet) index(text string, from int) int {
	for from < len(text) && !set[text[from]] {
		from++
	}
	return from
}

// skip returns the place of the first byte at or after from that is not a member.
func (set *byteSet) skip(text string, from int) int {
	for from < len(text) && set[text[from]] {
		from++
	}
	return from
}

const (
	lower     = "abcdefghijklmnopqrstuvwxyz"
	upper     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
	digits    = "0123456789"
	spaces    = " \t\r\n"
	operators = ";|&<>()`\n"
)

var (
	alphanumeric  = setOf(lower + upper + digits)
	nameBytes     = setOf(lower + upper + digits + "_-.")
	variableBytes = setOf(lower + upper + digits + "_")
	base64Bytes   = setOf(lower + upper + digits + "+/=")
	blanks        = setOf(" \t")
	wordEnds      = setOf(spaces + operators + `'"`)
	authorityEnds = setOf(spaces + `/'"`)
)
