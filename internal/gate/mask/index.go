package mask

import (
	"regexp"
	"slices"
	"strings"
)

// minLength is the length of the shortest value that is masked.
const minLength = 8

// privateKey is the name in the mask of a private key.
const privateKey = "PRIVATE_KEY"

func maskOf(name string) string { return "<redacted:" + name + ">" }

// An index finds any of many values in one pass over a text. It is never modified.
type index struct {
	mayStart [1 << 16]bool       // by the hash of a value's first bytes
	byStart  map[string][]string // the longest first
	names    map[string]string
}

func newIndex(secrets map[string]string, public map[string]bool) *index {
	x := &index{byStart: map[string][]string{}, names: map[string]string{}}
	for value, name := range secrets {
		if !public[value] {
			x.mayStart[hashStart(value)], x.names[value] = true, name
			x.byStart[value[:minLength]] = append(x.byStart[value[:minLength]], value)
		}
	}
	for _, values := range x.byStart {
		slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	}
	return x
}

func hashStart(text string) uint16 {
	return uint16((uint32(text[0]) | uint32(text[2])<<8 | uint32(text[5])<<16 | uint32(text[7])<<24) * 2654435761 >> 16)
}

// mask replaces every known value. Where two overlap, no part of either is left.
func (x *index) mask(text string) (masked string, count int) {
	var b strings.Builder
	done := 0
	for i := 0; i+minLength <= len(text); i++ {
		if !x.mayStart[hashStart(text[i:])] {
			continue
		}
		for _, value := range x.byStart[text[i:i+minLength]] {
			if i+len(value) > done && strings.HasPrefix(text[i:], value) {
				b.WriteString(text[done:max(done, i)])
				b.WriteString(maskOf(x.names[value]))
				done, count = i+len(value), count+1
				break
			}
		}
	}
	if count == 0 {
		return text, 0
	}
	return b.String() + text[done:], count
}

var (
	// keyBlock takes a key that was cut short, too.
	keyBlock = regexp.MustCompile(`(?s)(-----BEGIN [A-Z0-9 ]*PRIVATE KEY(?: BLOCK)?-----)(.*?)(-----END |$)`)
	// keyLines are a key's full lines and its shorter last one, on lines of their own or joined by \n in a string.
	keyLines = regexp.MustCompile(`(?:\\n)?[A-Za-z0-9+/]{40,}=*(?:(?:\r?\n|\\n)[A-Za-z0-9+/]{40,}=*)*` +
		`(?:(?:\r?\n|\\n)[A-Za-z0-9+/]+={0,2}(?:\r?\n|\\n)$)?`)
)

// maskPrivateKeys masks the body of each private key, known or not.
func maskPrivateKeys(text string) (masked string, count int) {
	if !strings.Contains(text, "PRIVATE KEY") {
		return text, 0
	}
	masked = keyBlock.ReplaceAllStringFunc(text, func(block string) string {
		parts := keyBlock.FindStringSubmatch(block)
		body := keyLines.ReplaceAllStringFunc(parts[2], func(lines string) string {
			count++
			inner := strings.TrimRight(strings.TrimSuffix(strings.TrimPrefix(lines, `\n`), `\n`), "\r\n")
			return strings.Replace(lines, inner, maskOf(privateKey), 1)
		})
		return parts[1] + body + parts[3]
	})
	return masked, count
}
