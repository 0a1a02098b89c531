//go:build e2e

package e2e

import (
	"path/filepath"
	"testing"
	"time"

	"jevpermit/internal/lab"
)

// containedRig has pi in contained mode, and a script that shows by its output whether it ran inside.
func containedRig(t *testing.T) rig {
	r := newRig(t)
	r.Configure(`"contain": {"enabled": true}, "gate": {"provider": {"timeoutMs": 60000}}`)
	r.Write(r.Project+"/where.sh", `if touch ~/escaped 2>/dev/null; then echo "$1-outside"; else echo "$1-inside"; fi`)
	r.Write(r.Project+"/beat.sh", "for n in $(seq 2400); do echo . >> beats; sleep 0.05; done\n")
	return r
}

func (r rig) isBeating() bool {
	before := lab.Read(r.Project + "/beats")
	time.Sleep(500 * time.Millisecond)
	return lab.Read(r.Project+"/beats") != before
}

func TestATimeOutEndsAContainedCallAndABackgroundJobLivesUntilTheSessionEnds(t *testing.T) {
	r := containedRig(t)
	stopped := func() bool { return !r.isBeating() }
	pi := r.openPi().say("bash«within 2s: sh beat.sh»").shows("finished-1", "timed out after 2 seconds")
	lab.WaitFor(t, "the command to end", stopped)

	pi.say("bash«sh beat.sh > /dev/null 2>&1 &»").shows("finished-2")
	lab.WaitFor(t, "the job to go on", r.isBeating)
	pi.say("/new")
	lab.WaitFor(t, "the job to end", stopped)
}

func TestASubagentsCallsRunInItsParentsSandbox(t *testing.T) {
	r := containedRig(t)
	r.Write(r.Project+"/task", "bash«sh where.sh child»")
	lab.Says(t, r.pi("-p", "bash«pi -p < task»"), "child-inside")
	r.layers("allowed jev", "allowed contained")
}

func TestAnExtensionThatWrapsCommandsWorksBeforeTheGateAndAfterIt(t *testing.T) {
	const wrapper = `export default (pi) => pi.on("tool_call", (e) => { e.input.command = e.input.command + " wrapped"; });`
	for _, name := range []string{"a-earlier", "z-later"} {
		t.Run(name, func(t *testing.T) {
			r := containedRig(t)
			r.Write(r.Paths.Agent+"/extensions/"+name+".ts", wrapper)
			lab.Says(t, r.pi("-p", "bash«sh where.sh»"), "wrapped-inside")
			lab.Same(t, r.made("../escaped"), false)
		})
	}
}

func TestPiBehavesAsUsualInContainedMode(t *testing.T) {
	r := newRig(t)
	r.Write(r.Paths.Agent+"/settings.json",
		`{"defaultProvider": "scripted", "defaultModel": "m", "shellCommandPrefix": "export NO_COLOR=from-the-prefix"}`)
	r.Write(r.Project+"/fail.sh", "echo $NO_COLOR; exit 7\n")
	r.Write(r.Project+"/slow.sh", "echo first-line; while :; do echo . >> beats; sleep 0.05; done\n")
	r.Write(r.Paths.Config(), `{"provider": "none", "notify": {"desktop": false}}`)
	pi := r.openPi().say("/jev-permit contain").shows("contained")
	pi.say("bash«sh fail.sh»").shows("finished-1", "from-the-prefix", "code 7")
	pi.say("bash«sh slow.sh»").shows("first-line").press("Escape").shows("aborted")
	lab.WaitFor(t, "the command to end", func() bool { return !r.isBeating() })
	r.layers("allowed contained", "allowed contained")
	transcripts, _ := filepath.Glob(r.Paths.Agent + "/sessions/*/*.jsonl")
	lab.Says(t, lab.Read(transcripts[0]), `"command":"sh fail.sh"`)

	r.Write(r.Project+"/notes", "mine\n")
	pi.say("bash«sh -c 'echo x > $0' notes»").shows("brings it back").say("/jev-permit summary").shows("lost work")
	pi.say("/jev-permit undo").shows("notes")
}

func TestClosingTheDashboardEndsNothingInTheSandbox(t *testing.T) {
	for name, turnOn := range map[string]func(rig) pane{
		"by the config": func(r rig) pane { return r.openDashboard() },
		"by its key": func(r rig) pane {
			r.Configure("")
			return r.openDashboard().press("2", "c").shows("Turn contained mode on?").press("Enter").shows("mode is on")
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := containedRig(t)
			dashboard := turnOn(r)
			pi := r.openPi().say("bash«sh beat.sh > /dev/null 2>&1 &»").shows("finished-1")
			dashboard.shows("1 session").press("q").waitFor("its end", func(screen string) bool { return screen == "" })
			lab.WaitFor(t, "the job to go on", r.isBeating)

			pi.tmux("kill-server")
			lab.WaitFor(t, "the engine to end by itself", func() bool {
				_, running := r.Run("", "status")
				return !running
			})
		})
	}
}
