package card

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"jevpermit/config/questions"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/ui/draw"
	"jevpermit/internal/verdict"
)

// twoColumns is the width from which the charts stand side by side.
const twoColumns = 100

// Stats draws the sums of the log.
func Stats(s *store.Stats, now time.Time, width int) []string {
	head := []string{draw.Join(
		draw.Dot(),
		width,
		draw.Strong.On(draw.Number(s.Decisions))+" "+text.Noun(s.Decisions, "call"),
		draw.Strong.On(draw.Percent(s.Local, s.Decisions))+" local",
		draw.Strong.On(draw.Number(s.Blocked))+" blocked",
		draw.Number(s.Shadowed)+" shadowed",
	)}
	if s.Asks > 0 {
		failed := ""
		if s.FailedAsks > 0 {
			failed = draw.Bad.On(draw.Number(s.FailedAsks) + " failed")
		}
		head = append(head, draw.Join(
			draw.Dot(),
			width,
			draw.Number(s.Asks)+" "+text.Noun(s.Asks, "request"),
			draw.Dollars(s.USD),
			failed,
			draw.Number(s.InputTokens+s.OutputTokens)+" tokens",
		))
	}
	column := width
	if width >= twoColumns {
		column = (width - 4) / 2
	}
	left := slices.Concat(layers(s, column), refusals(s, column), activity(s, now, column), latency(s, column))
	if width < twoColumns {
		return slices.Concat(head, left, histograms(s, column))
	}
	return append(head, draw.Beside(left, column, "    ", histograms(s, column))...)
}

func title(name, note string, width int) []string {
	return []string{"", draw.Spread(draw.Strong.On(name), draw.Faint.On(note), width)}
}

// Share draws one count of several, on a scale that ends at top.
func Share(name string, ink draw.Ink, count, top, whole, width int) string {
	const names = 16
	figures := draw.Right(draw.Number(count), len(draw.Number(top))+1) +
		draw.Faint.On(draw.Right(draw.Percent(count, whole), 5))
	return draw.Pad(Short(name), names) + " " +
		draw.Bar(ink, float64(count)/float64(max(top, 1)), max(1, width-names-1-draw.Width(figures))) + figures
}

func layers(s *store.Stats, width int) []string {
	lines, used := title("Decided by", "", width), s.LayersByUse()
	for _, layer := range used {
		tally, ink := s.Layers[layer], draw.Good
		switch {
		case layer == verdict.Jev:
			ink = draw.Accent
		case layer == verdict.Shadow:
			ink = draw.Watch
		case tally.Allowed == 0:
			ink = draw.Bad
		}
		lines = append(
			lines,
			Share(
				strings.Replace(layer.Label(), "jev", "the model", 1),
				ink,
				tally.Total(),
				s.Layers[used[0]].Total(),
				s.Decisions,
				width,
			),
		)
	}
	return lines
}

func refusals(s *store.Stats, width int) []string {
	if s.Blocked == 0 {
		return nil
	}
	lines, reasons := title("Blocked for", "", width), s.RefusalsByUse()
	for _, reason := range reasons {
		lines = append(
			lines, Share(store.ReasonLabel(reason), draw.Bad, s.Refusals[reason], s.Refusals[reasons[0]], s.Blocked, width))
	}
	return lines
}

// activity picks the shortest step whose columns reach back to the first decision.
func activity(s *store.Stats, now time.Time, width int) []string {
	end, step, unit := now, time.Minute, "a minute"
	if now.Sub(s.Last) > time.Hour {
		end = s.Last
	}
	for _, longer := range []struct {
		step time.Duration
		unit string
	}{{10 * time.Minute, "in 10 minutes"}, {time.Hour, "an hour"}, {24 * time.Hour, "a day"}} {
		if end.Sub(s.First) > step*time.Duration(width) {
			step, unit = longer.step, longer.unit
		}
	}
	wide := max(1, min(4, width/(max(0, int(end.Sub(s.First)/step))+2)))
	steps := max(1, width/wide)
	var all []int
	var marks strings.Builder
	for _, tally := range s.Activity(end, step, steps) {
		mark := draw.Faint.On("─")
		all = append(all, tally.Total())
		if tally.Blocked > 0 {
			mark = draw.Bad.On("✗")
		}
		marks.WriteString(mark + draw.Faint.On(strings.Repeat("─", wide-1)))
	}
	lines := title("Activity", "peak "+draw.Number(slices.Max(all))+" "+unit, width)
	for _, line := range draw.Columns(all, slices.Max(all), wide, 3) {
		lines = append(lines, draw.Accent.On(line))
	}
	at := func(t time.Time) string { return t.In(now.Location()).Format("Jan 02 15:04") }
	return append(
		lines, marks.String(), draw.Faint.On(draw.Spread(at(end.Add(-step*time.Duration(steps-1))), at(end), steps*wide)))
}

func latency(s *store.Stats, width int) []string {
	lines := []string{
		"",
		draw.Strong.On(draw.Pad("Latency", 8)) + draw.Faint.On(fmt.Sprintf("%8s%8s%8s%8s", "median", "p95", "p99", "max")),
	}
	row := func(name string, l *store.Latency) {
		cells := []string{draw.Pad(name, 8)}
		for _, q := range []float64{0.5, 0.95, 0.99, 1} {
			cells = append(cells, draw.Right(draw.Millis(float64(l.Quantile(q))/float64(time.Millisecond)), 8))
		}
		if l.Count() > 0 {
			lines = append(lines, draw.Fit(strings.Join(cells, ""), width))
		}
	}
	row("local", s.LocalLatency)
	row("model", s.ModelLatency)
	if len(lines) == 2 {
		return nil
	}
	return lines
}

func histograms(s *store.Stats, width int) (lines []string) {
	ids := s.Questions()
	order := []string{questions.Risk, questions.Auth, questions.Critical, questions.Forbidden}
	place := func(id string) int { return (slices.Index(order, id) + len(order) + 1) % (len(order) + 1) }
	slices.SortStableFunc(ids, func(a, b string) int { return place(a) - place(b) })
	for _, id := range ids {
		lines = append(lines, Histogram(id, s.Readings[id], s.Readings[id].Threshold, width)...)
	}
	return lines
}

// Histogram draws the spread of one question's readings, with a threshold marked.
func Histogram(id string, h *store.Histogram, threshold float64, width int) []string {
	wide, above := min(4, max(1, (width-1)/store.Bins)), draw.Bad
	if id == questions.Auth {
		above = draw.Good
	}
	width = min(width, wide*store.Bins+1)
	note := fmt.Sprintf("%s of %s reached", draw.Number(h.Reached), draw.Number(h.Count))
	if threshold != h.Threshold {
		note = "was " + draw.Reading(h.Threshold)
	}
	lines := append(title(label(id), note, max(width, 30)), draw.Histogram(h.Bins[:], threshold, above, wide, 2)...)
	mark := store.Bin(threshold+0.5/store.Bins) * wide
	axis := "0" + strings.Repeat("─", max(0, mark-2)) + draw.Reading(threshold)
	return append(lines, draw.Faint.On(draw.Fit(axis+strings.Repeat("─", max(0, width-draw.Width(axis)-1))+"1", width)))
}
