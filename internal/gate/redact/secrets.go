package redact

import (
	"encoding/base64"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// minKnown is the shortest secret that is hidden again wherever else it turns up.
const minKnown = 6

// A Secret is a value that Text would hide.
type Secret struct {
	Name  string // of the variable or key that holds it, if any
	Value string
}

// Find lists the secrets in a file's content.
func Find(text string) []Secret {
	var found []Secret
	for _, s := range secretsInText(text, find(text)) {
		found = append(found, Secret{Name: s.name, Value: text[s.start:s.end]})
	}
	return found
}

// Hider returns a function that hides a command's secrets in text that quotes a part of it. Many secrets are known only
// by their neighbours, which such a quote has lost.
func Hider(command string) func(string) string {
	var replacements []string
	if spans := findInCommand(command); len(spans) > 0 {
		for _, s := range secretsInCommand(command, spans) {
			if s.end-s.start >= minKnown {
				replacements = append(replacements, command[s.start:s.end], mark)
			}
		}
	}
	if replacements == nil {
		return func(text string) string { return text }
	}
	return strings.NewReplacer(replacements...).Replace
}

// Hidden reports whether something has been taken out of a text.
func Hidden(text string) bool { return strings.Contains(text, mark) }

// The lengths between which a run of letters and digits can be taken for a generated key.
const (
	minGenerated = 20
	maxGenerated = 128
)

var decodes = regexp.MustCompile(`(?i)base64|b64decode|atob\b|xxd|-enc(odedcommand)?\b`)

// findInCommand is find, and also takes a word that can only be a generated key, whichever program gets it.
func findInCommand(command string) []span {
	spans := find(command)
	for end := 0; end < len(command); {
		start := alphanumeric.index(command, end)
		end = alphanumeric.skip(command, start)
		if start > 0 && start < end && command[start-1] == '\\' {
			start++ // the n of \n
		}
		if generated(command[start:end]) && !inPathOrChecksum(command, start, end) && !decodes.MatchString(command) {
			spans = append(spans, span{start: start, end: end})
		}
	}
	return spans
}

// generated reports whether a word changes between capitals, small letters and digits as often as a random one does.
// A name in camel case and a hash in hexadecimal do not, and encoded text may be code, which stays readable.
func generated(word string) bool {
	if len(word) < minGenerated || len(word) > maxGenerated {
		return false
	}
	class := func(c byte) int { return strings.IndexByte("\x20\x40\x60", c&0x60) }
	var counts [3]int
	changes := 0
	for i := range len(word) {
		counts[class(word[i])]++
		if i > 0 && class(word[i]) != class(word[i-1]) {
			changes++
		}
	}
	const digit, capital, small = 0, 1, 2
	if counts[digit] < 2 || counts[capital]*5 < len(word) || counts[small]*5 < len(word) || changes*2 < len(word) {
		return false
	}
	decoded, err := base64.RawStdEncoding.DecodeString(word[:len(word)/4*4])
	unprintable := func(c rune) bool { return c == utf8.RuneError || !unicode.IsPrint(c) && !unicode.IsSpace(c) }
	return err != nil || strings.ContainsFunc(string(decoded), unprintable)
}

// inPathOrChecksum reports whether the word around a run names a file or a checksum, which the user needs to see.
func inPathOrChecksum(command string, start, end int) bool {
	from := start
	for from > max(0, start-lookBack) && !wordEnds[command[from-1]] {
		from--
	}
	before, word := command[from:start], command[from:wordEnds.index(command, end)]
	before = before[strings.LastIndexByte(before, '=')+1:]
	if strings.Contains(word, "://") {
		return false
	}
	return strings.HasPrefix(before, "sha") || strings.HasPrefix(before, "h1:") || strings.HasPrefix(before, "SHA256:") ||
		strings.Contains(before, "/") &&
			!strings.Contains(word, "@") || fileLike(command[start:from+len(word)]) && !strings.Contains(word, "@")
}
