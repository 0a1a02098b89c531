package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"jevpermit/config"
	"jevpermit/config/commands"
	"jevpermit/internal/protocol"
	"jevpermit/internal/store"
	"jevpermit/internal/text"
	"jevpermit/internal/tune/offer"
	"jevpermit/internal/ui/card"
	"jevpermit/internal/ui/draw"
)

func (v *rulesView) suggest(proposed offer.Suggestion) tea.Cmd {
	return v.previewForConfig(false, func(offer.Survey) (offer.Suggestion, error) { return proposed, nil })
}

func (v *rulesView) offerOn(r *store.Record) tea.Cmd {
	return v.previewForConfig(true, func(survey offer.Survey) (offer.Suggestion, error) { return survey.OfferOn(r) })
}

func (v *rulesView) previewForConfig(fresh bool, pick func(offer.Survey) (offer.Suggestion, error)) tea.Cmd {
	pickOne := func(survey offer.Survey) ([]offer.Suggestion, error) {
		proposed, err := pick(survey)
		return []offer.Suggestion{proposed}, err
	}
	return v.preview("Always allow this, in every project?", fresh, pickOne, func(shown []offer.Suggestion) tea.Cmd {
		return v.save("Added "+cmp.Or(shown[0].Rule, "the "+shown[0].Pack+" pack")+".", shown[0].Change())
	})
}

// previewAnswer previews allow rules that add will store somewhere.
func (v *rulesView) previewAnswer(question string, patterns []string, add func() tea.Cmd) tea.Cmd {
	return v.preview(question, true, func(offer.Survey) (all []offer.Suggestion, _ error) {
		for _, pattern := range patterns {
			all = append(all, offer.Suggestion{Rule: pattern})
		}
		return all, nil
	}, func([]offer.Suggestion) tea.Cmd { return add() })
}

// preview shows which past calls some rules or a pack would change, and only then lets them be added.
func (v *rulesView) preview(
	question string, fresh bool, pick func(offer.Survey) ([]offer.Suggestion, error), add func([]offer.Suggestion) tea.Cmd,
) tea.Cmd {
	p := &page{body: waiting("Looking through past calls…")}
	v.show(p)
	return v.withSurvey(fresh, func(survey offer.Survey) result {
		all, err := pick(survey)
		if broken := config.NewLoader(v.Paths).For(v.Cwd).Broken; broken != nil {
			err = fmt.Errorf("no rule can be tried until the config is mended: %s", broken)
		}
		for i := 0; i < len(all) && err == nil; i++ {
			all[i] = survey.Preview(all[i])
		}
		return func() tea.Cmd {
			if !v.isShowing(p) {
				return nil
			} else if err != nil {
				v.show(nil)
				return v.cannot(err.Error())
			}
			p.body = cached(func(width int) (lines []string) {
				for _, proposed := range all {
					lines = append(append(lines, describe(question, proposed, width)...), "")
				}
				return lines[:len(lines)-1]
			})
			p.keys = func() []binding {
				confirm := bind("enter", "add", "", func() tea.Cmd {
					v.show(nil)
					return add(all)
				})
				if len(all) > 1 { // each rule must have been seen
					confirm = p.confirm("add", func() tea.Cmd { return add(all) })
				}
				return []binding{confirm}
			}
			return nil
		}
	})
}

// offerNew asks which list a typed pattern is for, and how far it reaches.
func (v *rulesView) offerNew(pattern string) tea.Cmd {
	if pattern == "" {
		return nil
	}
	lists := []string{protocol.ListAllow, protocol.ListAsk, protocol.ListDeny}
	scopes := []string{protocol.ScopeAlways}
	session := v.focus()
	if session.ID != "" {
		scopes = append(scopes, protocol.ScopeProject, protocol.ScopeSession)
	}
	list, scope := 0, 0
	add := func() tea.Cmd {
		v.show(nil)
		return v.edit(true, scopes[scope], lists[list], pattern, session)
	}
	return v.show(&page{
		body: func(width int) []string {
			return slices.Concat(
				[]string{draw.Strong.On("What kind of rule is this?")},
				draw.Quote(text.Line(pattern), width),
				[]string{"", choices(lists, list, width), choices(scopes, scope, width), ""},
				draw.Faint.Wrap(aboutList[lists[list]], width),
				labelled("session", text.When(scope > 0, card.SessionName(session)), width),
			)
		},
		keys: func() []binding {
			return []binding{
				bind("enter", "go on", "", func() tea.Cmd {
					if lists[list] != protocol.ListAllow {
						return add()
					}
					return v.previewAnswer("Allow this "+reach[scopes[scope]]+"?", []string{pattern}, add)
				}),
				bind("tab", "kind", "", func() tea.Cmd {
					list = (list + 1) % len(lists)
					return nil
				}),
				choose("how far", &scope, len(scopes)),
			}
		},
	})
}

// edit adds a pattern to a list in some scope, or removes it.
func (v *rulesView) edit(adding bool, scope, list, pattern string, session protocol.Session) tea.Cmd {
	done, lever, change := "Added "+pattern+".", protocol.RuleAdd, config.Add
	apply, revert := config.AddRule, config.RemoveRule
	if !adding {
		done, lever, change = "Removed "+pattern+".", protocol.RuleRemove, config.Remove
		apply, revert = revert, apply
	}
	switch scope {
	case protocol.ScopeSession:
		return v.pull(lever, protocol.RuleEdit{List: list, Pattern: pattern, Session: session.ID})
	case protocol.ScopeProject:
		project := cmp.Or(session.Project, session.Cwd)
		return v.attempt(
			func() (string, error) { return done + " u undoes it.", apply(v.Paths, project, list, pattern) },
			func() tea.Cmd {
				v.undos = append(v.undos, func() error { return revert(v.Paths, project, list, pattern) })
				return v.enter()
			},
		)
	}
	return v.save(done, change("gate."+list, pattern))
}

func describe(question string, proposed offer.Suggestion, width int) []string {
	lines := append(draw.Strong.Wrap(question, width), draw.Quote(text.Line(proposed.Rule), width)...)
	for _, pack := range commands.Packs() {
		if pack.Name == proposed.Pack {
			lines = append(
				[]string{draw.Strong.On("Turn on the " + pack.Name + " pack?")},
				draw.Plain.Wrap(aboutPack(pack), width)...)
		}
	}
	if words := strings.Fields(proposed.Rule); len(words) > 0 &&
		(strings.Contains(words[0], "*") || len(words) == 2 && words[1] == "*") {
		lines = append(
			lines,
			draw.Warn.Wrap("It names no subcommand, so it also passes uses that delete, publish or run other code.", width)...)
	}
	if proposed.Reaches > 0 {
		lines = append(
			lines,
			draw.Bad.Wrap("It matches "+text.Count(proposed.Reaches, "call")+" that the model refused.", width)...)
	}
	lines = append(
		append(lines, ""),
		draw.Plain.Wrap("It would have passed "+text.Count(proposed.Changes, "past call")+" without the model.", width)...)
	for _, call := range proposed.Refused {
		lines = append(lines, draw.Bad.On("✗ ")+card.Short(call))
	}
	for _, call := range proposed.Calls {
		lines = append(lines, draw.Good.On("✓ ")+card.Short(call))
	}
	return lines
}

func (v *rulesView) offerRemoval(r rule) tea.Cmd {
	if !r.on {
		return v.cannot("It is not in force. Enter adds it.")
	}
	global := v.setup.global
	lists := map[string][]string{
		"gate.packs": global.Packs, "gate.allow": global.Allow, "gate.ask": global.Ask, "gate.deny": global.Deny,
		"gate.extraReadOnly": global.ExtraReadOnly,
	}
	if r.scope == "" && !slices.Contains(lists[r.key], r.item) {
		return v.cannot("It comes from this project's .pi/pi-jev-permit.json. Take it out there.")
	}
	session := v.focus()
	return v.show(
		confirmation(strings.TrimSpace("Remove this from "+r.key+" "+reach[r.scope])+"?", r.item, "remove", func() tea.Cmd {
			v.show(nil)
			return v.edit(false, r.scope, strings.TrimPrefix(r.key, "gate."), r.item, session)
		}),
	)
}

// save edits the global config, which keeps its comments and layout.
func (v *rulesView) save(message string, changes ...config.Change) tea.Cmd {
	var undo func() error
	return v.attempt(func() (_ string, err error) {
		undo, err = config.Edit(v.Paths, changes...)
		return message + " In the Rules view, u undoes it.", err
	}, func() tea.Cmd {
		v.undos = append(v.undos, undo)
		return v.enter()
	})
}

func (v *rulesView) undo() tea.Cmd {
	if len(v.undos) == 0 {
		return v.cannot("Nothing has been saved here to undo.")
	}
	undo := v.undos[len(v.undos)-1]
	v.undos = v.undos[:len(v.undos)-1]
	return v.attempt(func() (string, error) { return "Undone.", undo() }, v.enter)
}
