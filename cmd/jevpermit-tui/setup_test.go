package main

import (
	"net/http"
	"testing"

	"jevpermit/internal/lab"
)

// expect runs the program, and wants it to succeed or not, and to say each part.
func expect(t *testing.T, l *lab.Lab, stdin string, args []string, succeeds bool, parts ...string) string {
	t.Helper()
	output, ok := l.Run(stdin, args...)
	if ok != succeeds {
		t.Fatalf("%v succeeded: %v\n%s", args, ok, output)
	}
	lab.Says(t, output, parts...)
	return output
}

func TestDoctorNamesTheFixForEachFault(t *testing.T) {
	t.Parallel()
	l, doctor := lab.New(t), []string{"doctor"}
	delete(l.Env, "PI_JEV_PERMIT_API_KEY")
	refuse := func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }
	expect(t, l, "", doctor, false, "no key", "jevpermit-tui login", "extension is missing", "install pi", "found 2 problems")
	l.Jev.Handle(refuse)
	expect(t, l, "wrong-key\n", []string{"login"}, false, "refused the key", "nothing was stored")
	l.Jev.Answer(nil)
	lab.Omits(t, expect(t, l, "right-key\r\n", []string{"login", "decisions"}, true, "The key works"), "right-key")
	expect(t, l, "", []string{"install", "pi"}, true)
	expect(t, l, "", []string{"doctor", "--json"}, true, `"ok": true`)

	l.Jev.Handle(refuse)
	l.Write(l.Paths.Extension(), "// older")
	l.Write(l.Paths.Agent+"/settings.json", `{"packages": ["npm:pi-jev-permit"]}`)
	l.Write(l.Project+"/.pi/pi-jev-permit.json", "{}")
	l.Write(l.Paths.Agent+"/guard.yaml", "interval: [")
	expect(
		t,
		l,
		"",
		doctor,
		false,
		"refused the key",
		"stale",
		"npm:pi-jev-permit",
		"pi remove",
		"not approved",
		"jevpermit-tui trust",
		"guard.yaml:",
		"only read-only",
	)
	expect(t, l, "", []string{"uninstall", "pi"}, true)
	lab.Same(t, lab.Read(l.Paths.Key("decisions")), "right-key\n")
}

func TestWithoutATerminalTheDashboardNamesStatus(t *testing.T) {
	t.Parallel()
	expect(t, lab.New(t), "", nil, false, "needs a terminal", "status")
}
