package layout_test

import (
	"slices"
	"testing"

	"jevpermit/internal/lab"
	"jevpermit/internal/sandbox/layout"
)

// settle takes rules by their paths below the lab's root.
func settle(t *testing.T, l *lab.Lab, wanted map[string]layout.Access) *layout.Layout {
	var rules []layout.Rule
	for path, access := range wanted {
		rules = append(rules, layout.Rule{Path: l.Root + path, Access: access})
	}
	settled, err := layout.Settle(rules)
	lab.Must(t, err)
	return settled
}

func TestARuleHoldsForThePlaceThatItsLinksLeadTo(t *testing.T) {
	l := lab.New(t)
	l.Shell("mkdir -p keys/deep src; touch keys/deep/a; ln -s keys linked; ln -s loop loop")
	settled := settle(t, l, map[string]layout.Access{
		"/home/app": layout.Write, "/home/app/linked": layout.Hide, "/home/app/keys/deep": layout.Write,
		"/home/app/loop/a": layout.Hide,
	})
	for path, want := range map[string]layout.Access{
		"/home/app/src": layout.Write, "/home/app/keys/deep/a": layout.Hide, "/home/app/keys2": layout.Write,
		"/home": layout.Read,
	} {
		if got := settled.RuleFor(l.Root + path).Access; got != want {
			t.Errorf("%s has access %d, want %d", path, got, want)
		}
	}
	lab.Same(t, slices.Contains(settled.Pins, l.Project+"/linked"), true) // else a command could point it elsewhere
}

func TestTheWayToAGuardedFileIsPinnedAndAMissingOneIsListed(t *testing.T) {
	l := lab.New(t)
	l.Shell("mkdir .git; touch .git/config")
	settled := settle(t, l, map[string]layout.Access{
		"/home/app": layout.Write, "/home/app/.git/config": layout.Read, "/home/app/.git/commondir": layout.Read,
		"/home/.netrc": layout.Hide, // missing too, but no command can make it
	})
	lab.Same(t, settled.Pins, []string{l.Project + "/.git"})
	lab.Same(t, settled.Absent, []string{l.Project + "/.git/commondir"})
}

func TestOfTwoRulesForOnePathTheStricterWinsInEitherOrder(t *testing.T) {
	l := lab.New(t)
	rules := []layout.Rule{{Path: l.Project, Access: layout.Write}, {Path: l.Project + "/", Access: layout.Hide}}
	for range 2 {
		settled, err := layout.Settle(rules)
		lab.Must(t, err)
		lab.Same(t, settled.RuleFor(l.Project).Access, layout.Hide)
		slices.Reverse(rules)
	}
}
