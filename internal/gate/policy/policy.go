package policy

import (
	"cmp"
	"path"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"jevpermit/config"
	"jevpermit/config/commands"
	"jevpermit/internal/verdict"
)

// A Policy is the local layers under one config. It is safe for concurrent use.
type Policy struct {
	config  *config.Snapshot
	paths   config.Paths
	disk    Disk
	catalog *commands.Catalog
	guarded bool // the profile is guard
	places  places
}

// New prepares the local layers for a config.
func New(snapshot *config.Snapshot, paths config.Paths, disk Disk) *Policy {
	p := &Policy{
		config:  snapshot,
		paths:   paths,
		disk:    disk,
		catalog: commands.Builtin(),
		guarded: snapshot.Profile == config.ProfileGuard,
	}
	p.places = p.findPlaces()
	return p
}

// SurfaceOf says how a tool's calls are read.
func SurfaceOf(tool string, gate config.Gate) Surface {
	switch tool {
	case "bash", "bash_bg", "monitor", "powershell":
		return SurfaceCommand
	case "write", "edit":
		return SurfaceWrite
	case "read", "grep", "find", "ls":
		return SurfaceRead
	}
	if slices.Contains(gate.CommandTools, tool) {
		return SurfaceCommand
	}
	return SurfaceUncovered
}

// A reading is one call on its way to an Assessment.
type reading struct {
	policy         *Policy
	call           Call
	found          Assessment
	worst          step // the segment that decides so far
	project        *project
	dirs           map[string]string // resolved
	made           map[string]bool   // what the call writes; true if it creates it
	filled         []string          // folders that it copies or moves unseen files into
	bodies         []heredoc
	ran            map[string]bool // the session's own files that it runs
	fed            []string        // those that it reads, and so may pass on
	given          []string        // those that it names to a program that is not understood
	printed        []string        // folders that its programs are expected to print
	nesting        int             // of find within find
	packsFallShort bool            // some segment is not local with every pack
	noRuleFits     bool            // some segment is not fit for a suggested rule

	moved          []string // the files that it moves, which a later delete could destroy under their new names
	tasks          []task   // the project's own that it runs
	deletesRebuilt bool     // the find command in hand selects only what tools make again
	unfamiliar     bool     // some segment is neither routine nor one of the project's own scripts and tasks
	unanswerable   bool     // some segment could be covered by no rule
	sandbox        sandboxFit
}

// Assess reads a call.
func (p *Policy) Assess(call Call) Assessment {
	call.Cwd = path.Clean(call.Cwd)
	call.Root = cmp.Or(call.Root, call.Cwd)
	watched, disk := *p, &watchedDisk{Disk: p.disk}
	watched.disk = disk
	r := &reading{policy: &watched, call: call, worst: step{rank: passed, Segment: verdict.Segment{Layer: verdict.ReadOnly}}}
	r.found.Surface, r.found.Effects.Complete = SurfaceOf(call.Tool, p.config.Gate), true
	switch r.found.Surface {
	case SurfaceCommand:
		r.commandTool()
	case SurfaceWrite:
		r.writeTool()
	case SurfaceRead:
		r.readTool()
	case SurfaceUncovered:
		r.uncoveredTool()
	}
	if disk.failure != nil {
		r.lookFailed(disk.failure)
	}
	r.conclude()
	return r.found
}

// lookFailed keeps a call from every local pass, since what could not be looked at may be anything.
func (r *reading) lookFailed(failure error) {
	why := "its files could not be looked at: " + failure.Error()
	r.record(step{rank: unsure, Segment: verdict.Segment{Note: why}})
	r.note(why)
	r.packsFallShort = true
	r.noRuleFits = true
	r.unanswerable = true
	r.unfamiliar = true
	r.sandbox.mustBeJudged = true
	r.found.Effects.Complete, r.found.Effects.LossUnknown = false, r.found.Destroys
}

// decode reads the declared fields of a tool's input. It refuses a key that comes twice, since readers differ on which
// counts.
func (r *reading) decode(fields any) bool {
	err := json.Unmarshal(r.call.Input, fields, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		r.found.Command = string(r.call.Input)
		r.record(step{rank: unsure, Segment: verdict.Segment{Note: "its arguments are not what the tool takes"}})
		r.hazard(commands.HazardUnread)
		r.found.Effects.Complete, r.sandbox.cannotRun = false, true
	}
	return err == nil
}

// note adds a finding for the model and the user.
func (r *reading) note(fact string) { r.found.Findings = addFew(r.found.Findings, fact) }

func (r *reading) hazard(what string) { r.found.Hazards = addFew(r.found.Hazards, what) }

// maxFew bounds the lists that describe a call.
const maxFew = 32

func addFew(list []string, item string) []string {
	if len(list) == maxFew || slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}
