package tune

import (
	"cmp"
	"context"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"jevpermit/internal/agent/pi"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/text"
	"jevpermit/internal/verdict"
)

const (
	// listed is how many calls of each kind a replay names.
	listed = 15
	// maxCounted bounds the kinds of call that are counted, and the files that a session is remembered to have made.
	maxCounted = 10_000
	// callLength is how much of a call is shown.
	callLength = 200
)

// A Replay is what the local layers would have made of past transcripts. Its text is redacted.
type Replay struct {
	Transcripts int `json:"transcripts"`
	Calls       int `json:"calls"` // commands, writes and edits
	Local       int `json:"local"` // allowed without the model
	Judged      int `json:"judged"`
	Blocked     int `json:"blocked"`
	HardDenied  int `json:"hardDenied"` // of Blocked
	// Packs counts the judged calls that each pack which is off would pass alone; AllPacks, all of them together.
	Packs    map[string]int `json:"packs"`
	AllPacks int            `json:"allPacks"`
	// Contained counts the judged calls that contained mode would pass.
	Contained int     `json:"contained"`
	Blocks    []Block `json:"blocks"` // the first few, hard denies before others
	Commonest []Kind  `json:"commonest"`
	Skipped   int     `json:"skippedLines"`

	kinds map[string]int
}

// A Block is a call that would have been stopped without the model.
type Block struct {
	Call   string        `json:"call"`
	Layer  verdict.Layer `json:"layer"`
	Reason string        `json:"reason"`
}

// A Kind counts the calls left for the model because of one program and subcommand.
type Kind struct {
	Command string `json:"command"`
	Calls   int    `json:"calls"`
}

// Replay reads transcripts one line at a time. It tells progress how many bytes it has read.
func (l *Local) Replay(ctx context.Context, files []string, progress func(bytes int64)) (*Replay, error) {
	r := &Replay{Packs: map[string]int{}, Blocks: []Block{}, Commonest: []Kind{}, kinds: map[string]int{}}
	meter := &meter{ctx: ctx, progress: progress}
	contained := l.Contained()
	for _, file := range files {
		cwd, made, copied := unknownProject, created{}, map[string]bool(nil)
		skipped, err := meter.read(file, func(header pi.Header) {
			cwd, copied = cmp.Or(header.Cwd, cwd), copiedCalls(header.Parent, file, files)
		}, func(call pi.ToolCall) {
			surface := policy.SurfaceOf(call.Tool, l.Config(cwd).Gate)
			if copied[call.Key] || surface == policy.SurfaceRead || surface == policy.SurfaceUncovered ||
				call.Command+call.Path == "" {
				return
			}
			past := Call{Tool: call.Tool, Command: call.Command, Path: call.Path, Cwd: cwd}
			a := l.assess(past, made)
			r.count(call.Tool, a)
			if a.Outcome == policy.Judge && contained.assess(past, made).Outcome == policy.Allow {
				r.Contained++
			}
			for _, file := range a.Effects.Creates {
				if len(made) < maxCounted {
					made[file] = true
				}
			}
		})
		if err != nil {
			return nil, err
		}
		r.Transcripts, r.Skipped = r.Transcripts+1, r.Skipped+skipped
	}
	for _, kind := range commonest(r.kinds, listed) {
		r.Commonest = append(r.Commonest, Kind{kind, r.kinds[kind]})
	}
	return r, nil
}

// copiedCalls returns those of the transcript that a fork was made from, if that is replayed too.
func copiedCalls(parent, fork string, files []string) map[string]bool {
	if parent == "" {
		return nil
	}
	copied := map[string]bool{}
	if i := slices.IndexFunc(files, func(file string) bool {
		return file != fork && filepath.Base(file) == filepath.Base(parent)
	}); i >= 0 {
		quiet := &meter{ctx: context.Background(), progress: func(int64) {}}
		// Its own turn reports a fault.
		_, _ = quiet.read(files[i], func(pi.Header) {}, func(call pi.ToolCall) { copied[call.Key] = true })
	}
	return copied
}

func (r *Replay) count(tool string, a policy.Assessment) {
	r.Calls++
	switch a.Outcome {
	case policy.Allow:
		r.Local++
	case policy.Block:
		r.Blocked++
		at := len(r.Blocks)
		if a.Layer == verdict.HardDeny {
			at, r.HardDenied = min(at, r.HardDenied), r.HardDenied+1
		}
		call := cmp.Or(a.Command, tool+" "+a.Path)
		r.Blocks = slices.Insert(r.Blocks, at,
			Block{text.Clip(redact.Command(call), callLength), a.Layer, redact.Text(a.Reason)})
		r.Blocks = r.Blocks[:min(listed, len(r.Blocks))]
	case policy.Judge:
		r.Judged++
		if len(a.Packs) > 0 {
			r.AllPacks++
		}
		if len(a.Packs) == 1 {
			r.Packs[a.Packs[0]]++
		}
		r.kinds[kindOf(tool, a)]++
		if len(r.kinds) > maxCounted {
			kept := commonest(r.kinds, maxCounted/2)
			slices.Sort(kept)
			maps.DeleteFunc(r.kinds, func(kind string, _ int) bool {
				_, found := slices.BinarySearch(kept, kind)
				return !found
			})
		}
	}
}

// kindOf names a call by the program that kept it from being local, with any subcommands.
func kindOf(tool string, a policy.Assessment) string {
	i := slices.IndexFunc(a.Segments, func(s verdict.Segment) bool { return s.Deciding })
	if i < 0 {
		return "the " + tool + " tool"
	}
	words := strings.Fields(redact.Command(text.Clip(a.Segments[i].Text, callLength)))
	for len(words) > 1 && strings.Contains(words[0], "=") {
		words = words[1:]
	}
	end := min(1, len(words))
	for end < len(words) && (end < 2 || end == 2 && slices.Contains([]string{"run", "pr", "compose"}, words[1])) &&
		strings.Trim(words[end], "abcdefghijklmnopqrstuvwxyz:-") == "" && words[end][0] != '-' {
		end++
	}
	return strings.Join(words[:end], " ")
}

func commonest(counts map[string]int, n int) []string {
	keys := slices.SortedFunc(maps.Keys(counts),
		func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })
	return keys[:min(n, len(keys))]
}

// created is the history of one replayed session.
type created map[string]bool

func (c created) Wrote(file string) bool   { return c[file] }
func (c created) Created(file string) bool { return c[file] }

// A meter counts what is read through it, and stops when its context ends.
type meter struct {
	io.Reader
	ctx      context.Context
	bytes    int64
	progress func(int64)
}

func (m *meter) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	m.bytes += int64(n)
	m.progress(m.bytes)
	return n, cmp.Or(m.ctx.Err(), err)
}

func (m *meter) read(name string, header func(pi.Header), each func(pi.ToolCall)) (skipped int, err error) {
	file, err := os.Open(name)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	m.Reader = file
	return pi.ReadTranscript(m, header, each)
}
