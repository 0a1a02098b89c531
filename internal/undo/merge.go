package undo

import (
	"slices"

	"github.com/aymanbagabas/go-udiff"
)

// merge takes a delta back from an entry that has changed again since, and keeps that later change.
func (s *Store) merge(d delta, is entry, isIndex bool) (merged entry, clean bool, err error) {
	if d.before.kind != d.after.kind || is.kind != d.after.kind {
		return is, false, nil
	}
	merged = is
	if d.before.mode != d.after.mode && is.mode != d.before.mode {
		if is.mode != d.after.mode {
			return is, false, nil
		}
		merged.mode = d.before.mode
	}
	switch {
	case d.before.sameContent(d.after) || is.sameContent(d.before):
		return merged, true, nil
	case is.sameContent(d.after):
		d.before.mode = merged.mode
		return d.before, true, nil
	case is.kind != file:
		return is, false, nil
	}
	var versions [3][]byte
	for i, version := range []entry{d.before, d.after, is} {
		if versions[i], err = s.db.content(version.hash); err != nil {
			return is, false, err
		}
	}
	mergeContent, name := mergeText, hashOf
	if isIndex {
		mergeContent, name = mergeIndex, indexHash
	}
	content, clean := mergeContent(versions[0], versions[1], versions[2])
	if !clean {
		return is, false, nil
	}
	merged.hash, merged.size = name(content), int64(len(content))
	if is.users != (hash{}) {
		merged.users = merged.hash
	}
	return merged, true, s.db.put(merged.hash, compress(content))
}

// mergeText applies to after both the edits that lead back to before and those that lead on to now. Edits that touch
// are a conflict, as they are to git.
func mergeText(before, after, now []byte) (merged []byte, clean bool) {
	if !isPlainText(before) || !isPlainText(after) || !isPlainText(now) {
		return nil, false
	}
	base := string(after)
	edits := slices.Concat(udiff.Lines(base, string(before)), udiff.Lines(base, string(now)))
	udiff.SortEdits(edits)
	edits = slices.Compact(edits)
	for i := 1; i < len(edits); i++ {
		if edits[i].Start <= edits[i-1].End {
			return nil, false
		}
	}
	text, err := udiff.Apply(base, edits)
	return []byte(text), err == nil
}
