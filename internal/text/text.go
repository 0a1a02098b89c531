// Package text makes untrusted text safe and short enough to draw.
package text

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one line, with control, escape and bidirectional characters spelled out.
func Line(s string) string {
	if !strings.ContainsFunc(s, hidden) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\n':
			b.WriteString("⏎")
		case hidden(r):
			quoted := strconv.QuoteRuneToASCII(r)
			b.WriteString(quoted[1 : len(quoted)-1])
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}

// Block is Line for text of several lines: line breaks stay, and a tab becomes four spaces.
func Block(s string) string {
	lines := strings.Split(strings.ReplaceAll(s, "\t", "    "), "\n")
	for i, line := range lines {
		lines[i] = Line(line)
	}
	return strings.Join(lines, "\n")
}

func hidden(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp)
}

// Clip cuts s to at most limit characters, the last of them an ellipsis if anything was cut.
func Clip(s string, limit int) string {
	count, last := 0, 0
	for i := range s {
		if count == limit {
			return s[:last] + "…"
		}
		count, last = count+1, i
	}
	return s
}

// Left writes a remaining time, rounded up: 45s, 24m, 1h05m.
func Left(d time.Duration) string {
	seconds := max(0, int((d+time.Second-1)/time.Second))
	minutes := (seconds + 59) / 60
	switch {
	case seconds <= 60:
		return fmt.Sprintf("%ds", seconds)
	case minutes < 60:
		return fmt.Sprintf("%dm", minutes)
	case minutes%60 == 0:
		return fmt.Sprintf("%dh", minutes/60)
	default:
		return fmt.Sprintf("%dh%02dm", minutes/60, minutes%60)
	}
}

// Count writes a number with its noun, which takes an s unless the number is one.
func Count(n int, noun string) string { return fmt.Sprint(n, " ", Noun(n, noun)) }

// Noun is the form that follows the number n.
func Noun(n int, noun string) string {
	if n == 1 {
		return noun
	}
	return noun + "s"
}

// Dotted joins the parts that are not empty with " · ".
func Dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), " · ")
}

// When returns s if the condition holds, and otherwise the empty string.
func When(condition bool, s string) string {
	if condition {
		return s
	}
	return ""
}

// Took writes a duration to three figures at most.
func Took(d time.Duration) string {
	unit := time.Microsecond
	for d/unit >= 1000 {
		unit *= 10
	}
	return d.Round(unit).String()
}

// Millis is Took for a number of milliseconds.
func Millis(ms float64) string { return Took(time.Duration(ms * float64(time.Millisecond))) }

// Dollars writes a price, with enough digits for that of one request.
func Dollars(usd float64) string {
	if usd > 0 && usd < 0.1 {
		return fmt.Sprintf("$%.5f", usd)
	}
	return fmt.Sprintf("$%.2f", usd)
}

// Few lists the first items, and counts the rest.
func Few(items []string, limit int) string {
	if len(items) <= limit {
		return strings.Join(items, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:limit], ", "), len(items)-limit)
}

// Bytes writes a size: 12 KB, 3.4 MB.
func Bytes(n int64) string {
	switch {
	case n < 1<<20:
		return fmt.Sprintf("%d KB", (n+1023)>>10)
	case n < 1<<30:
		return fmt.Sprintf("%.1f MB", float64(n)/(1<<20))
	}
	return fmt.Sprintf("%.1f GB", float64(n)/(1<<30))
}
