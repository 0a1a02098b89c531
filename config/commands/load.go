package commands

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"go.yaml.in/yaml/v4"
)

// orderFile lists the other files, in the order in which their entries are tried.
const orderFile = "order.yaml"

// A file is the content of one data file. Each has only some of the keys.
type file struct {
	Sets      map[string]string
	Shapes    map[string]Shape
	Programs  []Entry
	Outside   []ReachEntry
	Harms     map[string][]string // words, by hazard
	Unroutine []string
	Paths     *Paths
	Variables *Variables
}

func decode(folder fs.FS, name string, into any) error {
	content, err := fs.ReadFile(folder, name)
	if err == nil {
		err = yaml.Load(content, into, yaml.WithKnownFields())
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

// load fails on anything that it does not know, or that is given twice.
func load(folder fs.FS) (*Catalog, error) {
	var order []string
	if err := decode(folder, orderFile, &order); err != nil {
		return nil, err
	}
	present, err := fs.Glob(folder, "*.yaml")
	if err != nil {
		return nil, err
	}
	if !slices.Equal(present, slices.Sorted(slices.Values(append(order, orderFile)))) {
		return nil, errors.New(orderFile + " must list every other file once")
	}
	catalog := &Catalog{Programs: map[string]*Program{}, Shapes: map[string]Shape{}, Harms: map[string]string{}}
	sets := map[string]string{}
	for _, name := range order {
		var f file
		if err := decode(folder, name, &f); err != nil {
			return nil, err
		}
		if err := errors.Join(addNew(sets, f.Sets), catalog.take(f)); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return catalog, catalog.index(sets)
}

func addNew[V any](known, more map[string]V) error {
	for name, value := range more {
		if _, repeated := known[name]; repeated {
			return fmt.Errorf("%q is defined twice", name)
		}
		known[name] = value
	}
	return nil
}

func (c *Catalog) take(f file) error {
	if f.Paths != nil && c.Paths.Credentials != nil || f.Variables != nil && c.Variables.Inert != nil {
		return errors.New("paths and variables each stand in one file")
	}
	if f.Paths != nil {
		c.Paths = *f.Paths
		c.Paths.Protected = slices.Concat(c.Paths.Protected, c.Paths.Tools)
	}
	if f.Variables != nil {
		c.Variables = *f.Variables
	}
	for name, shape := range f.Shapes {
		if shape.Is == nil {
			return fmt.Errorf("the shape %q needs is", name)
		}
	}
	for hazard, words := range f.Harms {
		if !slices.Contains(hazards, hazard) {
			return fmt.Errorf("%q is not a hazard", hazard)
		}
		for _, word := range words {
			c.Harms[word] = hazard
		}
	}
	c.Entries, c.Reaches = append(c.Entries, f.Programs...), append(c.Reaches, f.Outside...)
	c.Unroutine = append(c.Unroutine, f.Unroutine...)
	return addNew(c.Shapes, f.Shapes)
}

// index files each entry under the programs and subcommands that it names.
func (c *Catalog) index(sets map[string]string) error {
	for i, entry := range c.Entries {
		form, err := c.compile(entry, sets)
		if err != nil {
			return fmt.Errorf("%s: %w", entry.Run, err)
		}
		form.Entry = i
		each(c.Programs, entry.Run, func(program *Program) {
			if form.Is == Options {
				program.Options = form
			} else {
				program.Forms = append(program.Forms, form)
			}
		})
	}
	for i, entry := range c.Reaches {
		switch {
		case len(entry.Writes) > 0 && entry.Wants != "":
			return fmt.Errorf("%s has both wants and writes; give each an entry", entry.Run)
		case len(entry.Writes) == 0 && entry.Wants.Phrase() == "":
			return fmt.Errorf("%s: %q is not a need", entry.Run, entry.Wants)
		}
		each(c.Programs, entry.Run, func(program *Program) { program.Reaches = append(program.Reaches, &c.Reaches[i].Reach) })
	}
	return nil
}
