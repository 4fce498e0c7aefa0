package model

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/suggest"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units"
)

// maxFile is the size of the largest source or cell library.
const maxFile = 512 * isa.MiB

type namedEntry struct {
	name string
	entry
	*instruction
}

// Load compiles or synthesises the model, and fills in the keys that follow from it. An error begins with a key.
//
// Machines that share a memo read each design once, so every point of a sweep runs the very model that its key was
// made from, whatever is edited meanwhile.
func (u *config) Load(memo *sync.Map, core event.Clock) (err error) {
	if !u.Enabled {
		return nil
	}
	u.inert = map[string]string{}
	read := u.readVerilog
	if language := u.Model[0].language(); language != inVerilog {
		read = u.readC
		drop(u, &u.Top, "top", "the model is Verilog")
		drop(u, &u.Synthesis, "synthesis", "the model is Verilog")
		if language == prebuilt && len(u.Parameters) > 0 {
			return errors.New("parameters: a prebuilt model has had its macros; give its C as the model, or remove them")
		}
	}
	u.design, err = once(memo, u.identity(), func() (*design, error) {
		if err := u.checkFiles(); err != nil {
			return nil, err
		}
		return read(memo)
	})
	if err != nil {
		return err
	}
	u.Tool, u.Digest = &u.design.tool, &u.design.digest
	for _, name := range u.design.unread {
		u.inert["parameters."+name] = "the model's source names " + name
	}
	u.takeSynthesis()
	if u.Placement != units.InCore {
		core = u.Coprocessor.Clock.Clock()
	}
	return u.findInstructions(core)
}

// Inert returns the keys that the loaded model gives no effect, each with the condition under which it would have one.
func (u *config) Inert() map[string]string { return u.inert }

// drop takes away a key that has no effect.
func drop[T any](u *config, value **T, key, condition string) {
	if *value != nil {
		*value, u.inert[key] = nil, condition
	}
}

// once returns what the first to ask under that key got.
func once[T any](memo *sync.Map, key string, get func() (T, error)) (T, error) {
	first, _ := memo.LoadOrStore(key, sync.OnceValues(get))
	return first.(func() (T, error))()
}

// identity is all that decides the design, but for what its files hold.
func (u *config) identity() string {
	liberty, fpga := u.Synthesis.target()
	return fmt.Sprintf("%q", []any{u.paths(), stated(u.Top), u.Parameters, u.instructionNames(), liberty, fpga})
}

func (s *synthesis) target() (liberty, fpga string) {
	return stated(stated(s).Liberty).host, stated(stated(s).FPGA)
}

// stated returns an optional key's value, or zero.
func stated[T any](key *T) (value T) {
	if key != nil {
		value = *key
	}
	return value
}

func (u *config) paths() (paths []string) {
	for _, source := range u.Model {
		paths = append(paths, source.host)
	}
	return paths
}

func (u *config) instructionNames() []string { return slices.Sorted(maps.Keys(u.Instructions)) }

func (u *config) checkFiles() error {
	for _, source := range u.Model {
		if err := source.check(); err != nil {
			return fmt.Errorf("model: %w", err)
		}
	}
	if liberty := stated(u.Synthesis).Liberty; liberty != nil {
		if err := liberty.check(); err != nil {
			return fmt.Errorf("synthesis.liberty: %w (Debian's qflow-tech-osu018 has a cell library)", err)
		}
	}
	return nil
}

func (f file) check() error {
	info, err := os.Stat(f.host)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		hint := "a path starts at the folder of the file that names it"
		if near := suggest.Nearest(filepath.Base(f.host), siblings(f.host)); len(near) > 0 {
			hint = "did you mean " + near[0] + "?"
		}
		return fmt.Errorf("there is no file %s; %s", f.host, hint)
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a plain file", f.host)
	case isa.Bytes(info.Size()) > maxFile:
		return fmt.Errorf("%s is over the limit of %d MiB", f.host, maxFile/isa.MiB)
	}
	return nil
}

func siblings(path string) (names []string) {
	entries, _ := os.ReadDir(filepath.Dir(path)) // they are only for a hint
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// takeSynthesis lays what synthesis found over the physical figures that were given. It finds no power, and no delay on an FPGA.
func (u *config) takeSynthesis() {
	if u.design.physical == nil {
		return
	}
	found, given := *u.design.physical, stated(u.Physical)
	if found.Power = given.Power; found.Delay == nil {
		found.Delay = given.Delay
	}
	u.Physical = &found
}

func (u *config) findInstructions(clock event.Clock) error {
	instructions := u.Instructions
	if len(instructions) == 0 {
		if !u.design.measured {
			return errors.New(`instructions: missing; list them, as in {mix: {encoding: "0000000 ttttt sssss 000 ddddd", latency: 1}}`)
		}
		instructions = map[string]*instruction{"cfu": {Encoding: anyRType}}
	}
	for _, name := range slices.Sorted(maps.Keys(instructions)) {
		in, key := instructions[name], "instructions."+name
		at, err := u.design.find(name, readEncoding(in.Encoding))
		if err != nil {
			return fmt.Errorf("%s: %w", key, err)
		}
		if at.memory && u.Transfer == nil {
			return fmt.Errorf("transfer: missing, and %s calls model_load or model_store; give their cost, as in {latency: 1, bytes_per_cycle: 8}", name)
		}
		if !at.works {
			drop(u, &in.PerWork, key+".per_work", name+" is C that calls model_work")
		}
		if err := u.settleLatency(in, key, clock); err != nil {
			return err
		}
		u.entries = append(u.entries, namedEntry{name, at, in})
	}
	return nil
}

func (u *config) settleLatency(in *instruction, key string, clock event.Clock) error {
	if u.design.measured {
		const condition = "the model is C or combinational, since a clocked module's time is measured at each call"
		drop(u, &in.Latency, key+".latency", condition)
		drop(u, &in.Interval, key+".interval", condition)
		return nil
	}
	delay := stated(u.Physical).Delay
	switch {
	case in.Latency == nil:
		return fmt.Errorf("%s.latency: missing; give it a whole number of cycles, or fit", key)
	case *in.Latency == fit && delay == nil:
		return fmt.Errorf("%s.latency: fit needs a delay; give a Verilog model `synthesis: {liberty: FILE}`, or state physical.delay", key)
	case *in.Latency == fit:
		in.Latency = new(max(1, clock.Cycle(*delay)))
	}
	if u.design.stateSize > 0 && in.Interval != nil && *in.Interval < *in.Latency {
		u.inert[key+".interval"] = "it is above the latency or the model has no static variables, since instructions that share state do not overlap"
	}
	return nil
}
