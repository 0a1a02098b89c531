package feed

import (
	"maps"
	"slices"

	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
)

// A list of records in memory keeps within both of these.
const (
	mostRows  = 5000
	mostBytes = 8 << 20
)

// Rows is a list of records, oldest first, that knows its size.
type Rows struct {
	All   []*store.Record
	bytes int
}

// Full reports whether the list is past its bounds.
func (l *Rows) Full() bool {
	return len(l.All) > mostRows || l.bytes > mostBytes && len(l.All) > 1
}

// Append adds a newer record.
func (l *Rows) Append(r *store.Record) {
	l.All = append(l.All, r)
	l.bytes += r.Size()
}

// Prepend adds older records.
func (l *Rows) Prepend(older Rows) {
	l.All = slices.Concat(older.All, l.All)
	l.bytes += older.bytes
}

// DropOldest brings the list within its bounds, from its old end.
func (l *Rows) DropOldest() {
	for l.Full() {
		l.bytes -= l.All[0].Size()
		l.All[0], l.All = nil, l.All[1:]
	}
}

// DropNewest brings the list within its bounds from its new end, as far back as keep, and counts the records dropped.
func (l *Rows) DropNewest(keep *store.Record) (dropped int) {
	for ; l.Full() && l.All[len(l.All)-1] != keep; dropped++ {
		last := len(l.All) - 1
		l.bytes -= l.All[last].Size()
		l.All[last], l.All = nil, l.All[:last]
	}
	return dropped
}

// A Journal holds the log's newest decisions and levers.
type Journal struct {
	Rows
	// Blocked holds the newest blocks, which outlast the calls around them.
	Blocked Rows
	// LastLoss is the newest decision whose call lost work, or nil.
	LastLoss *store.Record
	// Labels holds the names that sessions went by, by id.
	Labels map[string]string
	asks   asks
}

// Add takes records in the log's order, and returns those that became rows.
func (j *Journal) Add(records []store.Record) []*store.Record {
	var added []*store.Record
	for _, r := range records {
		for _, id := range decisionsChangedBy(&r) {
			if decision := j.Find(id); decision != nil {
				join(decision, &r)
				if len(r.Lost) > 0 {
					j.LastLoss = decision
				}
			}
		}
		switch r.Kind {
		case store.Ask:
			j.asks.note(r)
			continue
		case store.Turn:
			j.noteLabel(&r)
			continue
		case store.Result:
			continue
		}
		j.asks.settle(&r)
		added = append(added, &r)
		j.Append(&r)
		if IsBlock(&r) {
			j.Blocked.Append(&r)
		}
	}
	j.DropOldest()
	j.Blocked.DropOldest()
	return added
}

// Filtered returns the rows that pass.
func (l *Rows) Filtered(filter Filter) (kept Rows) {
	for _, r := range l.All {
		if filter.Keeps(r) {
			kept.Append(r)
		}
	}
	return kept
}

// Find returns the decision with that id, or nil.
func (j *Journal) Find(id string) *store.Record {
	for _, r := range slices.Backward(j.All) {
		if r.ID == id && r.Kind == store.Decision {
			return r
		}
	}
	return nil
}

func (j *Journal) noteLabel(turn *store.Record) {
	if j.Labels == nil || len(j.Labels) > mostRows {
		j.Labels = map[string]string{}
	}
	if turn.Label != "" {
		j.Labels[turn.Session] = turn.Label
	}
}

// decisionsChangedBy lists the ids of the earlier decisions of which a record says what became.
func decisionsChangedBy(r *store.Record) []string {
	answersRefusal := r.Kind == store.Lever && (r.Action == protocol.Grant || r.Action == protocol.Revoke)
	if r.ID != "" && (r.Kind == store.Result || answersRefusal) {
		return []string{r.ID}
	}
	return slices.Collect(maps.Keys(r.CallsUndone))
}

func join(decision, sequel *store.Record) {
	switch {
	case sequel.Kind == store.Result:
		decision.Ended = sequel
	case sequel.Action == protocol.Undo:
		decision.Undone = sequel.CallsUndone[decision.ID]
	default:
		decision.Granted = sequel.Action == protocol.Grant
	}
}
