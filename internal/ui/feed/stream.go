package feed

import (
	"context"

	"jevpermit/internal/store"
)

// A chunk is small enough that summing it up keeps no key waiting.
const (
	chunkRecords = 2000
	chunkBytes   = 2 << 20
)

// A Chunk is the next part of a Stream.
type Chunk struct {
	store.Batch
	// Progress is the share of the old records read so far. It is 1 once the stream has caught up.
	Progress float64
	Err      error
}

// Stream sends every record of the log that keep accepts, old and then new, once and in order, until ctx ends.
// When the log is truncated or replaced, it sends a Reset and starts again, since rotated files still count.
func Stream(ctx context.Context, path string, keep func(*store.Record) bool) <-chan Chunk {
	chunks := make(chan Chunk)
	go func() {
		defer close(chunks)
		for streamUntilReset(ctx, path, keep, chunks) {
			send(ctx, chunks, Chunk{Batch: store.Batch{Reset: true}})
		}
	}()
	return chunks
}

func streamUntilReset(ctx context.Context, path string, keep func(*store.Record) bool, chunks chan<- Chunk) (reset bool) {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	tail, err := store.Follow(ctx, path, 0)
	if err != nil {
		send(ctx, chunks, Chunk{Progress: 1, Err: err})
		return false
	}
	var chunk Chunk
	var read, bytes int
	skipped, err := tail.History(ctx, func(r store.Record) {
		if keep(&r) {
			if chunk.Records == nil {
				chunk.Records = make([]store.Record, 0, chunkRecords)
			}
			chunk.Records, bytes = append(chunk.Records, r), bytes+r.Size()
		}
		read++
		if read == chunkRecords || bytes > chunkBytes {
			send(ctx, chunks, chunk)
			chunk.Records, read, bytes = nil, 0, 0
		}
	}, func(done, total int64) { chunk.Progress = min(float64(done)/float64(max(total, 1)), 0.99) })
	chunk.Skipped, chunk.Progress, chunk.Err = skipped, 1, err
	send(ctx, chunks, chunk)
	for batch := range tail.Batches {
		if batch.Reset {
			return true
		}
		chunk = Chunk{Batch: store.Batch{Skipped: batch.Skipped}, Progress: 1}
		for _, r := range batch.Records {
			if keep(&r) {
				chunk.Records = append(chunk.Records, r)
			}
		}
		send(ctx, chunks, chunk)
	}
	return false
}
