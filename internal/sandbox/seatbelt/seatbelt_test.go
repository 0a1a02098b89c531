package seatbelt_test

import (
	"strings"
	"testing"

	"github.com/charmbracelet/x/exp/golden"

	"jevpermit/internal/lab"
	"jevpermit/internal/sandbox/layout"
	"jevpermit/internal/sandbox/seatbelt"
)

func profileFor(project string) string {
	files := &layout.Layout{Rules: []layout.Rule{
		{Path: "/Users/dev/.ssh", Access: layout.Hide, IsDir: true},
		{Path: project, Access: layout.Write, IsDir: true},
		{Path: project + "/.env", Access: layout.Hide},
		{Path: project + "/.git/hooks", Access: layout.Read, IsDir: true},
	}, Pins: []string{project + "/.git"}}
	return seatbelt.Profile(files, seatbelt.Network{Closed: []int{5432}, Open: []int{4100}}, "/private/tmp/box")
}

func TestProfile(t *testing.T) { golden.RequireEqual(t, profileFor("/Users/dev/app")) }

func TestAPathCannotAddARule(t *testing.T) {
	profile := profileFor(`/a") (allow default) ("\`)
	lab.Says(t, profile, `/a\") (allow default) (\"\\`)
	lab.Omits(t, strings.ReplaceAll(profile, `\"`, ""), `") (allow default)`)
}
