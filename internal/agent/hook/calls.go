package hook

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"jevpermit/internal/protocol"
)

// input has the arguments of every host's own tools.
type input struct {
	Command      json.RawMessage `json:"command"`
	FilePath     string          `json:"file_path"`
	AbsolutePath string          `json:"absolute_path"`
	NotebookPath string          `json:"notebook_path"`
	Path         string          `json:"path"`
	DirPath      string          `json:"dir_path"`
	Directory    string          `json:"directory"`
	Workdir      string          `json:"workdir"`
	Content      string          `json:"content"`
	NewSource    string          `json:"new_source"`
	Glob         string          `json:"glob"`
	Pattern      string          `json:"include_pattern"`
	Include      json.RawMessage `json:"include"`
	Paths        []string        `json:"paths"`
	Edits        []edit          `json:"edits"`
	edit
}

type edit struct {
	Old string `json:"old_string"`
	New string `json:"new_string"`
}

// piTools names, for each host's tool, the one of pi's that does the same.
var piTools = map[string]string{
	"Bash": "bash", "Shell": "bash", "run_shell_command": "bash", "Monitor": "monitor", "PowerShell": "powershell",
	"apply_patch": "patch",
	"Write":       "write", "write_file": "write", "NotebookEdit": "write", "Edit": "edit", "MultiEdit": "edit",
	"replace": "edit",
	"Read":    "read", "read_file": "read", "view_image": "read", "read_many_files": "reads",
	"Grep": "grep", "grep_search": "grep", "search_file_content": "grep", "Glob": "find", "glob": "find", "LS": "ls",
	"list_directory": "ls",
}

func call(tool string, arguments map[string]any) protocol.Call {
	raw, _ := json.Marshal(arguments)
	return protocol.Call{Tool: tool, Input: raw}
}

// calls puts a host's call in pi's terms. A patch is a call for each file.
func (e event) calls() ([]protocol.Call, error) {
	tool := piTools[e.Tool]
	switch {
	case e.Tool == "":
		return nil, errors.New("the hook's input names no tool")
	case tool == "":
		return e.other(), nil
	}
	var in input
	if err := json.Unmarshal(e.Input, &in); err != nil {
		return nil, fmt.Errorf("the arguments of %s cannot be read: %w", e.Tool, err)
	}
	file := cmp.Or(in.FilePath, in.AbsolutePath, in.NotebookPath, in.Path, in.DirPath)
	if tool == "monitor" && in.Command == nil { // it listens to a WebSocket
		return e.other(), nil
	}
	switch tool {
	case "bash", "monitor", "powershell":
		return in.command(tool)
	case "patch":
		return e.patch(strings.Join(words(in.Command), "\n"))
	case "write":
		return e.onFile(tool, file, map[string]any{"content": cmp.Or(in.Content, in.NewSource)}), nil
	case "edit":
		if len(in.Edits) == 0 {
			in.Edits = []edit{in.edit}
		}
		var edits []map[string]string
		for _, edit := range in.Edits {
			edits = append(edits, map[string]string{"oldText": edit.Old, "newText": edit.New})
		}
		return e.onFile(tool, file, map[string]any{"edits": edits}), nil
	case "reads":
		var calls []protocol.Call
		for _, glob := range append(in.Paths, words(in.Include)...) {
			calls = append(calls, e.onFile("grep", glob, map[string]any{"glob": glob})...)
		}
		return calls, nil
	}
	glob := cmp.Or(in.Glob, in.Pattern, strings.Join(words(in.Include), "/"))
	return e.onFile(tool, file, map[string]any{"glob": glob}), nil
}

// other passes on a tool that pi lacks, with its files under the name that the gate looks at.
func (e event) other() []protocol.Call {
	var arguments map[string]any
	if json.Unmarshal(e.Input, &arguments) != nil {
		return []protocol.Call{{Tool: e.Tool, Input: e.Input}}
	}
	if e.Tool == "ExitWorktree" && arguments["discard_changes"] == true {
		return []protocol.Call{call("bash", map[string]any{"command": "git worktree remove --force ."})}
	}
	var files []any
	for _, name := range []string{"file_path", "file_paths", "local_path"} {
		if list, isList := arguments[name].([]any); isList {
			files = append(files, list...)
		} else if arguments[name] != nil {
			files = append(files, arguments[name])
		}
	}
	if len(files) == 0 {
		return []protocol.Call{{Tool: e.Tool, Input: e.Input}}
	}
	if list, isList := arguments["path"].([]any); isList {
		files = append(files, list...)
	} else if arguments["path"] != nil {
		files = append(files, arguments["path"])
	}
	arguments["path"] = files
	return []protocol.Call{call(e.Tool, arguments)}
}

// words takes a string or a list of them.
func words(raw json.RawMessage) (list []string) {
	var one string
	if json.Unmarshal(raw, &one) == nil {
		return []string{one}
	}
	_ = json.Unmarshal(raw, &list)
	return list
}

func quote(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }

func (in input) command(tool string) ([]protocol.Call, error) {
	parts := words(in.Command)
	if len(parts) == 0 {
		return nil, errors.New("the call has no command")
	}
	if in.Command[0] == '[' {
		for i, part := range parts {
			parts[i] = quote(part)
		}
	}
	command := strings.Join(parts, " ")
	if dir := cmp.Or(in.DirPath, in.Directory, in.Workdir); dir != "" {
		command = "cd -- " + quote(dir) + " || exit\n" + command
	}
	return []protocol.Call{call(tool, map[string]any{"command": command})}, nil
}

// onFile makes a call for each file that a path can mean.
func (e event) onFile(tool, file string, arguments map[string]any) []protocol.Call {
	var calls []protocol.Call
	for _, spelling := range e.spellings(file) {
		arguments["path"] = spelling
		calls = append(calls, call(tool, arguments))
	}
	return calls
}

var patchHeaders = []string{"*** Add File:", "*** Update File:", "*** Delete File:", "*** Move to:"}

// patch makes a write of each file that a Codex patch adds, changes, deletes or moves to, with its part of the patch.
func (e event) patch(text string) ([]protocol.Call, error) {
	var calls []protocol.Call
	var files []string
	var part strings.Builder
	flush := func() {
		for _, file := range files {
			calls = append(calls, e.onFile("write", file, map[string]any{"content": part.String()})...)
		}
		files = nil
		part.Reset()
	}
	for line := range strings.Lines(text) {
		trimmed := strings.TrimSpace(line)
		if i := slices.IndexFunc(patchHeaders, func(header string) bool { return strings.HasPrefix(trimmed, header) }); i >= 0 {
			if moves := i == len(patchHeaders)-1; moves && len(files) == 1 {
				calls = append(calls, e.onFile("read", files[0], map[string]any{})...)
			} else {
				flush()
			}
			files = append(files, strings.TrimSpace(trimmed[len(patchHeaders[i]):]))
		}
		part.WriteString(line)
	}
	flush()
	if len(calls) == 0 {
		return nil, errors.New("the patch names no file")
	}
	return calls, nil
}

// about says which of several calls a reason is for.
func about(c protocol.Call, calls int) string {
	var arguments struct{ Path string }
	if json.Unmarshal(c.Input, &arguments) != nil || calls == 1 {
		return ""
	}
	return " (" + arguments.Path + ")"
}
