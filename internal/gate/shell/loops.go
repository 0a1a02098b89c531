package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// maxCounted is the longest run of numbers that a loop is read for one by one. A longer one is read for any number.
const maxCounted = 64

// round reads a body once, and returns a state that covers leaving it early too.
func (r *reader) round(in state, body func(state) state) state {
	outer, jumps := r.jumps, in.end()
	r.jumps = &jumps
	out := body(in)
	r.jumps = outer
	if outer != nil {
		*outer = merge(*outer, jumps) // break 2 leaves the outer loop too
	}
	return merge(out, jumps)
}

// repeat reads a body until another round would meet nothing new.
func (r *reader) repeat(in state, body func(state) state) state {
	for r.spend(roundFuel) {
		out := merge(in, r.round(in, body))
		if out.equal(in) {
			break
		}
		in = out
	}
	return in
}

func (r *reader) loop(clause *syntax.ForClause, in state) state {
	body := func(in state) state { return merge(r.list(clause.Do, in)) }
	head := r.source.between(clause.ForPos, clause.Loop.End())
	if counter, isCounter := clause.Loop.(*syntax.CStyleLoop); isCounter {
		in = r.head(head, in, func() { r.arithmetic(counter.Init, true) })
		return r.repeat(in, func(in state) state {
			in = body(r.head(head, in, func() { r.arithmetic(counter.Cond, false) }))
			return r.head(head, in, func() { r.arithmetic(counter.Post, false) })
		})
	}
	iteration := clause.Loop.(*syntax.WordIter)
	name := iteration.Name.Value
	var items []Word
	in = r.head(head, in, func() {
		if clause.Select {
			r.command.fault("it asks for input")
		}
		for _, item := range iteration.Items {
			items = r.fields(item, items)
		}
		r.noteVariable(Variable{Name: name, Value: Anything()})
	})
	switch {
	case !iteration.InPos.IsValid() || len(items) == 0:
		items = []Word{Anything()}
	case len(items) > maxCounted && !slices.ContainsFunc(items, func(item Word) bool { return !numeric(item) }):
		items = []Word{{Text: Hole, Kind: Number, Many: true}}
	}
	out, complete := r.eachItem(name, items, in, body)
	if !complete {
		r.report(head, in, "its loop has too many rounds to follow")
	}
	return out
}

// eachItem reads a loop's body for each of its items. Once the loop's allowance is spent it skips those that a glob or
// a count made, and still reads those that are spelled out.
func (r *reader) eachItem(name string, items []Word, in state, body func(state) state) (out state, complete bool) {
	// The items of several folders are not in the order of any one run.
	ordered, fuelAtStart := len(in.dirs) == 1, r.fuel
	out, complete = in.end(), true
	for _, item := range items {
		if fuelAtStart-r.fuel > loopAllowance && (item.Glob != "" || numeric(item)) {
			complete = false
			continue
		}
		if !r.spend(roundFuel) {
			break
		}
		runsOnce := ordered && !item.Many
		item.Many = item.Kind >= Name
		withItem := func(in state) state { return body(in.with(variable{name: name, value: item})) }
		if runsOnce {
			in = r.round(in, withItem)
		} else {
			in = r.repeat(in, withItem)
		}
		out = merge(out, in)
	}
	return out, complete
}
