package undo

import (
	"bytes"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// packedRefs reads the saved content of a packed-refs file.
func (s *Store) packedRefs(saved entry) (map[string]string, error) {
	refs := map[string]string{}
	if saved.kind != file {
		return refs, nil
	}
	content, err := s.db.content(saved.hash)
	for line := range strings.Lines(string(content)) {
		if value, name, _ := strings.Cut(strings.TrimSpace(line), " "); strings.HasPrefix(name, "refs/") {
			refs[name] = value
		}
	}
	return refs, err
}

var packedLine = regexp.MustCompile(`^(# pack-refs with:.*|\^[0-9a-f]{40,}|[0-9a-f]{40,} refs/\S+)\n$`)

// areSoundPackedRefs reports whether git could read each of these versions of a packed-refs file.
func (s *Store) areSoundPackedRefs(versions ...entry) (bool, error) {
	for _, version := range versions {
		if version.kind != file {
			continue
		}
		content, err := s.db.content(version.hash)
		if err != nil {
			return false, err
		}
		for line := range bytes.Lines(content) {
			if !packedLine.Match(line) {
				return false, nil
			}
		}
	}
	return true, nil
}

// refEntry is a ref's value, given its loose file and its packed value.
func (s *Store) refEntry(loose entry, packed string) (entry, error) {
	if loose.kind == file {
		content, err := s.db.content(loose.hash)
		return entry{kind: gitRef, target: strings.TrimSpace(string(content))}, err
	}
	if packed != "" {
		return entry{kind: gitRef, target: packed}, nil
	}
	return entry{}, nil
}

func (s *Store) currentRef(key string) (entry, error) {
	gitFolder, name, _ := s.splitGit(key)
	if loose := s.entryAt(key); loose.kind == file {
		return s.refEntry(loose, "")
	}
	packed, err := s.packedRefs(s.entryAt(gitFolder + "/packed-refs"))
	if err != nil {
		return entry{}, err
	}
	return s.refEntry(entry{}, packed[name])
}

// withRefs replaces the deltas of the files that hold refs by one for each ref whose value changed. So packing refs is
// no change, and an undo puts back single refs, which other worktrees share.
func (s *Store) withRefs(deltas []delta) ([]delta, error) {
	var kept []delta
	touched := map[string]map[string]entry{} // by git folder and file, what the file held before
	for _, d := range deltas {
		gitFolder, name, _ := s.splitGit(d.key)
		holdsRefs := strings.HasPrefix(name, "refs/")
		if name == "packed-refs" {
			var err error
			if holdsRefs, err = s.areSoundPackedRefs(d.before, d.after); err != nil {
				return nil, err
			}
		}
		if !holdsRefs { // a list that git cannot read is put back whole, like any other file
			kept = append(kept, d)
			continue
		}
		if touched[gitFolder] == nil {
			touched[gitFolder] = map[string]entry{}
		}
		touched[gitFolder][name] = d.before
	}
	for gitFolder, before := range touched {
		refs, err := s.refDeltas(gitFolder, before)
		if err != nil {
			return nil, err
		}
		kept = append(kept, refs...)
	}
	return kept, nil
}

func (s *Store) refDeltas(gitFolder string, changedFiles map[string]entry) ([]delta, error) {
	after := func(name string) entry { return s.entryAt(gitFolder + "/" + name) }
	before := func(name string) entry {
		if was, changed := changedFiles[name]; changed {
			return was
		}
		return after(name)
	}
	packedBefore, err := s.packedRefs(before("packed-refs"))
	if err != nil {
		return nil, err
	}
	packedAfter, err := s.packedRefs(after("packed-refs"))
	if err != nil {
		return nil, err
	}
	names := slices.Collect(maps.Keys(changedFiles))
	if _, repacked := changedFiles["packed-refs"]; repacked {
		names = slices.AppendSeq(slices.AppendSeq(names, maps.Keys(packedBefore)), maps.Keys(packedAfter))
	}
	slices.Sort(names)
	var deltas []delta
	for _, name := range slices.Compact(names) {
		d := delta{key: gitFolder + "/" + name}
		if d.before, err = s.refEntry(before(name), packedBefore[name]); err != nil {
			return nil, err
		}
		if d.after, err = s.refEntry(after(name), packedAfter[name]); err != nil {
			return nil, err
		}
		if name != "packed-refs" && !d.before.same(d.after) {
			deltas = append(deltas, d)
		}
	}
	return deltas, nil
}

// withRefFiles turns the steps on refs into steps on the files that hold them.
func (s *Store) withRefFiles(steps []delta) ([]delta, error) {
	var ofFiles []delta
	unpack := map[string][]string{} // by git folder
	for _, step := range steps {
		if step.before.kind != gitRef && step.after.kind != gitRef {
			ofFiles = append(ofFiles, step)
			continue
		}
		loose := delta{key: step.key}
		if is := s.entryAt(step.key); is.kind == file || step.after.kind == gitRef {
			loose.before = is // an empty folder may be left where a ref of that name once was
		}
		if gitFolder, name, _ := s.splitGit(step.key); step.after.kind == absent {
			unpack[gitFolder] = append(unpack[gitFolder], name)
		} else if err := s.putFile(&loose.after, step.after.target+"\n"); err != nil {
			return nil, err
		}
		ofFiles = append(ofFiles, loose)
	}
	for gitFolder, names := range unpack {
		packed := delta{key: gitFolder + "/packed-refs", before: s.entryAt(gitFolder + "/packed-refs")}
		list := packed.before
		if i := slices.IndexFunc(ofFiles, func(step delta) bool { return step.key == packed.key }); i >= 0 {
			list = ofFiles[i].after
		}
		if list.kind != file {
			continue
		}
		content, err := s.db.content(list.hash)
		if err == nil {
			err = s.putFile(&packed.after, withoutRefs(string(content), names))
		}
		if err != nil {
			return nil, err
		}
		ofFiles = append(ofFiles, packed)
	}
	return collapse(ofFiles), nil
}

func (s *Store) putFile(e *entry, content string) error {
	*e = entry{kind: file, mode: 0o644, size: int64(len(content)), hash: hashOf([]byte(content))}
	return s.db.put(e.hash, compress([]byte(content)))
}

func withoutRefs(packed string, names []string) string {
	var kept strings.Builder
	dropping := false
	for line := range strings.Lines(packed) {
		if !strings.HasPrefix(line, "^") { // such a line belongs to the tag above it
			_, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			dropping = slices.Contains(names, name)
		}
		if !dropping {
			kept.WriteString(line)
		}
	}
	return kept.String()
}
