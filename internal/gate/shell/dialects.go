package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Start says where and by what a command is run.
type Start struct {
	Dir, Home string
	// Shells are those that may run it: "bash", "bash3", "zsh" or "sh". None means bash, and any other name means all.
	Shells []string
}

// shells says which shells other than bash 5 may run a command.
type shells struct{ bash3, zsh, sh bool }

func (s Start) shells() (may shells) {
	for _, name := range s.Shells {
		switch name {
		case "bash":
		case "bash3":
			may.bash3 = true
		case "zsh":
			may.zsh = true
		case "sh":
			may.sh = true
		default:
			return shells{true, true, true}
		}
	}
	return may
}

// zshVariables mean nothing to bash, and steer zsh. Those in small letters mirror a variable such as PATH, or a table
// of the shell's own.
var zshVariables = strings.Fields(`path cdpath fpath manpath mailpath module_path psvar fignore watch argv status
	pipestatus options commands aliases galiases saliases functions builtins nameddirs userdirs dirstack histchars prompt
	chpwd_functions precmd_functions preexec_functions zshexit_functions zsh_directory_name_functions
	NULLCMD READNULLCMD MODULE_PATH TMPPREFIX STTY ARGV0 USERNAME GID EGID PROMPT PROMPT4`)

// maxCompared bounds a text that is searched for differences, which recurses along chains.
const maxCompared = 128 << 10

// difference says how one of the shells would read a script differently from bash 5, or returns "".
func (s shells) difference(file *syntax.File, text source) string {
	if !s.zsh && !s.bash3 {
		return ""
	}
	if len(text.text) > maxCompared {
		return "it is too long to compare between shells"
	}
	for node := range syntax.Preorder(file) {
		if s.zsh && differsInZsh(node, text) {
			return "zsh reads " + firstLine(text.of(node)) + " differently from bash"
		}
		if s.bash3 && differsInBash3(node, text) {
			return "bash 3.2 reads " + firstLine(text.of(node)) + " differently from later versions"
		}
	}
	return ""
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}

var (
	// zshExpansion matches what follows a dollar sign that bash leaves alone and zsh expands, as in $=name.
	zshExpansion = regexp.MustCompile(`^[\^=~+]+[\w{]`)
	// zshModifier matches what zsh takes as a part of the $name before it, as in $file:t and $list[1].
	zshModifier = regexp.MustCompile(`^(\[|:[aAcefFghlPqQrsStuwWx&])`)
	// zshWord matches the unquoted text that zsh expands: =program.
	zshWord = regexp.MustCompile(`^=[\w./]`)
)

func differsInZsh(node syntax.Node, text source) bool {
	switch node := node.(type) {
	case *syntax.Word:
		for i, part := range node.Parts {
			literal, isLiteral := part.(*syntax.Lit)
			if isLiteral && (strings.Contains(literal.Value, "**") || i == 0 && zshWord.MatchString(literal.Value)) &&
				!isHeredoc(node, text) {
				return true
			}
		}
		return expandsInZsh(node.Parts, text)
	case *syntax.DblQuoted:
		return expandsInZsh(node.Parts, text)
	case *syntax.ParamExp:
		return node.Slice != nil || node.Index != nil && node.Param != nil && node.Param.Value != "PIPESTATUS"
	case *syntax.Redirect:
		// >! overwrites the next word, and <1-9> is a glob.
		target := text.of(node.Word)
		return strings.HasPrefix(target, "!") || node.Op == syntax.RdrIn && strings.Trim(target, "0123456789") == "-"
	case *syntax.CallExpr:
		return len(node.Args) > 2 && node.Args[0].Lit() == "cd" && !strings.HasPrefix(node.Args[1].Lit(), "-")
	}
	return false
}

// isHeredoc tells the body of a heredoc, which no shell globs, from a word.
func isHeredoc(word *syntax.Word, text source) bool {
	start := int(word.Pos().Offset())
	return start > 0 && start <= len(text.text) && text.text[start-1] == '\n' && strings.Contains(text.of(word), "\n")
}

func expandsInZsh(parts []syntax.WordPart, text source) bool {
	for _, part := range parts {
		after := text.text[min(len(text.text), int(part.End().Offset())):]
		switch part := part.(type) {
		case *syntax.Lit:
			if part.Value == "$" && zshExpansion.MatchString(after[:min(len(after), 16)]) {
				return true
			}
		case *syntax.ParamExp:
			if part.Short && zshModifier.MatchString(after[:min(len(after), 2)]) {
				return true
			}
		}
	}
	return false
}

func differsInBash3(node syntax.Node, text source) bool {
	switch node := node.(type) {
	case *syntax.CmdSubst:
		return !node.Backquotes && endsEarlyInBash3(text.of(node))
	case *syntax.ProcSubst:
		return endsEarlyInBash3(text.of(node))
	case *syntax.Redirect:
		return node.Op == syntax.AppAll // it runs the command in the background, and what follows as another
	}
	return false
}

// endsEarlyInBash3 looks for the end of $(…) as that shell does: by counting parentheses outside quotes, with no regard
// for heredocs, comments or the patterns of a case.
func endsEarlyInBash3(substitution string) bool {
	depth := 0
	for i := 1; i < len(substitution); i++ {
		switch c := substitution[i]; c {
		case '\\':
			i++
		case '\'', '"', '`':
			length := strings.IndexByte(substitution[i+1:], c)
			if length < 0 {
				return strings.Count(substitution[i:], ")") > 1 // else it only fails to parse
			}
			i += 1 + length
		case '(':
			depth++
		case ')':
			depth--
			if depth == 0 {
				return i != len(substitution)-1
			}
		}
	}
	return false
}
