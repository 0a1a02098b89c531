package undo_test

import (
	"fmt"
	"syscall"
	"testing"

	"jevpermit/internal/lab"
	"jevpermit/internal/undo"
)

// limitFileSize makes every write past that many bytes of a file fail, as a full disk does, until the function that it
// returns is called. It holds for the whole process, so its test must not be parallel.
func limitFileSize(t *testing.T, bytes uint64) (lift func()) {
	var was syscall.Rlimit
	lab.Must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &was))
	lab.Must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: bytes, Max: was.Max}))
	lift = func() { lab.Must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &was)) }
	t.Cleanup(lift)
	return lift
}

func TestAnUndoThatRunsOutOfRoomChangesNothing(t *testing.T) {
	r := newRig(t)
	r.Shell("echo mine > a; head -c 9000000 /dev/zero > large")
	before := r.files()
	change := r.act("echo gone > a; rm large")
	after := r.files()

	lift := limitFileSize(t, 8_000_000)
	_, err := r.store.Undo(change.ID, undo.One)
	lift()
	lab.Says(t, fmt.Sprint(err), "nothing was undone", "large")
	lab.Same(t, r.files(), after)
	r.undo(change.ID, undo.One)
	lab.Same(t, r.files(), before)
}

func TestASaveThatRunsOutOfRoomSaysSoAndLosesNoEarlierOne(t *testing.T) {
	r := newRig(t)
	r.Shell("echo mine > a")
	change := r.act("echo gone > a")
	r.Shell("head -c 9000000 /dev/urandom > large")

	lift := limitFileSize(t, 4_000_000)
	err := r.store.Begin(t.Context(), undo.Call{ID: "unsaved"})
	lift()
	lab.Same(t, err != nil, true)
	r.undo(change.ID, undo.One)
	lab.Same(t, r.read("a"), "mine\n")
	r.roundTrip("rm large", r.files)
}

func TestTheStoreDropsLostWorkLastToStayWithinItsSize(t *testing.T) {
	r := newRig(t)
	r.reopen(undo.Options{MaxBytes: 3 << 20, MaxAge: roomy.MaxAge})
	r.Shell("echo mine > a")
	lost := r.act("echo gone > a")
	ordinary := r.act("head -c 500000 /dev/urandom > made")
	for range 10 {
		r.act("head -c 500000 /dev/urandom > made")
	}
	r.reopen(roomy)
	lab.Same(t, undo.Size(r.folder()) <= 3<<20, true)
	_, err := r.store.Undo(ordinary.ID, undo.One)
	lab.Says(t, fmt.Sprint(err), "no saved change")
	_, err = r.store.Undo(lost.ID, undo.Exact)
	lab.Says(t, fmt.Sprint(err), "have been dropped")
	r.undo(lost.ID, undo.One)
	lab.Same(t, r.read("a"), "mine\n")
}
