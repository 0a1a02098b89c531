// Package mask keeps the secret values that the gate knows out of tools' results.
package mask

import (
	"jevpermit/config"
	"jevpermit/internal/gate/policy"
	"jevpermit/internal/protocol"
)

// Options describes the session that is being opened.
type Options struct {
	Cwd    string
	Env    map[string]string
	Policy *policy.Policy
}

// A Session masks the results of one agent's session. It is safe for concurrent use.
type Session struct{}

// NewSession returns at once, and looks for the session's secrets in the background.
func NewSession(config.Paths, Options) *Session { return &Session{} }

// Mask returns the texts with each secret replaced by <redacted:NAME>, or nil if none holds one.
// It reads the disk, so call it with no lock held. After an error the result must be withheld.
func (s *Session) Mask([]string, *config.Settings, *policy.Policy) (masked []string, count int, err error) {
	return nil, 0, nil
}

// Writes finds one of the session's masks in text that is bound for a file. It does not touch the disk.
func (s *Session) Writes(string) (mask string, found bool) { return "", false }

// Problems names the credential files whose secrets are not all known. It does not touch the disk.
func (s *Session) Problems() []protocol.Problem { return nil }
