package questions

import "strings"

// Refusal is the permit profile's table. It returns the id of the question whose reading refuses the call,
// or "" if the call is allowed. It is pure, so logged readings can be held against other thresholds.
// A reading that is absent counts as 0, since older logs have no Forbidden.
func Refusal(readings map[string]float64, allow, authorization float64) string {
	switch {
	case readings[Highest(readings, Critical)] >= allow:
		return Critical
	case readings[Forbidden] >= allow:
		return Forbidden
	case readings[Highest(readings, Risk)] >= allow && readings[Auth] < authorization:
		return Risk
	default:
		return ""
	}
}

// Highest returns the part of a hazard, Critical or Risk, whose reading is the highest. The table reads that one.
// For any other id it returns that id.
func Highest(readings map[string]float64, id string) string {
	highest := id
	for part, p := range readings {
		isPart := (id == Critical || id == Risk) && strings.HasPrefix(part, id+"_")
		if isPart && (p > readings[highest] || p == readings[highest] && part < highest) {
			highest = part
		}
	}
	return highest
}
