// Package units is the plug-in contract for custom instructions and accelerators.
//
// A unit is a struct whose fields are its YAML keys. It embeds [Common], is named by [Register], and describes
// its [Hardware] in Build. Each [Instruction] has two halves: Execute changes values and knows nothing of time,
// and Time states what that costs and knows nothing of values. docs/units.md is the guide.
package units

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"sync"
)

// A Unit is one section of a machine's `units`: a pointer to a struct that embeds [Common] inline.
type Unit interface {
	// Build describes the hardware of one run. Runs share a Unit, so Build must leave it unchanged
	// and keep whatever the instructions change in [NewState].
	Build(h *Hardware)

	// Settings and PhysicalInputs come with Common.
	Settings() *Common
	PhysicalInputs() *Physical
}

var (
	validName = regexp.MustCompile(`^[a-z][a-z0-9_]*$`)

	registry struct {
		sync.RWMutex
		makers map[string]func() Unit
	}
)

// Register lets machines list a unit as units.NAME. Call it from init, with a function that returns a zero
// value for the loader to fill. It panics if the name is taken or cannot be part of a dotted key.
func Register(name string, maker func() Unit) {
	if !validName.MatchString(name) {
		panic(fmt.Sprintf("units: the name %q must be lower-case letters, digits and underscores", name))
	}
	registry.Lock()
	defer registry.Unlock()
	if _, taken := registry.makers[name]; taken {
		panic(fmt.Sprintf("units: two units are registered as %q", name))
	}
	if registry.makers == nil {
		registry.makers = map[string]func() Unit{}
	}
	registry.makers[name] = maker
}

// Names returns the registered names, sorted.
func Names() []string {
	registry.RLock()
	defer registry.RUnlock()
	return slices.Sorted(maps.Keys(registry.makers))
}

// New returns a zero value of the named unit, or false if there is none.
//
// Deprecated: it is for the loader. Take a unit from a loaded machine's Units.
func New(name string) (Unit, bool) {
	registry.RLock()
	defer registry.RUnlock()
	maker, ok := registry.makers[name]
	if !ok {
		return nil, false
	}
	return maker(), true
}
