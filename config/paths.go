package config

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// Paths says where the gate's files are. Every path is absolute.
type Paths struct {
	Home   string
	Agent  string // pi's agent folder
	Temp   string
	Socket string
	Binary string // this program
}

// maxSocketPath fits sockaddr_un on macOS, which has the smaller one.
const maxSocketPath = 100

// Locate reads the paths from the environment. It creates nothing.
func Locate() (Paths, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return Paths{}, err
	}
	p := Paths{Home: filepath.Clean(home), Temp: filepath.Clean(os.TempDir())}
	if p.Binary, err = os.Executable(); err != nil {
		return Paths{}, err
	}
	if p.Agent, err = p.fromEnv("PI_CODING_AGENT_DIR", filepath.Join(home, ".pi", "agent")); err != nil {
		return Paths{}, err
	}
	p.Socket, err = p.fromEnv("JEVPERMIT_SOCKET", defaultSocket(p.Agent))
	return p, err
}

func (p Paths) fromEnv(variable, fallback string) (string, error) {
	switch path := os.Getenv(variable); {
	case path == "":
		return filepath.Abs(fallback)
	case path == "~" || strings.HasPrefix(path, "~/"):
		return filepath.Join(p.Home, path[1:]), nil
	default:
		return filepath.Abs(path)
	}
}

// defaultSocket falls back on /tmp, not $TMPDIR, so that every pane finds the same socket.
func defaultSocket(agent string) string {
	if path := filepath.Join(agent, "pi-jev-permit.sock"); len(path) <= maxSocketPath {
		return path
	}
	sum := sha256.Sum256([]byte(agent))
	return fmt.Sprintf("/tmp/jevpermit-%d/%x.sock", os.Getuid(), sum[:8])
}

const permitName = "pi-jev-permit.json"

// Config is the global config file.
func (p Paths) Config() string { return filepath.Join(p.Agent, permitName) }

// Approvals is the file that lists the approved project files.
func (p Paths) Approvals() string { return filepath.Join(p.Agent, "pi-jev-permit-trust.json") }

// Log is the decision log.
func (p Paths) Log() string { return filepath.Join(p.Agent, "pi-jev-permit-log.jsonl") }

// Lock is the file that the running engine holds locked.
func (p Paths) Lock() string { return filepath.Join(p.Agent, "pi-jev-permit.lock") }

// UndoStore is the folder that holds every project's saved states.
func (p Paths) UndoStore() string { return filepath.Join(p.Agent, "pi-jev-permit-undo") }

// SandboxStore is the folder that holds the sandbox's private caches.
func (p Paths) SandboxStore() string { return filepath.Join(p.Agent, "pi-jev-permit-sandbox") }

// State is the folder that holds what the engine keeps across a restart.
func (p Paths) State() string { return filepath.Join(p.Agent, "pi-jev-permit-state") }

// Answers is the file that holds the answers that the user gave for whole projects.
func (p Paths) Answers() string { return filepath.Join(p.Agent, "pi-jev-permit-answers.json") }

// Extension is the file that `install pi` writes.
func (p Paths) Extension() string { return filepath.Join(p.Agent, "extensions", "jevpermit-tui.ts") }

// Key is the file that holds the key of a protocol or preset.
func (p Paths) Key(slot string) string {
	return filepath.Join(p.Agent, "secrets", "pi-jev-permit-"+slot+"-api-key")
}

// The slots, for Paths.Key, of the phone's address with its topic, and of its server's access token.
const (
	PhoneSlot      = "phone"
	PhoneTokenSlot = "phone-token"
)
