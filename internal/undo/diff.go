package undo

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// Diff shows a change as a unified diff. It shows no content of a file whose absolute path secret accepts, nor of one
// that was moved from or to such a file.
func (s *Store) Diff(id string, secret func(path string) bool) (string, error) {
	var b strings.Builder
	err := s.use(func() error {
		r, err := s.recordOf(id)
		if err != nil {
			return err
		}
		deltas, err := s.deltasOf("change = ?", r.seq)
		if err != nil {
			return err
		}
		for _, phrase := range r.Git {
			fmt.Fprintf(&b, "git: %s\n", phrase)
		}
		return s.writeDiffs(&b, collapse(deltas), s.secretContents(deltas, secret))
	})
	return b.String(), err
}

func (s *Store) secretContents(deltas []delta, secret func(path string) bool) map[hash]bool {
	hidden := map[hash]bool{}
	for _, d := range deltas {
		if secret(s.pathOf(d.key)) {
			hidden[d.before.hash], hidden[d.after.hash] = true, true
		}
	}
	if top := s.roots[""]; top != nil {
		for name, n := range top.children {
			hidden[n.hash] = hidden[n.hash] || secret(s.pathOf(name))
		}
	}
	delete(hidden, hash{})
	delete(hidden, hashOf(nil))
	return hidden
}

func (s *Store) writeDiffs(b *strings.Builder, deltas []delta, hidden map[hash]bool) error {
	for _, d := range deltas {
		if _, _, inGit := s.splitGit(d.key); inGit {
			continue
		}
		if b.Len() > maxDiffBytes {
			b.WriteString("(the rest is too long to show)\n")
			return nil
		}
		before, after, isText, err := s.texts(d)
		if err != nil {
			return err
		}
		described, _ := s.describeFile(d, false)
		note := ""
		switch {
		case described.LeftOut:
			note = described.Change + "; it is not saved"
		case d.before.sameContent(d.after):
			note = fmt.Sprintf("mode %o became %o", d.before.mode, d.after.mode)
		case hidden[d.before.hash] || hidden[d.after.hash]:
			note = described.Change + "; its content is secret, and not shown"
		case !isText:
			note = described.Change + "; it is large or not text"
		case before == after && d.before.kind != folder && d.after.kind != folder:
			note = described.Change + "; it is empty"
		default:
			b.WriteString(udiff.Unified("a/"+d.key, "b/"+d.key, before, after))
			continue
		}
		fmt.Fprintf(b, "--- a/%s\n+++ b/%[1]s\n(%s)\n", d.key, note)
	}
	return nil
}
