package store

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"jevpermit/config"
	"jevpermit/internal/verdict"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func same(t testing.TB, got, want any) {
	t.Helper()
	if g, w := fmt.Sprint(got), fmt.Sprint(want); g != w {
		t.Fatalf("got  %.400s\nwant %.400s", g, w)
	}
}

func logIn(t testing.TB) string { return filepath.Join(t.TempDir(), "log.jsonl") }

func contents(t testing.TB, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func numbered(n, padding int) Record {
	return Record{Kind: Decision, Status: verdict.Allowed, ID: strconv.Itoa(n), Command: strings.Repeat("x", padding)}
}

func line(n int) string {
	return fmt.Sprintf(`{"kind":"decision","status":"allowed","id":"%d"}`+"\n", n)
}

func appendText(t testing.TB, path, text string) {
	t.Helper()
	file, err := openLog(path)
	must(t, err)
	_, err = file.WriteString(text)
	must(t, errors.Join(err, file.Close()))
}

func newWriter(t testing.TB, path string, rotation config.Log) *Writer {
	w := NewWriter(path, rotation)
	t.Cleanup(func() { _ = w.Close() })
	return w
}

func ids(records []Record) (list []string) {
	for _, r := range records {
		list = append(list, r.ID)
	}
	return list
}

func upTo(from, to int) (list []int) {
	for n := from; n < to; n++ {
		list = append(list, n)
	}
	return list
}

// readAll scans the log, and checks that Backward finds the same records.
func readAll(t testing.TB, path string) (records []Record, skipped int) {
	t.Helper()
	skipped, err := Scan(context.Background(), path, func(r Record) { records = append(records, r) }, nil)
	must(t, err)
	var reversed []Record
	must(t, Backward(context.Background(), path, func(r Record) bool { reversed = append(reversed, r); return true }))
	slices.Reverse(reversed)
	same(t, ids(reversed), ids(records))
	return records, skipped
}

func TestStoredFormatIsWrittenBackUnchanged(t *testing.T) {
	records, _ := readAll(t, "testdata/v1.jsonl")
	path := filepath.Join(t.TempDir(), "new", "log.jsonl")
	w := newWriter(t, path, config.Log{})
	for _, r := range records {
		r.V, r.Time = 0, r.Time.In(time.FixedZone("", 3600))
		must(t, w.Append(r))
	}
	same(t, contents(t, path), contents(t, "testdata/v1.jsonl"))
	for name, mode := range map[string]os.FileMode{path: 0o600, filepath.Dir(path): 0o700} {
		info, err := os.Stat(name)
		must(t, err)
		same(t, info.Mode().Perm(), mode)
	}
}

func TestOriginalRecordsOpen(t *testing.T) {
	r, skipped := readAll(t, "testdata/original.jsonl")
	same(t, []any{len(r), skipped}, "[7 0]")
	same(t, []any{r[2].Rule, r[2].Findings, r[4].Error, r[4].Provider, r[6].Layer},
		"[q_risk [npm is not read-only] no reply in time systemone allowance]")
}

func TestUntidyLines(t *testing.T) {
	path := logIn(t)
	var long bytes.Buffer
	huge := numbered(3, 3<<20)
	must(t, encode(&long, &huge))
	appendText(t, path, "\ufeff"+line(1)+"\r\n  \n"+strings.ReplaceAll(line(2), "\n", "\r\n")+long.String()+
		"junk\nnull\n[1]\n"+`{"kind":"novel"}`+"\n"+`{"kind":"decision"}`+"\n"+`{"kind":"ask"} x`+"\n"+
		strings.TrimSpace(line(4)))
	records, skipped := readAll(t, path)
	same(t, []any{ids(records), skipped, len(records[2].Command)}, []any{upTo(1, 5), 6, 3 << 20})
}

func TestEndlessLineIsSkipped(t *testing.T) {
	path := logIn(t)
	appendText(t, path, line(1))
	must(t, os.Truncate(path, maxLine+3*chunkSize))
	appendText(t, path, "\n"+line(2))
	records, skipped := readAll(t, path)
	same(t, []any{ids(records), skipped}, "[[1 2] 1]")
}

func TestWriterStartsANewLineAfterATornOne(t *testing.T) {
	path := logIn(t)
	w := newWriter(t, path, config.Log{})
	for n := range 2 {
		appendText(t, path, `{"kind":"dec`)
		must(t, w.Append(numbered(n, 0)))
	}
	records, skipped := readAll(t, path)
	same(t, []any{ids(records), skipped}, "[[0 1] 2]")
}

func TestWriterRecoversFromItsOwnFailedWrite(t *testing.T) {
	path := logIn(t)
	w := newWriter(t, path, config.Log{})
	must(t, w.Append(numbered(0, 0)))
	var limit syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &limit))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 1 << 20, Max: limit.Max}))
	err := w.Append(numbered(1, 2<<20))
	must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &limit))
	if err == nil {
		t.Fatal("a write that did not fit was not reported")
	}
	must(t, w.Append(numbered(2, 0)))
	records, skipped := readAll(t, path)
	same(t, []any{ids(records), skipped}, "[[0 2] 1]")
}

func TestWriterFollowsThePath(t *testing.T) {
	path := logIn(t)
	w := newWriter(t, path, config.Log{})
	must(t, os.Mkdir(path, 0o700))
	if w.Append(numbered(0, 0)) == nil {
		t.Fatal("an unwritable log was not reported")
	}
	for n, disturb := range []func() error{
		func() error { return os.Remove(path) },
		func() error { return os.Rename(path, path+".old") },
		func() error { return os.Truncate(path, 0) },
		func() error { return os.RemoveAll(filepath.Dir(path)) },
	} {
		must(t, disturb())
		must(t, w.Append(numbered(n, 0)))
		records, _ := readAll(t, path)
		same(t, ids(records), []int{n})
	}
}

func TestRotation(t *testing.T) {
	path := logIn(t)
	appendText(t, strings.Replace(path, "log.jsonl", "log-backup.jsonl", 1), line(99))
	w := newWriter(t, path, config.Log{MaxMegabytes: 1})
	for n := range 10 {
		must(t, w.Append(numbered(n, 400<<10)))
	}
	records, _ := readAll(t, path)
	same(t, ids(records), upTo(0, 10))

	w.Configure(config.Log{MaxMegabytes: 1, Keep: 2})
	must(t, w.Append(numbered(10, 2<<20)))
	records, _ = readAll(t, path)
	same(t, ids(records), upTo(6, 11))
	entries, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	same(t, len(entries), 4)
}

func TestConcurrentAppends(t *testing.T) {
	path := logIn(t)
	w := newWriter(t, path, config.Log{MaxMegabytes: 1})
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			for n := range 200 {
				if err := w.Append(numbered(n, 2000)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	group.Wait()
	records, skipped := readAll(t, path)
	same(t, []int{len(records), skipped}, []int{1600, 0})
}

func TestScanReportsProgressAndStops(t *testing.T) {
	path := logIn(t)
	appendText(t, path, strings.Repeat(line(1), 100_000))
	var done, total int64
	_, err := Scan(t.Context(), path, func(Record) {}, func(d, all int64) { done, total = d, all })
	must(t, err)
	same(t, []int64{done, total}, []int{100_000 * len(line(1)), 100_000 * len(line(1))})

	ctx, cancel := context.WithCancel(t.Context())
	seen := 0
	_, err = Scan(ctx, path, func(Record) { seen++; cancel() }, nil)
	if !errors.Is(err, context.Canceled) || seen == 100_000 {
		t.Fatalf("read %d records, then: %v", seen, err)
	}
}

func TestFindReachesAcrossFilesAndIgnoresMentions(t *testing.T) {
	path := logIn(t)
	w := newWriter(t, path, config.Log{MaxMegabytes: 1})
	filler := Record{
		Kind:    Decision,
		Status:  verdict.Allowed,
		ID:      "other",
		Command: "explain wanted " + strings.Repeat("x", 700<<10),
	}
	for _, r := range []Record{
		{Kind: Ask, ID: "wanted", InputTokens: 7}, filler, filler,
		{Kind: Decision, ID: "wanted", Status: verdict.Blocked, Layer: verdict.Jev}, filler,
		{Kind: Lever, ID: "wanted", Action: "grant"}, {Kind: Lever, ID: "wanted", Action: "revoke"}, {Kind: Lever,
			ID: "orphan"},
		{Kind: Decision, Status: verdict.Allowed},
	} {
		must(t, w.Append(r))
	}
	story, err := Find(t.Context(), path, "wanted")
	must(t, err)
	same(t, []any{story.Layer, story.Ask.InputTokens, story.Levers[0].Action, story.Levers[1].Action}, "[jev 7 grant revoke]")
	for _, id := range []string{"want", "orphan", ""} {
		story, err := Find(t.Context(), path, id)
		same(t, []any{story, err}, "[<nil> <nil>]")
	}
}
