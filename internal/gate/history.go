package gate

import (
	"maps"
	"slices"
	"sync"
)

// maxFiles bounds what is remembered of a session's writes.
const maxFiles = 50_000

// A fileHistory is the policy.History of a session and its subagents.
type fileHistory struct {
	mu       sync.Mutex
	created  map[string]bool // has every path written; true if the session made it
	overflow bool
}

func newFileHistory() *fileHistory { return &fileHistory{created: map[string]bool{}} }

// Wrote says yes to everything once there were too many files to remember, since yes is the stricter answer.
func (h *fileHistory) Wrote(path string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	_, wrote := h.created[path]
	return wrote || h.overflow
}

func (h *fileHistory) Created(path string) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.created[path]
}

// add reports whether any of the files is new to the history.
func (h *fileHistory) add(writes, creates []string) (grew bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	before := len(h.created)
	if before >= maxFiles {
		h.overflow = true
		return false
	}
	for _, path := range writes {
		if !h.created[path] {
			h.created[path] = false
		}
	}
	for _, path := range creates {
		h.created[path] = true
	}
	return len(h.created) > before
}

func (h *fileHistory) written() []string {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.Collect(maps.Keys(h.created))
}
