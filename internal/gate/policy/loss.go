package policy

import (
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/policy/match"
	"jevpermit/internal/gate/shell"
)

// maxPaths bounds each list of paths in Effects.
const maxPaths = 20_000

// noteDelete notes a file or folder whose content the call destroys.
func (r *reading) noteDelete(at place) { r.noteThreat(&r.found.Effects.Deletes, at.real) }

func (r *reading) noteThreat(list *[]string, file string) {
	r.found.Destroys = true
	isUnknown := file == "" || strings.Contains(file, shell.Hole) && !r.policy.inTemp(file)
	if isUnknown || len(*list) == maxPaths {
		r.found.Effects.LossUnknown, r.found.Effects.Complete = true, false
		return
	}
	*list = append(*list, file)
}

// noteHazardsEffects notes what a marked program does beyond the paths that it names.
func (s *segment) noteHazardsEffects(m *match.Match) {
	switch m.Form.Hazard {
	case commands.HazardPublishes:
		s.reading.found.Publishes = true
		s.reading.needsOutside(commands.NeedPublish)
	case commands.HazardPrivilege:
		s.reading.found.Privileged = true
		s.reading.needsOutside(commands.NeedPrivilege)
	case commands.HazardSetup:
		s.reading.needsOutside(commands.NeedMachine)
	case commands.HazardDeletes:
		for _, word := range m.Words(commands.Write) {
			s.reading.noteDelete(s.locate(word))
		}
		namesFiles := slices.ContainsFunc(m.Form.Operands, func(operand commands.Operand) bool {
			return slices.Contains([]commands.Role{commands.Delete, commands.Write, commands.Target, commands.Key}, operand.Role)
		})
		if !namesFiles {
			s.reading.noteDelete(place{})
		}
	}
}

// concludeLoss settles what can be said of the loss without the undo store.
func (r *reading) concludeLoss() {
	effects := &r.found.Effects
	if len(effects.Deletes) > 0 {
		for _, file := range r.moved {
			r.noteDelete(place{real: file})
		}
	}
	for _, list := range []*[]string{&effects.Deletes, &effects.Discards, &effects.Cleans} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
		// A name that is absent loses nothing only where the project itself is on this disk.
		isElsewhere := func(file string) bool { return !r.policy.inTemp(file) }
		if slices.ContainsFunc(*list, isElsewhere) && !r.policy.exists(r.realDir(r.call.Root)) {
			effects.LossUnknown = true
		}
	}
}

// mayLose reports whether the call destroys something that exists, or something that is not known.
func (r *reading) mayLose() bool {
	effects := &r.found.Effects
	holdsWork := func(file string) bool { return r.policy.exists(file) && !r.policy.IsScratch(r.home().root, file) }
	return effects.LossUnknown ||
		slices.ContainsFunc(slices.Concat(effects.Deletes, effects.Discards, effects.Cleans), holdsWork)
}
