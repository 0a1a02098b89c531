package hook

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jevpermit/config"
	"jevpermit/internal/jsonedit"
	"jevpermit/internal/textfile"
)

const maxSettings = 4 << 20

// Settings is the file that holds the host's hooks.
func (h Host) Settings(paths config.Paths) string {
	moved := os.Getenv(h.folderVariable)
	if moved == "" || h.Name == "gemini" { // whose variable moves the home folder
		return filepath.Join(cmp.Or(moved, paths.Home), h.folder, h.file)
	}
	return filepath.Join(moved, h.file)
}

func (h Host) events() []string {
	return slices.Concat([]string{h.toolEvent, h.promptEvent}, h.resultEvents, []string{h.stopEvent})
}

// command ends, for a tool call, in exit 2 with a reason. Every host takes that for a deny, so a binary that has gone or
// was killed lets nothing through.
func (h Host) command(paths config.Paths, event string) string {
	command := quote(paths.Binary) + " hook " + h.Name
	if event == h.toolEvent {
		command += " || { echo 'jev-permit blocked this call: its hook failed; run jevpermit-tui doctor' >&2; exit 2; }"
	}
	return command
}

type hookEntry struct {
	Type    string `json:"type"`
	Command string `json:"command"`
	Timeout int    `json:"timeout"`
}

type hookGroup struct {
	Hooks []hookEntry `json:"hooks"`
}

// Install adds the gate's hooks, in place of any earlier ones, and leaves every other byte as it was.
func (h Host) Install(paths config.Paths) error {
	_, err := h.edit(paths, func(settings *jsonedit.Editor) error {
		err := h.removeFrom(settings, paths)
		for _, event := range h.events() {
			group := hookGroup{[]hookEntry{{"command", h.command(paths, event), h.timeout}}}
			err = cmp.Or(err, settings.Append(jsonedit.Path{"hooks", event}, group))
		}
		return err
	})
	return err
}

// Uninstall takes the gate's hooks out, and reports whether there were any.
func (h Host) Uninstall(paths config.Paths) (removed bool, err error) {
	return h.edit(paths, func(settings *jsonedit.Editor) error { return h.removeFrom(settings, paths) })
}

// An Installation says how far a host's hooks are set up.
type Installation int

// The installations.
const (
	Absent Installation = iota
	Stale               // incomplete, or for another binary
	Older               // it gates every call, but the gate does not hear when one has ended
	Current
)

// Installed looks at the host's settings. A file that cannot be read has no hooks that the host could run.
func (h Host) Installed(paths config.Paths) Installation {
	content, _ := textfile.Read(h.Settings(paths), maxSettings)
	var settings struct{ Hooks map[string][]hookGroup }
	_ = jsonedit.Unmarshal(content, &settings)
	has := func(event string, accept func(command string) bool) bool {
		return slices.ContainsFunc(settings.Hooks[event], func(group hookGroup) bool {
			return slices.ContainsFunc(group.Hooks, func(entry hookEntry) bool { return accept(entry.Command) })
		})
	}
	lacks := func(event string) bool {
		return !has(event, func(command string) bool { return command == h.command(paths, event) })
	}
	runsUs := func(command string) bool { return strings.HasPrefix(command, h.command(paths, h.promptEvent)) }
	switch {
	case !slices.ContainsFunc(h.events(), lacks):
		return Current
	case has(h.toolEvent, runsUs) && has(h.promptEvent, runsUs):
		return Older
	case slices.ContainsFunc(h.events(), func(event string) bool {
		return has(event,
			func(c string) bool { return h.isOurs(c, paths) })
	}):
		return Stale
	}
	return Absent
}

func (h Host) isOurs(command string, paths config.Paths) bool {
	return strings.Contains(command, " hook "+h.Name) &&
		(strings.Contains(command, "jevpermit-tui") || strings.Contains(command, paths.Binary))
}

func (h Host) edit(paths config.Paths, change func(*jsonedit.Editor) error) (changed bool, err error) {
	file := h.Settings(paths)
	raw, err := textfile.ReadRaw(file, maxSettings)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	settings, err := jsonedit.New(raw)
	var before []byte
	if err == nil {
		before = settings.Bytes()
		err = change(settings)
	}
	if err != nil {
		return false, fmt.Errorf("%s was left as it is: %w", file, err)
	}
	if slices.Equal(settings.Bytes(), before) {
		return false, nil
	}
	if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
		return false, err
	}
	if err := config.Replace(file, settings.Bytes()); err != nil {
		return false, fmt.Errorf("%s: %w", file, err)
	}
	return true, nil
}

// removeFrom takes out the gate's hooks, and whatever that leaves empty.
func (h Host) removeFrom(settings *jsonedit.Editor, paths config.Paths) error {
	hooks := jsonedit.Path{"hooks"}
	for _, event := range h.events() {
		groups := hooks.Then(event)
		for g := settings.Len(groups) - 1; g >= 0; g-- {
			entries := groups.Item(g).Then("hooks")
			for e := settings.Len(entries) - 1; e >= 0; e-- {
				var command string
				if settings.Get(entries.Item(e).Then("command"), &command) != nil || !h.isOurs(command, paths) {
					continue
				}
				// The outermost value that holds nothing else is the one to go.
				doomed := entries.Item(e)
				for _, around := range [][2]jsonedit.Path{{entries, groups.Item(g)}, {groups, groups}, {hooks, hooks}} {
					if settings.Len(around[0]) > 1 {
						break
					}
					doomed = around[1]
				}
				if err := settings.Delete(doomed); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
