package draw

import (
	"time"

	"jevpermit/internal/text"
)

// A Clock is the time of one frame. It learns from the frame when that goes out of date, so that nothing ticks in vain.
type Clock struct {
	Now   time.Time
	Stale time.Time // zero while nothing drawn depends on the time
}

// Before reports whether t is still to come, and has the frame drawn again when it does.
func (c *Clock) Before(t time.Time) bool {
	if !t.After(c.Now) {
		return false
	}
	if c.Stale.IsZero() || t.Before(c.Stale) {
		c.Stale = t
	}
	return true
}

// Left writes the time left until t, and has the frame drawn again when that text changes.
func (c *Clock) Left(t time.Time) string {
	left, step := t.Sub(c.Now), time.Second
	if left > time.Minute {
		step = time.Minute
	}
	if left > 0 {
		c.Before(c.Now.Add((left-1)%step + 1))
	}
	return text.Left(left)
}

// When writes t's time of day, or its date if that is not today, in 8 cells or, if short, in 5.
func (c *Clock) When(t time.Time, short bool) string {
	t = t.In(c.Now.Location())
	switch today := SameDay(t, c.Now); {
	case today && short:
		return t.Format("15:04")
	case today:
		return t.Format("15:04:05")
	case short:
		return t.Format("Jan02")
	default:
		return t.Format("Jan 02  ")
	}
}

// Since writes the whole minutes since t, or nothing for less than one, and has the frame drawn again at the next.
func (c *Clock) Since(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	passed := max(0, c.Now.Sub(t)).Truncate(time.Minute)
	c.Before(t.Add(passed + time.Minute))
	switch passed {
	case 0:
		return ""
	case time.Minute:
		return "1m"
	}
	return text.Left(passed)
}
