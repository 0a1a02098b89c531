package config

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

// The model's readings have two decimals and stay within these.
const (
	lowestReading  = 0.01
	highestReading = 0.99
)

// A parser checks one value. It warns of a bad one, and then returns false.
type parser[T any] func(*document, *node) (T, bool)

// describe names a value in a message.
func describe(n *node) string {
	switch value := n.Value.(type) {
	case object:
		return "an object"
	case list:
		return "a list"
	case string:
		return strconv.Quote(clip(value))
	case nil:
		return "null"
	default:
		return fmt.Sprint(value)
	}
}

func (d *document) reject(n *node, want, fix string) {
	d.warn(n.Line, fmt.Sprintf("%s takes %s, so %s is ignored", n.Path, want, describe(n)), fix)
}

func boolean(d *document, n *node) (value, ok bool) {
	switch strings.ToLower(fmt.Sprint(n.Value)) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	d.reject(n, "true or false", "write one of the two")
	return false, false
}

// legible returns a text that is not blank, and that lost no character on its way from the file's bytes.
func legible(n *node) (string, bool) {
	value, _ := n.Value.(string)
	value = strings.TrimSpace(value)
	return value, value != "" && !strings.ContainsRune(value, utf8.RuneError)
}

func anyText(d *document, n *node) (string, bool) {
	value, ok := legible(n)
	if !ok {
		d.reject(n, "text", "write it in double quotes, and save the file as UTF-8")
	}
	return value, ok
}

// word takes the name of a program, a tool or a variable.
func word(d *document, n *node) (string, bool) {
	value, ok := anyText(d, n)
	if ok && strings.ContainsAny(value, " \t\n,=") {
		d.reject(n, "single names", "give each name an entry of its own")
		return "", false
	}
	return value, ok
}

// singleSpaced puts one space between a rule's words, as a segment has, unless a space may be quoted.
func singleSpaced(rule string) string {
	if strings.ContainsAny(rule, "\"'\\\n") {
		return strings.TrimSpace(rule)
	}
	return strings.Join(strings.Fields(rule), " ")
}

// pattern takes a rule pattern, and warns of one that is unlikely to match what its writer meant.
func pattern(d *document, n *node) (string, bool) {
	value, ok := anyText(d, n)
	value = singleSpaced(value)
	regexp := strings.HasPrefix(value, "^") || strings.Contains(value, `\s`) || strings.Contains(value, `\b`)
	if ok && (regexp || strings.HasPrefix(value, "Bash(")) {
		d.warn(n.Line, fmt.Sprintf("%s matches %s letter for letter", n.Path, describe(n)),
			`only * is special: write the command itself, as in "git push *"`)
	}
	return value, ok
}

// segmentPattern takes a pattern that, unlike a deny rule, is never held against a whole command.
func segmentPattern(d *document, n *node) (string, bool) {
	value, ok := pattern(d, n)
	holds := func(operator string) bool { return strings.Contains(value, operator) }
	if !strings.ContainsAny(value, `"'\`) && slices.ContainsFunc([]string{" | ", " || ", " && ", "; "}, holds) {
		d.warn(n.Line, fmt.Sprintf("%s matches one command at a time, so never the chain %s", n.Path, describe(n)),
			"give each command an entry of its own")
	}
	return value, ok
}

func choice[T ~string](values ...T) parser[T] {
	return func(d *document, n *node) (T, bool) {
		value, _ := n.Value.(string)
		if slices.Contains(values, T(value)) {
			return T(value), true
		}
		names := make([]string, len(values))
		for i, name := range values {
			names[i] = string(name)
		}
		d.warn(n.Line, fmt.Sprintf("%s cannot be %s, which is ignored", n.Path, describe(n)), suggest(value, names))
		return "", false
	}
}

// listOf drops the bad items of a list, and keeps the rest.
func listOf[T any](item parser[T]) parser[[]T] {
	return func(d *document, n *node) ([]T, bool) {
		items, ok := n.Value.(list)
		if !ok {
			d.reject(n, "a list", listFix(n))
		}
		var values []T
		for _, n := range items {
			if value, ok := item(d, n); ok {
				values = append(values, value)
			}
		}
		return values, ok
	}
}

func listFix(n *node) string {
	if _, ok := legible(n); ok {
		return "write [" + describe(n) + "]"
	}
	return `write it as ["one", "another"]`
}

func number(least, most float64) parser[float64] {
	return func(d *document, n *node) (float64, bool) {
		value, ok := n.Value.(float64)
		if ok && value >= least && value <= most {
			return value, true
		}
		fix := "write one in that range"
		if quoted, ok := n.Value.(string); ok {
			fix = "write digits alone, with a point for decimals"
			if _, err := strconv.ParseFloat(quoted, 64); err == nil {
				fix = "drop the quotes"
			}
		} else if most == 1 && value > 1 && value <= 100 {
			fix = fmt.Sprintf("did you mean %.4g?", value/100)
		}
		d.reject(n, fmt.Sprintf("a number from %.0f to %.0f", least, most), fix)
		return 0, false
	}
}

func whole(least, most float64) parser[int] {
	return func(d *document, n *node) (int, bool) {
		value, ok := number(least, most)(d, n)
		if ok && value != math.Trunc(value) {
			d.reject(n, "a whole number", fmt.Sprintf("did you mean %.0f?", math.Ceil(value)))
			return 0, false
		}
		return int(value), ok
	}
}

// span takes a number of units.
func span(unit time.Duration, least, most float64) parser[time.Duration] {
	return func(d *document, n *node) (time.Duration, bool) {
		value, ok := number(least, most)(d, n)
		return time.Duration(value * float64(unit)), ok
	}
}

// duration takes "4s", or milliseconds. The least keeps a number of seconds from being taken for those.
func duration(least, most time.Duration) parser[time.Duration] {
	return func(d *document, n *node) (time.Duration, bool) {
		written := fmt.Sprint(n.Value)
		if number, ok := n.Value.(float64); ok {
			written = fmt.Sprintf("%fms", number)
		}
		value, err := time.ParseDuration(strings.ReplaceAll(written, " ", ""))
		if err != nil || value < least || value > most {
			d.reject(n, fmt.Sprintf("a time from %v to %v", least, most),
				"give its unit, as in 30s; a bare number is milliseconds")
			return 0, false
		}
		return value, true
	}
}

// threshold takes a probability, and warns of one that the readings stay on one side of.
func threshold(d *document, n *node) (float64, bool) {
	value, ok := number(0, 1)(d, n)
	if ok && (value <= lowestReading || value >= highestReading) {
		// Authorization refuses below its line; the others, at or above theirs.
		effect := "refuses nearly every call that it is asked about"
		if (value >= highestReading) != (n.Path == "thresholds.authorization") {
			effect = "can never refuse a call"
		}
		d.warn(n.Line, fmt.Sprintf("%s of %v %s", n.Path, value, effect),
			fmt.Sprintf("readings lie from %v to %v, so choose a value well between", lowestReading, highestReading))
	}
	return value, ok
}
