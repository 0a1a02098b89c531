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
func (r *reading) noteDelete(at place) { r.noteThreat(&r.a.Effects.Deletes, at.real) }

func (r *reading) noteThreat(list *[]string, file string) {
	r.a.Destroys = true
	isUnknown := file == "" || strings.Contains(file, shell.Hole) && !r.inTemp(file)
	if isUnknown || len(*list) == maxPaths {
		r.a.Effects.LossUnknown, r.a.Effects.Complete = true, false
		return
	}
	*list = append(*list, file)
}

// noteHazardsEffects notes what a marked program does beyond the paths that it names.
func (s *segment) noteHazardsEffects(m *match.Match) {
	switch m.Form.Hazard {
	case commands.HazardPublishes:
		s.a.Publishes = true
		s.needsOutside(commands.NeedPublish)
	case commands.HazardPrivilege:
		s.a.Privileged = true
		s.needsOutside(commands.NeedPrivilege)
	case commands.HazardSetup:
		s.needsOutside(commands.NeedMachine)
	case commands.HazardDeletes:
		for _, word := range m.Words(commands.Write) {
			s.noteDelete(s.locate(word))
		}
		namesFiles := slices.ContainsFunc(m.Form.Operands, func(operand commands.Operand) bool {
			return slices.Contains([]commands.Role{commands.Delete, commands.Write, commands.Target, commands.Key}, operand.Role)
		})
		if !namesFiles {
			s.noteDelete(place{})
		}
	}
}

// concludeLoss settles what can be said of the loss without the undo store.
func (r *reading) concludeLoss() {
	effects := &r.a.Effects
	if len(effects.Deletes) > 0 {
		for _, file := range r.moved {
			r.noteDelete(place{real: file})
		}
	}
	for _, list := range []*[]string{&effects.Deletes, &effects.Discards, &effects.Cleans} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
		// A name that is absent loses nothing only where the project itself is on this disk.
		isElsewhere := func(file string) bool { return !r.inTemp(file) }
		if slices.ContainsFunc(*list, isElsewhere) && !r.exists(r.realDir(r.Root)) {
			effects.LossUnknown = true
		}
	}
}

// mayLose reports whether the call destroys something that exists, or something that is not known.
func (r *reading) mayLose() bool {
	effects := &r.a.Effects
	holdsWork := func(file string) bool { return r.exists(file) && !r.IsScratch(r.home().root, file) }
	return effects.LossUnknown || slices.ContainsFunc(slices.Concat(effects.Deletes, effects.Discards, effects.Cleans), holdsWork)
}
