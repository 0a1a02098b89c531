package undo

import (
	"bytes"
	"testing"
)

func FuzzIndex(f *testing.F) {
	entry := append(make([]byte, 61), 1, 'a', 0)
	f.Add(append(append([]byte("DIRC\x00\x00\x00\x02\x00\x00\x00\x01"), entry...), make([]byte, 20)...))
	f.Add([]byte("DIRC\x00\x00\x00\x04\xff\xff\xff\xff"))
	f.Fuzz(func(t *testing.T, content []byte) {
		indexHash(content)
		if index, ok := parseIndex(content); ok {
			if _, ok := parseIndex(index.encode()); !ok {
				t.Error("an index that was read cannot be read once it is written again")
			}
		}
	})
}

func FuzzMergeText(f *testing.F) {
	f.Add([]byte("a\nb\nc\n"), []byte("a\nB\nc\n"), []byte("a\nB\nc\nd"))
	f.Fuzz(func(t *testing.T, before, after, now []byte) {
		mergeText(before, after, now)
		if merged, clean := mergeText(before, after, after); clean && !bytes.Equal(merged, before) {
			t.Errorf("with no later edit, an undo gives %q and not %q", merged, before)
		}
	})
}
