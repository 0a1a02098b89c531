package policy

import (
	"slices"
	"strings"

	"jevpermit/config/commands"
	"jevpermit/internal/gate/redact"
	"jevpermit/internal/gate/shell"
)

// sets checks a variable that a command sets, in the shell or for a program.
func (s *segment) sets(v shell.Variable) {
	if v.Exported {
		s.env = append(s.env, v)
	}
	known := s.reading.policy.catalog.Variables
	if !v.Exported && !anyMatches(known.Reserved, v.Name) || s.inert(v) {
		return
	}
	s.doubt("it sets " + v.Name + ", which is not known to be inert")
	s.pathsToSpellOut = append(s.pathsToSpellOut, v.Name+"=")
	s.mention(v.Value, false)
}

func (s *segment) inert(v shell.Variable) bool {
	known, value := s.reading.policy.catalog.Variables, v.Value.Text
	if rest, inHome := strings.CutPrefix(value, s.reading.policy.paths.Home+"/"); inHome {
		value = "~/" + rest
	}
	switch {
	case anyMatches(s.reading.policy.config.Gate.InertVariables, v.Name), slices.Contains(known.Inert, v.Name+"="+value):
		return true
	case slices.Contains(known.Checks, v.Name+"="+value):
		s.needs(commands.Checks)
		return true
	case slices.Contains(known.Scratch, v.Name):
		at := s.locate(v.Value)
		if under(at.real, s.reading.home().root) {
			s.needs(commands.Checks)
		}
		return (s.reading.policy.inTemp(at.real) || s.reading.inProject(at.real)) &&
			!at.either(s.reading.policy.places.protected.covers) && !at.either(s.reading.policy.isCredential)
	}
	return !strings.Contains(v.Name, shell.Hole) && anyMatches(known.Inert, v.Name)
}

// printsVariable checks a variable of the environment that is expanded or printed.
func (s *segment) printsVariable(name string) {
	known := s.reading.policy.catalog.Variables
	names := func(entry string) bool { return nameMatches(entry, name) || strings.HasPrefix(entry, name+"=") }
	switch {
	case name == "JEVPERMIT_SOCKET":
		s.self("it uses the gate's socket")
	case redact.SecretName(name) || anyMatches(known.Secret, name):
		s.credential("it reads the secret in $"+name, name)
	case anyMatches(known.Printable, name),
		anyMatches(known.Scratch, name),
		anyMatches(s.reading.policy.config.Gate.InertVariables, name):
	case slices.ContainsFunc(known.Inert, names), slices.ContainsFunc(known.Checks, names):
	default:
		s.unknownVariable = "what $" + name + " holds is not known"
	}
}
