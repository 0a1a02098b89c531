package store

import (
	"bytes"
	"context"
	"errors"
	"os"
	"runtime"
	"slices"

	"jevpermit/internal/verdict"
)

// Scan streams every record, oldest first, rotated files included. A missing log is an empty one.
// It calls each and progress, which may be nil and counts bytes, on the caller's goroutine.
func Scan(ctx context.Context, path string, each func(Record), progress func(done, total int64)) (skipped int, err error) {
	v, err := openView(path)
	if err != nil {
		return 0, err
	}
	defer v.close()
	return v.scan(ctx, each, progress)
}

// A job is a chunk that is being decoded beside others.
type job struct {
	decoder decoder
	chunk   []byte
	length  int64
	records []Record
	skipped int
	done    chan struct{} // nil while idle
}

func (j *job) start() {
	j.done = make(chan struct{})
	go func() {
		j.records, j.skipped = j.decoder.all(j.records[:0], j.chunk)
		close(j.done)
	}()
}

func (v view) scan(ctx context.Context, each func(Record), progress func(done, total int64)) (skipped int, err error) {
	ring := make([]job, 2*min(runtime.GOMAXPROCS(0), 8))
	turn, done, total := 0, int64(0), v.bytes()
	// oldest hands over the records of the job that started first, and returns it idle.
	oldest := func() *job {
		j := &ring[turn%len(ring)]
		turn++
		if j.done == nil {
			return j
		}
		<-j.done
		for i := range j.records {
			each(j.records[i])
		}
		j.done, skipped, done = nil, skipped+j.skipped, done+j.length
		if progress != nil {
			progress(done, total)
		}
		return j
	}
	for i := 0; i < v.files() && err == nil; i++ {
		err = v.visit(i, func(file *os.File, size int64) (err error) {
			for start, stop := int64(0), int64(0); start < size && ctx.Err() == nil; start = stop {
				j := oldest()
				if j.chunk, stop, err = nextChunk(file, j.chunk, start, size); err != nil {
					return err
				}
				j.length = stop - start
				j.start()
			}
			return ctx.Err()
		})
	}
	for range ring {
		oldest()
	}
	return skipped, err
}

// Backward streams records from the newest, for as long as each wants more. It reads no further than that.
func Backward(ctx context.Context, path string, each func(Record) (more bool)) error {
	v, err := openView(path)
	if err != nil {
		return err
	}
	defer v.close()
	return v.backward(ctx, "", each)
}

// A Story is a decision with the other records that bear its id.
type Story struct {
	Record
	Ask    *Record  `json:"ask,omitempty"`    // the request to the model, if there was one
	Result *Record  `json:"result,omitempty"` // how the call ended, if there was anything to tell
	Levers []Record `json:"levers,omitempty"` // what the user did about it, oldest first
}

// Find returns the story of the decision with that id, or nil if the log has none.
func Find(ctx context.Context, path, id string) (*Story, error) {
	v, err := openView(path)
	if err != nil {
		return nil, err
	}
	defer v.close()
	var story Story
	err = v.backward(ctx, id, func(r Record) bool {
		switch {
		case r.ID != id || id == "":
		case r.Kind == Decision:
			story.Record = r
			return r.Judged() || r.Status == verdict.Blocked || r.Layer == verdict.Grant || r.Layer == verdict.Degraded
		case r.Kind == Ask:
			story.Ask = &r
		case r.Kind == Result:
			story.Result = &r
		default:
			story.Levers = slices.Insert(story.Levers, 0, r)
		}
		return story.Ask == nil
	})
	if story.Kind != Decision {
		return nil, err
	}
	return &story, err
}

var errEnough = errors.New("enough records")

// backward decodes only the chunks that hold the text mention.
func (v view) backward(ctx context.Context, mention string, each func(Record) bool) (err error) {
	var d decoder
	var records []Record
	for i := v.files() - 1; i >= 0 && err == nil; i-- {
		err = v.visit(i, func(file *os.File, end int64) error {
			for end > 0 && ctx.Err() == nil {
				chunk, start, err := lastChunk(file, end)
				if err != nil {
					return err
				}
				end = start
				if !bytes.Contains(chunk, []byte(mention)) {
					continue
				}
				records, _ = d.all(records[:0], chunk)
				for _, r := range slices.Backward(records) {
					if !each(r) {
						return errEnough
					}
				}
			}
			return ctx.Err()
		})
	}
	if errors.Is(err, errEnough) {
		return nil
	}
	return err
}
