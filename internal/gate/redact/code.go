package redact

import (
	"strings"
)

// lookBack is how much of the text before a value or a variable is read to see whether it is run.
const lookBack = 120

// secretsInText keeps a value readable only where its own line may run it.
func secretsInText(text string, spans []span) []span {
	var secrets []span
	for _, s := range spans {
		if s.token || !strings.ContainsAny(text[s.start:s.end], operators+spaces) ||
			strings.Contains(text[s.start:s.end], "\n") {
			secrets = append(secrets, s)
			continue
		}
		line := text[max(0, s.start-lookBack):s.start]
		line = line[strings.LastIndexByte(line, '\n')+1:]
		if loadCatalog().runner().MatchString(line) {
			secrets = append(secrets, aroundCode(text, s)...)
		} else {
			secrets = append(secrets, s)
		}
	}
	return secrets
}

// secretsInCommand keeps of each span what the shell would take as data.
func secretsInCommand(command string, spans []span) []span {
	literals, parsed := parseLiterals(command)
	evaluates := loadCatalog().runner().MatchString(command)
	uses := variableUses(command, spans)
	var secrets []span
	for _, s := range spans {
		value := command[s.start:s.end]
		if s.token {
			secrets = append(secrets, s)
			continue
		}
		if use := uses[s.name]; use.run || use.mentions > 0 && evaluates && !opaque(value) {
			continue
		}
		home, inside := literals.around(s)
		filled := inside && home.quoted && home.end == s.end
		hasOperator := strings.ContainsAny(value, operators)
		hasSpace := strings.ContainsAny(value, " \t")
		data := !hasOperator && !hasSpace
		switch {
		case data:
		case strings.Contains(value, "\n"), filled && home.assigned:
			data = true // only a PEM body has several lines
		case evaluates:
			// Quotes inside a literal reach the next shell, which takes what they hold as one word.
			data = !hasOperator && inside && !filled
		default:
			data = !hasOperator || inside && (filled || !hasSpace)
		}
		pieces := []span{s}
		if !data {
			pieces = aroundCode(command, s)
		}
		for _, piece := range pieces {
			if parsed {
				secrets = append(secrets, literals.clip(piece)...)
			} else {
				secrets = append(secrets, piece)
			}
		}
	}
	return secrets
}

// aroundCode returns the parts of a value that would be no command if a shell ran the value.
func aroundCode(text string, s span) []span {
	var parts []span
	text = text[:s.end]
	spaced := strings.ContainsAny(text[s.start:], spaces)
	for at := s.start; at < s.end; {
		if strings.HasPrefix(text[at:], mark) {
			at += len(mark)
			continue
		}
		end := wordEnds.index(text, at)
		word := text[at:end]
		assigned := at == s.start && end < s.end && !blanks[text[end]]
		if word != "" && (assigned || mixed(word) && !fileLike(word)) {
			parts = append(parts, span{start: at, end: end})
		}
		if spaced {
			break
		}
		at = max(end, at+1)
	}
	return parts
}

// A use is what a command does with a variable, besides setting it.
type use struct {
	mentions int
	run      bool // it stands where a command's name does
}

// variableUses reads the text, not the parsed command, so that it sees into quoted scripts too.
func variableUses(command string, spans []span) map[string]use {
	uses := map[string]use{}
	for _, s := range spans {
		if s.name != "" {
			uses[s.name] = use{}
		}
	}
	for at := 0; at < len(command) && len(uses) > 0; {
		end := variableBytes.skip(command, at)
		name, before := command[at:end], strings.TrimSuffix(command[:at], "{")
		if u, ok := uses[name]; ok && !u.run {
			expanded := strings.HasSuffix(before, "$")
			if expanded && !strings.HasPrefix(command[end:], ":") {
				u.run = loadCatalog().commandPosition().MatchString(before[max(0, len(before)-lookBack/4) : len(before)-1])
			}
			if expanded || !strings.ContainsAny(name, lower) && !strings.HasPrefix(command[end:], "=") {
				u.mentions++
			}
			uses[name] = u
		}
		at = end + 1
	}
	return uses
}
