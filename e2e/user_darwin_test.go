//go:build e2e

package e2e

import "testing"

func rerunAsOrdinaryUser(*testing.T) bool { return false }
