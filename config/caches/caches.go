// Package caches lists, as data, the places in the home folder that tools need inside the sandbox.
package caches

import (
	_ "embed"
	"sync"

	"go.yaml.in/yaml/v4"
)

//go:embed caches.yaml
var listsFile []byte

// Lists is the content of caches.yaml, which explains each. The paths are relative to the home folder.
type Lists struct {
	Caches, Toolchains []string
}

// Builtin returns the lists, which it reads on first use.
var Builtin = sync.OnceValue(func() (lists Lists) {
	if err := yaml.Load(listsFile, &lists, yaml.WithKnownFields()); err != nil {
		panic(err)
	}
	return lists
})
