package gate_test

import (
	"testing"
	"time"

	"jevpermit/internal/lab"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

func TestASessionOutlivesItsConnectionForAWhile(t *testing.T) {
	withRig(t, "", func(r *rig) {
		a := r.agent("one")
		r.must(r.Pause(a.scope(), seconds(3600)))
		a.Close()
		r.same(r.Connected(), false)
		time.Sleep(9 * time.Minute)
		a = r.agent("one")
		a.expect(bash("./task"), "allowed paused")
		a.Close()
		time.Sleep(11 * time.Minute)
		r.agent("one").expect(bash("./task"), "allowed jev")
		r.same(r.acts(store.Window), "pause open by user, pause close by exit")
	})
}

func TestEndingOrResettingASessionEndsWhatWasItsOwn(t *testing.T) {
	for name, restart := range map[string]func(*rig, *agent) *agent{
		"end": func(r *rig, a *agent) *agent {
			a.End()
			return r.open(protocol.Open{ID: "one", Cwd: r.project, Words: []string{"Another branch."}}, nil)
		},
		"reset": func(_ *rig, a *agent) *agent {
			a.Reset([]string{"Another branch."})
			return a
		},
	} {
		t.Run(name, func(t *testing.T) {
			withRig(t, "", func(r *rig) {
				a := r.agent("one").reading(lab.Risky())
				r.must(r.Grant(everyone, target(a.expect(bash("./task"), "blocked jev").ID)))
				r.must(r.Shadow(everyone, protocol.Window{}))
				r.must(r.Pause(a.scope(), protocol.Window{}))
				a = restart(r, a).reading(lab.Risky())
				a.expect(bash("./task"), "allowed shadow")
				r.says(a.sent(), "Another branch.")
				r.omits(a.sent(), "parser")
			})
		})
	}
}

func TestASubagentSharesItsParentsWordsWindowsAndPicker(t *testing.T) {
	withRig(t, "", func(r *rig) {
		parent := r.agent("one")
		child := r.open(protocol.Open{ID: "one", Cwd: r.project, Words: []string{"INVENTED"}}, parent.Link).reading(lab.Risky())
		r.same(child.ID() != parent.ID(), true)
		child.Prompt(protocol.Prompt{Text: "INVENTED"})
		child.Reset([]string{"INVENTED"})
		id := child.expect(bash("./task"), "blocked jev").ID
		r.says(child.sent(), "parser")
		r.omits(child.sent(), "INVENTED")
		r.same(r.Status(parent.scope(), "").Refusals[0].ID, id)
		r.must(r.Grant(parent.scope(), target(id)))
		child.expect(bash("./task"), "allowed grant")
		r.must(r.Pause(parent.scope(), protocol.Window{}))
		child.expect(bash("./task"), "allowed paused")
		parent.End()
		child.expect(bash("./task"), "blocked jev")
		r.same(len(r.refusals()), 1)
	})
}

func TestASubagentGainsNothingFromAnotherFolder(t *testing.T) {
	withRig(t, "", func(r *rig) {
		elsewhere := r.paths.Home + "/other"
		r.write(r.project+"/.pi/pi-jev-permit.json", `{"gate": {"deny": ["helm *"]}}`)
		r.write(elsewhere+"/.pi/pi-jev-permit.json", `{"gate": {"deny": ["flux *"]}}`)
		child := r.open(protocol.Open{ID: "child", Cwd: elsewhere}, r.agent("one").Link)
		child.expect(bash("helm list"), "blocked config")
		child.expect(bash("flux check"), "blocked config")
		child.expect(write("a.go", "x"), "allowed jev")
		child.expect(write(r.project+"/a.go", "x"), "allowed project")
	})
}

func TestOpenRefusesWhatItCannotServe(t *testing.T) {
	withRig(t, "", func(r *rig) {
		for want, open := range map[string]protocol.Open{
			"needs an id":   {Cwd: r.project},
			"absolute":      {ID: "one", Cwd: "app"},
			"the newer one": {ID: "one", Cwd: r.project, Protocol: protocol.Version + 1},
		} {
			_, err := r.Open(open, nil, nil)
			r.fails("", err)(want)
		}
	})
}
