package layout

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
)

// Settle looks the rules up on the disk. It fails if it cannot tell what a path names.
func Settle(rules []Rule) (*Layout, error) {
	finder := newFinder()
	found := make([]foundRule, 0, len(rules))
	for _, rule := range rules {
		place, err := finder.find(rule.Path)
		if err != nil {
			return nil, err
		}
		rule.Path, rule.IsDir = place.path, place.isDir || !place.exists()
		found = append(found, foundRule{rule, place})
	}
	slices.SortStableFunc(found, func(a, b foundRule) int {
		return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(b.Access, a.Access))
	})

	inForce := ruleSet{}
	for _, rule := range found {
		_, taken := inForce[rule.Path]
		possible := rule.place.exists() || rule.Access == Layer && rule.place.canBeMade()
		if !taken && possible && changes(rule.Access, inForce.around(rule.Path).Access) {
			inForce[rule.Path] = rule.Rule
		}
	}
	for _, rule := range found {
		if !rule.place.exists() && inForce[rule.Path].Access == Layer {
			inForce.makeRoomIn(rule.place.existing)
		}
	}

	settled := &Layout{}
	for _, path := range slices.Sorted(maps.Keys(inForce)) {
		settled.Rules = append(settled.Rules, inForce[path])
	}
	for _, rule := range found {
		settled.noteWayTo(rule, inForce)
	}
	slices.Sort(settled.Pins)
	settled.Pins = slices.Compact(settled.Pins)
	return settled, nil
}

type foundRule struct {
	Rule
	place place
}

// changes reports whether a rule has any effect in a folder with the given access.
func changes(access, around Access) bool {
	switch {
	case around == Hide:
		return false
	case access == Show:
		return around == Empty
	case access == Layer:
		return !around.Writable()
	case access == Write:
		return true
	case access == Read:
		return around.Writable()
	default:
		return around != Empty
	}
}

// A ruleSet holds rules by their paths.
type ruleSet map[string]Rule

func (s ruleSet) around(path string) Rule { return s.at(filepath.Dir(path)) }

func (s ruleSet) at(path string) Rule {
	for ; path != "/"; path = filepath.Dir(path) {
		if rule, found := s[path]; found {
			return rule
		}
	}
	return Rule{Path: "/", Access: Read}
}

// makeRoomIn freezes a folder, since a sandbox can add a name to a frozen folder without touching the real one.
func (s ruleSet) makeRoomIn(folder string) {
	if s.at(folder).Access != Empty {
		s[folder] = Rule{Path: folder, Access: Frozen, IsDir: true}
	}
}

// noteWayTo records what must stay in place, or be put there, for a rule's path to lead where it does now.
func (l *Layout) noteWayTo(rule foundRule, inForce ruleSet) {
	guards := rule.Access >= Read
	for _, link := range rule.place.links {
		around := inForce.around(link.Path).Access
		if around == Empty && !guards && !slices.Contains(l.Links, link) {
			l.Links = append(l.Links, link)
		}
		if guards && !rule.Movable {
			l.pin(link.Path, inForce)
		}
	}
	switch {
	case rule.Movable:
	case rule.place.exists():
		l.pin(filepath.Dir(rule.Path), inForce)
	case guards && inForce.around(rule.Path).Access == Write:
		l.Absent = append(l.Absent, rule.Path)
	}
}

// pin pins a path and the folders above it, as far as a command could rename them.
func (l *Layout) pin(path string, inForce ruleSet) {
	for ; path != "/"; path = filepath.Dir(path) {
		if _, hasRule := inForce[path]; !hasRule && inForce.around(path).Access == Write {
			l.Pins = append(l.Pins, path)
		}
	}
}
