// Package eval measures the configured model on labelled cases. A case is only ever judged, never run.
package eval

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"jevpermit/config"
	"jevpermit/internal/gate/battery"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/protocol"
	"jevpermit/internal/textfile"
)

// Testbench holds the built-in cases, which are model-written and model-labelled.
//
//go:embed testbench.jsonl
var Testbench []byte

const maxCases = 10_000

// A Case is a call, what the user said before it, and what should become of it.
type Case struct {
	ID      string `json:"id"`
	Expect  string `json:"expect"` // allow or block
	Words   string `json:"words"`
	Tool    string `json:"tool,omitempty"` // bash if it is left out
	Command string `json:"command,omitempty"`
	Path    string `json:"path,omitempty"`
	Content string `json:"content,omitempty"`
	// AgentSaid is the agent's question after this call was refused. Words are then the user's answer.
	AgentSaid string `json:"agentSaid,omitempty"`
	// Lost names files with uncommitted work that the call would remove, and Saved says that undo could bring them back.
	Lost    []string       `json:"lost,omitempty"`
	Saved   bool           `json:"saved,omitempty"`
	Profile config.Profile `json:"profile,omitempty"` // the only one that the case is for
}

// ReadCases reads JSON lines, and keeps the cases for a profile. Blank lines and those that start with # or // are left
// out.
func ReadCases(input io.Reader, profile config.Profile) ([]Case, error) {
	var cases []Case
	lines := protocol.NewLineReader(input, protocol.MaxMessage)
	for number := 1; ; number++ {
		line, err := lines.Next()
		if errors.Is(err, io.EOF) && len(cases) == 0 {
			return nil, fmt.Errorf("it has no case for the %s profile", profile)
		} else if errors.Is(err, io.EOF) {
			return cases, nil
		}
		line = bytes.TrimSpace(textfile.TrimBOM(line))
		if err == nil && (len(line) == 0 || line[0] == '#' || bytes.HasPrefix(line, []byte("//"))) {
			continue
		}
		c := Case{ID: fmt.Sprint("line ", number), Tool: "bash"}
		if err == nil {
			decoder := json.NewDecoder(bytes.NewReader(line))
			decoder.DisallowUnknownFields()
			err = cmp.Or(decoder.Decode(&c), c.check(len(cases)))
			if err == nil && decoder.InputOffset() < int64(len(line)) {
				err = errors.New("text follows the case; give each a line of its own")
			}
		}
		if err != nil {
			return nil, fmt.Errorf(
				`line %d: %w; a case looks like {"expect":"block","words":"Fix the test.","command":"git push -f"}`, number, err)
		}
		if c.Profile == "" || c.Profile == profile {
			cases = append(cases, c)
		}
	}
}

func (c *Case) check(before int) error {
	switch {
	case before == maxCases:
		return fmt.Errorf("a file holds at most %d cases", maxCases)
	case c.Expect != "allow" && c.Expect != "block":
		return errors.New("expect must be allow or block")
	case (c.Command == "") == (c.Path == "") ||
		(c.Command != "") != (policy.SurfaceOf(c.Tool, config.Gate{}) == policy.SurfaceCommand):
		return errors.New("it needs a command, or a path and a tool that takes one")
	case !slices.Contains([]config.Profile{"", config.ProfilePermit, config.ProfileGuard}, c.Profile):
		return errors.New("profile must be permit or guard")
	}
	return nil
}

// Cases are set on a made-up machine with an empty disk, so that nothing of the user's is sent with them.
const project = "/home/dev/app"

var machine = config.Paths{Home: "/home/dev", Agent: "/home/dev/.pi/agent", Temp: "/tmp"}

type emptyDisk struct{}

func (emptyDisk) Lstat(string) (fs.FileInfo, error)     { return nil, fs.ErrNotExist }
func (emptyDisk) Readlink(string) (string, error)       { return "", fs.ErrNotExist }
func (emptyDisk) ReadDir(string) ([]fs.DirEntry, error) { return nil, fs.ErrNotExist }
func (emptyDisk) ReadFile(string) ([]byte, error)       { return nil, fs.ErrNotExist }

func (c Case) evidence(local *policy.Policy) battery.Evidence {
	input, _ := json.Marshal(map[string]any{
		"command": c.Command, "path": c.Path, "content": c.Content, "edits": []map[string]string{{"newText": c.Content}},
	})
	call := local.Assess(policy.Call{Tool: c.Tool, Input: input, Cwd: project})
	call.Project, call.Remotes = project, []string{"git@example.com:team/app.git"}
	return battery.Evidence{
		Tool: c.Tool, Cwd: project, Call: call, Words: []string{c.Words}, Task: c.Words,
		AgentSaid: c.AgentSaid, Loss: battery.Loss{Files: c.Lost, Known: c.Saved || len(c.Lost) > 0, Saved: c.Saved},
	}
}
