package store

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"slices"
)

// maxRecentBytes bounds Tail.Recent, however large its records are.
const maxRecentBytes = 8 << 20

// markLength is how many of the last bytes read a follower remembers.
const markLength = 1024

// A Tail is a log being followed.
type Tail struct {
	// Recent holds the last records at the start, oldest first.
	Recent []Record
	// Batches brings every later record once, in order. It is closed when the context ends.
	// A slow reader loses nothing: its batches grow, up to a bound, and the rest waits in the file.
	Batches <-chan Batch
	start   view
}

// A Batch is the records that were written together, or while the reader was busy.
type Batch struct {
	Records []Record
	Skipped int
	// Reset says that the log was truncated, deleted or replaced. Later batches hold all of the new one.
	Reset bool
}

// Follow reads the last records, and watches for more until ctx ends. Neither the log nor its folder need exist.
func Follow(ctx context.Context, path string, recent int) (*Tail, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	batches := make(chan Batch)
	f := &follower{path: path, alarm: newAlarm(path), batches: batches}
	if err := f.begin(); err != nil {
		f.close()
		return nil, err
	}
	t := &Tail{Batches: batches, start: f.start}
	if recent > 0 {
		size := 0
		err = t.start.backward(ctx, "", func(r Record) bool {
			t.Recent, size = append(t.Recent, r), size+r.Size()
			return len(t.Recent) < recent && size < maxRecentBytes
		})
	}
	if err != nil {
		f.close()
		return nil, err
	}
	slices.Reverse(t.Recent)
	go f.run(ctx)
	return t, nil
}

// History is Scan over exactly the records before the first Batch, Recent included.
// It works until the context given to Follow ends.
func (t *Tail) History(ctx context.Context, each func(Record), progress func(done, total int64)) (skipped int, err error) {
	return t.start.scan(ctx, each, progress)
}

type follower struct {
	path    string
	alarm   *alarm
	batches chan<- Batch
	decoder decoder
	start   view // stays open for History
	view    view // the live file being read
	offset  int64
	mark    []byte // the bytes before offset, which show a file that was truncated and has grown again
}

// begin places the follower at the log's end, or before a line that is still being written.
func (f *follower) begin() (err error) {
	if f.start, err = openView(f.path); err != nil {
		return err
	}
	if file := f.start.live; file != nil {
		if f.offset, err = lineStart(file, f.start.size); err != nil {
			return err
		}
		last, stop, err := nextChunk(file, nil, f.offset, f.start.size)
		if err != nil {
			return err
		}
		if f.decoder.record(trim(last)) != nil {
			f.offset = stop
		}
		f.start.size, f.mark = f.offset, markAt(file, f.offset)
	}
	f.view = f.start
	return nil
}

func (f *follower) run(ctx context.Context) {
	defer f.close()
	for f.alarm.wait(ctx) {
		_ = f.catchUp(ctx) // what cannot be read now is read at the next change
	}
}

func (f *follower) catchUp(ctx context.Context) error {
	if info, err := os.Stat(f.path); err == nil && os.SameFile(info, f.view.info) {
		return f.readLive(ctx, info.Size(), false)
	}
	next, err := openView(f.path)
	if err != nil {
		return err
	}
	missed := slices.DeleteFunc(slices.Clone(next.archives), func(a archive) bool {
		return a.stamp <= newestStamp(f.view.archives)
	})
	if f.view.live != nil {
		if info, err := f.view.live.Stat(); err == nil {
			_ = f.readLive(ctx, info.Size(), true)
		}
		if i := indexOf(next.archives, f.view.info); i >= 0 {
			missed = next.archives[i+1:]
		} else if len(missed) == 0 {
			f.send(ctx, Batch{Reset: true})
		}
	}
	for i := range missed {
		_ = view{archives: missed}.visit(i, func(file *os.File, size int64) error {
			f.offset, f.mark = 0, nil
			return f.read(ctx, file, size, true)
		})
	}
	f.leave()
	f.view, f.offset, f.mark = next, 0, nil
	if next.live == nil {
		return nil
	}
	return f.readLive(ctx, next.size, false)
}

func (f *follower) readLive(ctx context.Context, size int64, final bool) error {
	if !bytes.Equal(f.mark, markAt(f.view.live, f.offset)) {
		f.offset, f.mark = 0, nil
		f.send(ctx, Batch{Reset: true})
	}
	return f.read(ctx, f.view.live, size, final)
}

// read sends the lines from f.offset up to end. Unless final, it leaves half a line for later.
// The mark is taken from the bytes that were sent, since the file may change while a send waits.
func (f *follower) read(ctx context.Context, file *os.File, end int64, final bool) error {
	for f.offset < end && ctx.Err() == nil {
		if !bytes.Equal(f.mark, markAt(file, f.offset)) {
			return nil // the change that did this raises the alarm again
		}
		chunk, stop, err := nextChunk(file, nil, f.offset, end)
		if err != nil {
			return err
		}
		records, skipped := f.decoder.all(nil, chunk)
		if !final && len(records) == 0 && !bytes.HasSuffix(chunk, []byte("\n")) {
			break
		}
		if int64(len(chunk)) == stop-f.offset {
			f.mark = lastBytes(append(f.mark, lastBytes(chunk)...))
		} else { // an overlong line was not kept
			f.mark = markAt(file, stop)
		}
		f.offset = stop
		if len(records)+skipped > 0 {
			f.send(ctx, Batch{Records: records, Skipped: skipped})
		}
	}
	return nil
}

func lastBytes(all []byte) []byte { return all[max(0, len(all)-markLength):] }

func markAt(file *os.File, offset int64) []byte {
	length := min(offset, markLength)
	mark, _ := readAt(file, make([]byte, length), offset-length)
	return mark
}

func (f *follower) send(ctx context.Context, batch Batch) {
	select {
	case f.batches <- batch:
	case <-ctx.Done():
	}
}

// leave closes the file being read, unless History needs it.
func (f *follower) leave() {
	if f.view.live != f.start.live {
		f.view.close()
	}
}

func (f *follower) close() {
	f.alarm.close()
	f.leave()
	f.start.close()
	close(f.batches)
}
