package feed

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"jevpermit/internal/store"
	"jevpermit/internal/verdict"
)

// A Filter keeps the records that pass all of its tests. The empty Filter keeps all.
type Filter []func(*store.Record) bool

// ParseFilter reads words to look for, and the terms is:, layer:, tool: and session:. Case does not matter.
func ParseFilter(query string) (Filter, error) {
	var filter Filter
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		test, err := parseTerm(word)
		if err != nil {
			return nil, err
		}
		filter = append(filter, test)
	}
	return filter, nil
}

func parseTerm(word string) (func(*store.Record) bool, error) {
	field, value, found := strings.Cut(word, ":")
	switch {
	case found && field == "is":
		return parseVerdict(value)
	case found && field == "layer":
		return func(r *store.Record) bool {
			return mentions(value, string(r.Layer), r.Layer.Label(), r.Layer.Outcome(r.Status))
		}, nil
	case found && field == "tool":
		return func(r *store.Record) bool { return mentions(value, r.Tool) }, nil
	case found && field == "session":
		return func(r *store.Record) bool { return mentions(value, r.Session, r.Cwd, r.Agent) }, nil
	default:
		return func(r *store.Record) bool {
			return mentions(
				word, r.Summary, r.Command, r.Path, r.Tool, r.Reason, r.Rule, r.Layer.Outcome(r.Status), r.Window, r.Action)
		}, nil
	}
}

// parseVerdict takes the start of a word too, so that the list narrows while it is typed.
func parseVerdict(start string) (func(*store.Record) bool, error) {
	starts := func(word string) bool { return strings.HasPrefix(word, start) }
	switch {
	case start == "":
		return func(*store.Record) bool { return true }, nil
	case starts("refused"), starts("blocked"), starts("denied"), starts("deny"):
		return IsBlock, nil
	case starts("allowed"):
		return func(r *store.Record) bool { return r.Status == verdict.Allowed }, nil
	case starts("shadow"):
		return func(r *store.Record) bool { return r.Layer == verdict.Shadow }, nil
	case starts("judged"):
		return IsJudged, nil
	case starts("hazard"):
		return func(r *store.Record) bool { return len(r.Hazards) > 0 }, nil
	case starts("lost"):
		return (*store.Record).LostWork, nil
	case starts("contained"):
		return func(r *store.Record) bool { return r.Contained }, nil
	default:
		return nil, fmt.Errorf("is:%s is no filter; try allowed, refused, shadow, judged, hazard, lost or contained", start)
	}
}

func mentions(word string, fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return strings.Contains(strings.ToLower(field), word) })
}

// Within narrows the filter to one session and the levers on all. An empty id narrows nothing.
func (f Filter) Within(session string) Filter {
	if session == "" {
		return f
	}
	return append(slices.Clip(f), func(r *store.Record) bool {
		return r.Session == session || r.Session == "" && r.Kind != store.Decision
	})
}

// Keeps reports whether a record passes.
func (f Filter) Keeps(r *store.Record) bool {
	return !slices.ContainsFunc(f, func(test func(*store.Record) bool) bool { return !test(r) })
}

// page is how many older rows are fetched at once.
const page = 500

// Older searches the log for the newest rows that pass the filter, up to the time until.
// The first known of those at that very time are left out.
func Older(ctx context.Context, path string, filter Filter, until time.Time, known int) (rows Rows, more bool, err error) {
	sequels := map[string][]*store.Record{} // newest first, by the id of a decision that is yet to be read
	err = store.Backward(ctx, path, func(r store.Record) bool {
		for _, id := range decisionsChangedBy(&r) {
			sequels[id] = append(sequels[id], &r)
		}
		if r.Kind == store.Decision {
			for _, sequel := range slices.Backward(sequels[r.ID]) {
				join(&r, sequel)
			}
			delete(sequels, r.ID)
		}
		switch {
		case r.Kind == store.Result, r.Kind == store.Turn:
		case r.Kind == store.Ask:
			// Read backwards, a request comes after its decision.
			if len(rows.All) > 0 && rows.All[len(rows.All)-1].InputTokens == 0 {
				asks{r.ID: r}.settle(rows.All[len(rows.All)-1])
			}
		case r.Time.After(until), !filter.Keeps(&r):
		case known > 0 && r.Time.Equal(until):
			known--
		default:
			rows.Append(&r)
		}
		more = len(rows.All) == page || rows.Full()
		return !more
	})
	slices.Reverse(rows.All)
	return rows, more, err
}

// UnknownTerm returns the first word of a query that looks like a term and is none, or "".
// Such a word is looked for as text, since commands hold words like test:unit.
func UnknownTerm(query string) string {
	for word := range strings.FieldsSeq(strings.ToLower(query)) {
		field, _, found := strings.Cut(word, ":")
		if found && !slices.Contains([]string{"is", "layer", "tool", "session"}, field) {
			return field + ":"
		}
	}
	return ""
}
