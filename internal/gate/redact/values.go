package redact

import "strings"

// maxQuoted bounds the search for a closing quote.
const maxQuoted = 4096

// value reads the word or the quoted string at a place. The span leaves the quotes out.
func (f *finder) value(at int) (found span, quoted bool) {
	text, start := f.text, at
	if strings.HasPrefix(text[at:], "$'") {
		at++
	}
	for _, quote := range [...]string{`"`, `'`, `\"`} {
		if !strings.HasPrefix(text[at:], quote) {
			continue
		}
		start = at + len(quote)
		if f.closes(at, quote) {
			return span{start: start, end: start}, false
		}
		for end := start; end < min(len(text), start+maxQuoted) && text[end] != '\n'; end++ {
			if strings.HasPrefix(text[end:], quote) {
				return span{start: start, end: end}, true
			}
			if text[end] == '\\' && quote != "'" {
				end++
			}
		}
	}
	end, limit := start, len(text)
	for end < limit && !wordEnds[text[end]] {
		if text[end] == '\\' && (end+1 == limit || strings.IndexByte("\"'nr\r\n", text[end+1]) >= 0) {
			break
		}
		if text[end] == '\\' {
			end++
		}
		end++
		if end-start == maxQuoted && strings.ContainsAny(text[start+1:end-2], "=:") {
			break // a list of pairs, which would be read again for each of them
		}
	}
	return span{start: start, end: start + len(strings.TrimRight(text[start:end], ",}]"))}, false
}

// closes reports whether a quote ends a string, as in grep 'token=' file, rather than opening a value.
func (f *finder) closes(at int, quote string) bool {
	next := at + len(quote)
	if next == len(f.text) || strings.IndexByte(spaces, f.text[next]) >= 0 {
		return true
	}
	line := f.text[max(0, at-200):at]
	line = line[strings.LastIndexByte(line, '\n')+1:]
	return !alphanumeric[f.text[next]] && strings.Count(line, quote)%2 == 1
}

// add records a secret, up to the first expansion in it, unless it only stands for one.
func (f *finder) add(s span) bool {
	if !s.token {
		s.end = s.start + literalLength(f.text[s.start:min(len(f.text), s.end+1)], s.end-s.start)
		if f.standsIn(f.text[s.start:s.end]) {
			return false
		}
	}
	f.spans = append(f.spans, s)
	return true
}

// literalLength is how much of text[:limit] comes before a substitution or a variable.
// A dollar sign inside a password is common, so further in only an upper-case name counts as a variable.
func literalLength(text string, limit int) int {
	for i := range limit {
		if text[i] == '`' {
			return i
		}
		if text[i] != '$' || i+1 == len(text) {
			continue
		}
		name := text[i+1 : variableBytes.skip(text, i+1)]
		variable := name != "" && !strings.Contains(digits, name[:1]) &&
			(i == 0 && !opaque(name) || len(name) > 2 && !strings.ContainsAny(name, lower))
		if variable || text[i+1] == '(' || text[i+1] == '{' {
			return len(strings.TrimSuffix(text[:i], `\`))
		}
	}
	return limit
}

// standsIn reports whether a value is a placeholder, or says where something is. The user needs to see those.
func (f *finder) standsIn(value string) bool {
	if alphanumeric.index(value, 0) == len(value) && len(value) < 8 || value == mark ||
		len(value) > 2 && strings.Trim(value, "*.x") == "" {
		return true
	}
	if len(value) < 10 && f.placeholders[strings.ToLower(value)] {
		return true
	}
	for _, prefix := range [...]string{"~/", "./", "../", "//", "{{", ".*", "id=", "http://", "https://", "file:",
		"env:", mark} {
		if strings.HasPrefix(value, prefix) && (prefix != mark || len(value) == len(mark)+1) {
			return true
		}
	}
	switch value[0] {
	case '/':
		return !random(value)
	case '@':
		return strings.ContainsAny(value, "./") || value == "@-"
	case '<':
		return strings.IndexByte(value, '>') == len(value)-1
	}
	host, container, isPorts := strings.Cut(value, ":")
	return isPorts && strings.Trim(host+container, digits+".:") == ""
}

// mixed reports whether a value has both letters and digits.
func mixed(value string) bool {
	return strings.ContainsAny(value, digits) && strings.ContainsAny(value, lower+upper)
}

// opaque reports whether a value looks like a secret, and not like a word, a command or a file.
func opaque(value string) bool {
	return len(value) >= 6 && mixed(value) && !strings.ContainsAny(value, spaces+operators+",") && !fileLike(value)
}

func fileLike(value string) bool {
	extension := value[strings.LastIndexByte(value, '.')+1:]
	if len(extension) < len(value) && len(extension) > 0 && len(extension) <= 4 && isLower(extension[0]) {
		return true
	}
	return strings.Contains(value, "/") && !random(value)
}

// random tells base64 from a path, by its share of capitals.
func random(value string) bool {
	capitals := 0
	for i := range len(value) {
		if isUpper(value[i]) {
			capitals++
		}
	}
	return len(value) >= 16 && capitals*5 >= len(value) && !strings.Contains(value, "/.")
}

// pem finds the body of the PEM block whose label starts at a place. Only base64 is hidden, so a command
// between the markers stays readable. The markers stay too: they say what was there.
func (f *finder) pem(label int) {
	length := strings.Index(f.text[label:min(len(f.text), label+64)], "---")
	if length < 0 {
		return
	}
	at := label + length
	body, _, closed := strings.Cut(f.text[at:], "---END")
	text, last := f.text[:at+len(body)], -1
	for at < len(text) {
		if text[at] == '\\' {
			at += 2
			continue
		}
		end := base64Bytes.skip(text, at)
		word := text[at:end]
		full := len(word) >= 32 && (random(word) || !strings.Contains(word, "/"))
		joins := last >= 0 && onlyBreaks(text[f.spans[last].end:at])
		switch {
		case word == "":
			end++
		case !full && !closed && last >= 0 && !joins:
			f.pemEnd = at
			return
		case !full && !pemTail(text, at, end):
			last = -1
		case joins:
			f.spans[last].end = end
		default:
			last = len(f.spans)
			f.spans = append(f.spans, span{start: at, end: end})
		}
		at = end
	}
	f.pemEnd = len(text)
}

// onlyBreaks reports whether a short gap holds nothing but white space and escaped line breaks.
func onlyBreaks(gap string) bool {
	return len(gap) <= 32 && strings.Trim(gap, spaces+`\nr`) == ""
}

// pemTail reports whether a short word can be a line of a PEM body: it has the line to itself, and is no command.
func pemTail(text string, start, end int) bool {
	word := text[start:end]
	before := strings.TrimRight(text[:start], " \t")
	after := text[blanks.skip(text, end):]
	return (strings.ContainsAny(word, upper) || strings.HasSuffix(word, "=")) &&
		(len(word) > 3 || strings.HasSuffix(word, "=")) &&
		(strings.HasSuffix(before, "\n") || strings.HasSuffix(before, `\n`) || strings.HasSuffix(before, "---") ||
			strings.HasPrefix(after, "--")) &&
		(after == "" || strings.IndexByte("\r\n\\", after[0]) >= 0 || strings.HasPrefix(after, "--"))
}
