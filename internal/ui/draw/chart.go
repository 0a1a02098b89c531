package draw

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Bar fills a share of width cells, and leaves the rest blank. Any share above zero shows.
func Bar(ink Ink, share float64, width int) string {
	filled := cells(share, width)
	if filled == 0 && share > 0 {
		return ink.On("▏") + spaces(width-1)
	}
	return ink.On(repeat("▇", filled)) + spaces(width-filled)
}

// Progress fills a share of a track of width cells.
func Progress(share float64, width int) string {
	return track(Accent, cells(share, width), width)
}

// Gauge draws a reading on a track of width cells, one of which marks the threshold.
// The bar crosses the mark exactly when the reading reaches the threshold.
func Gauge(ink Ink, p, threshold float64, width int) string {
	width = max(width-1, 2)
	mark, filled := min(cells(threshold, width), width-1), cells(p, width)
	if p >= threshold {
		filled = max(filled, mark+1)
	} else {
		filled = min(filled, mark)
	}
	return track(ink, min(filled, mark), mark) + "│" + track(ink, max(filled-mark, 0), width-mark)
}

func track(ink Ink, filled, width int) string {
	return ink.On(repeat("▇", filled)) + Faint.On(repeat("░", width-filled))
}

func cells(share float64, width int) int {
	return max(min(int(math.Round(share*float64(width))), width), 0)
}

// Columns draws counts as columns, each wide cells wide, on a scale that ends at top. Any count above zero shows.
func Columns(counts []int, top, wide, height int) []string {
	blocks := []rune(" ▁▂▃▄▅▆▇█")
	lines := make([]string, height)
	for row := range lines {
		var line strings.Builder
		for _, count := range counts {
			eighths := (count*height*8 + top - 1) / max(top, 1)
			line.WriteString(repeat(string(blocks[min(max(eighths-(height-1-row)*8, 0), 8)]), wide))
		}
		lines[row] = line.String()
	}
	return lines
}

// Histogram draws the bins of readings from 0 to 1, with a mark before the first bin at or above the threshold.
func Histogram(bins []int, threshold float64, above Ink, wide, height int) []string {
	mark, top := cells(threshold, len(bins)), slices.Max(bins)
	lines := Columns(bins[:mark], top, wide, height)
	high := Columns(bins[mark:], top, wide, height)
	for i := range lines {
		lines[i] = Accent.On(lines[i]) + "│" + above.On(high[i])
	}
	return lines
}

// Reading writes a probability in three cells: .08, .91, 1.0.
func Reading(p float64) string {
	s := fmt.Sprintf("%.2f", p)
	if s == "1.00" {
		return "1.0"
	}
	return strings.TrimPrefix(s, "0")
}

// Number groups a count's thousands.
func Number(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Percent writes a part of a whole. Only none is 0%, and only all is 100%.
func Percent(part, whole int) string {
	percent := 100 * float64(part) / float64(max(whole, 1))
	switch {
	case percent > 0 && percent < 1:
		return "<1%"
	case percent > 99 && percent < 100:
		return "99%"
	default:
		return fmt.Sprintf("%.0f%%", percent)
	}
}

// Millis writes a latency given in milliseconds.
func Millis(ms float64) string {
	switch {
	case ms > 0 && ms < 1:
		return fmt.Sprintf("%.0fµs", ms*1000)
	case ms < 1000:
		return fmt.Sprintf("%.0fms", ms)
	default:
		return fmt.Sprintf("%.1fs", ms/1000)
	}
}

// Dollars writes a cost, with enough digits for the price of one request.
func Dollars(usd float64) string {
	if usd > 0 && usd < 0.1 {
		return fmt.Sprintf("$%.5f", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}

// SameDay reports whether t is on now's day, in now's zone.
func SameDay(t, now time.Time) bool {
	t = t.In(now.Location())
	return t.Year() == now.Year() && t.YearDay() == now.YearDay()
}
