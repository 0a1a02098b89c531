// Package doctor finds what is wrong with a set-up, and names the fix.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"jevpermit/config"
	"jevpermit/internal/agent/hook"
	"jevpermit/internal/agent/pi"
	"jevpermit/internal/disk"
	"jevpermit/internal/gate/contain"
	"jevpermit/internal/gate/jev"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/gate/saves"
	"jevpermit/internal/protocol"
	"jevpermit/internal/text"
)

// A Finding is one thing that was checked. It is a fault if it has a Fix.
type Finding struct {
	Subject string `json:"subject"`
	OK      bool   `json:"ok"`
	Text    string `json:"text"`
	Fix     string `json:"fix,omitempty"`
}

type exam struct {
	paths    config.Paths
	findings []Finding
}

func (e *exam) note(subject, found, fix string) {
	e.findings = append(e.findings, Finding{subject, fix == "", redact.Text(found), fix})
}

// Examine checks the set-up for the folder cwd. It puts one small question to each provider that has a key.
func Examine(ctx context.Context, paths config.Paths, cwd, version string, model *jev.Client) []Finding {
	e, settings := &exam{paths: paths}, config.NewLoader(paths).For(cwd)
	e.config(settings)
	e.providers(model.Try(ctx, settings.Providers))
	e.agents(cwd)
	e.undo(settings, cwd)
	e.sandbox(settings)
	e.engine(ctx, version)
	e.log()
	return e.findings
}

func (e *exam) config(settings *config.Snapshot) {
	if len(settings.Warnings) == 0 {
		files := strings.Join(settings.Files, ", ")
		if files == "" {
			files = "no file, so the defaults hold"
		}
		e.note("config", fmt.Sprintf("profile %s; %s", settings.Profile, files), "")
	}
	for _, warning := range settings.Warnings {
		fix := warning.Fix
		warning.Fix = ""
		if fix == "" {
			fix = "mend that file"
		}
		e.note("config", warning.String(), fix)
	}
	if settings.Broken != nil {
		e.note("config", "only read-only calls pass while the config is broken", "mend "+settings.Broken.File)
	}
	for _, file := range settings.Project {
		const fix = "read it, then run `jevpermit-tui trust`"
		switch {
		case file.Approved:
			e.note("config", file.Path+" is approved", "")
		case file.Changed:
			e.note("config", file.Path+" has changed since it was approved", fix)
		default:
			e.note("config", file.Path+" is not approved, so only its deny rules, ask rules and protected paths apply", fix)
		}
	}
}

func (e *exam) providers(trials []jev.Trial) {
	for _, trial := range trials {
		switch failure := trial.Failure; {
		case failure == nil && trial.KeySource == "":
			e.note("model", trial.Provider+" answers as "+trial.Model, "")
		case failure == nil:
			e.note("model", trial.Provider+" answers as "+trial.Model+", with the key from "+trial.KeySource, "")
		case trial.Provider == config.PresetNone:
			e.note("model", "none: you decide the calls that would go to a model", "")
		case failure.Cause == jev.NoModel:
			e.note("model", trial.Provider+" asks through each pi session, so it was not tried", "")
		case failure.Cause == jev.NoKey && trial.KeySource == "" && pi.HasLogin(e.paths, trial.Provider):
			e.note("model", trial.Provider+" has no key here, so pi's sessions use pi's own login, which was not tried", "")
		default:
			fix := strings.NewReplacer("Ask the user to ", "", "A key is stored with ", "run ", "The user can ", "",
				"; `jevpermit-tui doctor` checks them", "", " with `jevpermit-tui doctor`", "").
				Replace(failure.Fix)
			e.note("model", failure.Problem, strings.TrimSuffix(fix, "."))
		}
	}
}

func (e *exam) agents(cwd string) {
	hooked := false
	for _, host := range hook.Hosts() {
		installed, reinstall := host.Installed(e.paths), "`jevpermit-tui install "+host.Name+"`"
		switch installed {
		case hook.Absent:
			continue
		case hook.Current:
			e.note(host.Name, "the hooks are in "+host.Settings(e.paths), "")
		case hook.Older:
			e.note(host.Name, "the hooks work; "+reinstall+" adds those that tell undo when a call has ended", "")
		case hook.Stale:
			e.note(host.Name, "the hooks are stale: they are incomplete, or run another binary", "run "+reinstall)
		}
		hooked = true
		if cause := host.SwitchedOff(e.paths, cwd); cause != "" {
			e.note(host.Name, "the hooks do not run here, because of "+cause, "change that setting")
		}
	}
	const install = "run `jevpermit-tui install pi`, then /reload in pi"
	found := pi.Inspect(e.paths)
	switch found.State {
	case pi.Current:
		e.note("pi", "the extension is installed", "")
	case pi.Packaged:
		e.note("pi", "the extension is loaded as a pi package", "")
	case pi.Stale:
		e.note("pi", "the extension is stale: it is from another version, or for a binary elsewhere", install)
	case pi.Missing:
		if hooked {
			e.note("pi", "the extension is not installed; `jevpermit-tui install pi` adds it", "")
		} else {
			e.note("pi", "the extension is missing, so pi's calls are not gated", install)
		}
	}
	if file := pi.ExcludedIn(cwd); file != "" {
		e.note("pi", file+" excludes the extension, so pi's calls here are not gated", "take that entry out")
	}
	for _, rival := range found.Rivals {
		e.note("pi", "a second gate is installed, and would judge calls too: "+rival,
			"take it out with `pi remove` or `pi config`")
	}
}

func (e *exam) engine(ctx context.Context, version string) {
	client, err := protocol.Dial(e.paths.Socket, nil)
	if errors.Is(err, protocol.ErrNoEngine) {
		e.note("engine", "none is running; pi, a hook or the dashboard starts one", "")
		return
	}
	var status protocol.Status
	if err == nil {
		defer client.Close()
		ctx, cancel := context.WithTimeout(ctx, protocol.Patience)
		defer cancel()
		status, err = client.Status(ctx, "")
	}
	switch {
	case err != nil:
		e.note("engine", "it does not answer: "+err.Error(), "resume or close the dashboard or `jevpermit-tui serve`")
	case status.Version != version:
		e.note("engine", fmt.Sprintf("it is version %s, and this program %s", status.Version, version),
			fmt.Sprintf("end process %d; a new one starts by itself", status.PID))
	case status.Mode == protocol.ModeDegraded:
		e.note("engine", "it is DEGRADED, since the model has stopped answering it", "it ends by itself once the model answers")
	default:
		e.note("engine", fmt.Sprintf("running as process %d, %s", status.PID, status.Mode), "")
	}
	problems := status.Problems
	for _, session := range status.Sessions {
		problems = append(problems, session.Problems...)
	}
	fixes := map[string]string{
		protocol.ProblemLog:   "free some space, or mend the file's permissions",
		protocol.ProblemState: "free some space in " + e.paths.Agent,
		protocol.ProblemUndo:  "mend what it names", protocol.ProblemMask: "mend that file",
		protocol.ProblemNotify: "mend that channel, or switch it off",
	}
	for i, problem := range problems {
		if fix := fixes[problem.Kind]; fix != "" && slices.Index(problems, problem) == i {
			e.note(problem.Kind, problem.Text, fix)
		}
	}
}

func (e *exam) log() {
	file := e.paths.Log()
	info, err := os.Stat(file)
	if err == nil && !info.Mode().IsRegular() {
		err = errors.New("it is not a regular file")
	}
	for existing := file; err == nil || errors.Is(err, fs.ErrNotExist); existing = filepath.Dir(existing) {
		if err = unix.Access(existing, unix.W_OK); err == nil {
			e.note("log", file, "")
			return
		}
	}
	e.note("log", file+" cannot be written: "+err.Error(), "mend its permissions, or move it away")
}

func (e *exam) undo(settings *config.Snapshot, cwd string) {
	project := saves.Project{Folder: cwd, Settings: settings, Policy: policy.New(settings, e.paths, disk.OS{})}
	switch {
	case !settings.Undo.Enabled:
		e.note("undo", "it is off, so nothing is saved", "")
	case project.Root() == "":
		e.note("undo",
			"this folder is no project, so nothing in it is saved; all stores take "+text.Bytes(saves.TotalSize(e.paths)), "")
	default:
		e.note("undo", fmt.Sprintf("this project's store takes %s of %d MB, and all stores %s",
			text.Bytes(saves.Size(e.paths, project)), settings.Undo.MaxMegabytes, text.Bytes(saves.TotalSize(e.paths))), "")
	}
}

func (e *exam) sandbox(settings *config.Snapshot) {
	if !settings.Contain.Enabled {
		e.note("sandbox", "contained mode is off; `jevpermit-tui contain on` lets unknown code run with no model", "")
		return
	}
	notes, err := contain.Probe(e.paths)
	if failure, failed := errors.AsType[*contain.UnavailableError](err); failed {
		e.note("sandbox", "it does not work, so unknown code goes to the model: "+failure.Reason, failure.Fix)
		return
	}
	e.note("sandbox", strings.Join(append([]string{"it starts, and passes its own test"}, notes...), "; "), "")
}
