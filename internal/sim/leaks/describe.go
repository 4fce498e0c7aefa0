package leaks

import (
	"encoding/hex"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/results"
)

func siteOf(program *elffile.File, pc uint64, callers []uint64) results.LeakSite {
	site := results.LeakSite{PC: pc, Function: "(no symbol)"}
	frames := program.Frames(pc)
	if len(frames) > 0 {
		site.Function, site.File, site.Line = frames[len(frames)-1].Function, frames[0].File, frames[0].Line
		frames = frames[1:]
	}
	for _, caller := range callers {
		frames = append(frames, program.Frames(caller)...)
	}
	for _, frame := range frames {
		site.Callers = append(site.Callers, strings.TrimSpace(frame.Function+" "+lineOf(frame)))
	}
	return site
}

func lineOf(frame elffile.Frame) string {
	if frame.File == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line)
}

// placeOf names an instruction by its line, or failing that by its address.
func placeOf(program *elffile.File, pc uint64) string {
	if frames := program.Frames(pc); len(frames) > 0 && frames[0].File != "" {
		return lineOf(frames[0])
	}
	return program.Symbols.Place(pc)
}

func witness(program *elffile.File, k kind, seen sighting) results.LeakWitness {
	w := results.LeakWitness{Trial: ownTrial.name, Effect: effect(program, k, seen.value)}
	if seen.secrets != nil {
		w.Trial, w.Secret = seen.secrets.trial.name, seen.secrets.spell()
	}
	return w
}

// spell gives the value of each secret that its run had met by then.
func (latest *planting) spell() string {
	const mostBytes = 4096
	if latest.spelt != "" {
		return latest.spelt
	}
	values := map[int][]byte{}
	for p := latest; p != nil; p = p.earlier {
		if values[p.id] == nil {
			values[p.id] = p.value
		}
	}
	var words []string
	room := mostBytes
	for _, id := range slices.Sorted(maps.Keys(values)) {
		words = append(words, hex.EncodeToString(values[id][:min(room, len(values[id]))]))
		if room -= len(values[id]); room < 0 {
			words[len(words)-1] += "..."
			break
		}
	}
	latest.spelt = strings.Join(words, " ")
	return latest.spelt
}

func effect(program *elffile.File, k kind, value uint64) string {
	switch high, low := value>>32, uint32(value); {
	case k == branch && value%2 == 1:
		return "jumps to " + program.Symbols.Place(value-1)
	case k == branch:
		return "goes to " + program.Symbols.Place(value)
	case k == latency:
		return fmt.Sprintf("takes %d cycles", value)
	case k == unitTraffic:
		return fmt.Sprintf("touches %d bytes in %d pieces", low, high)
	case k == unitSize:
		return fmt.Sprintf("touches %d bytes", value)
	case k == unitCost && uint64(low) > high:
		return fmt.Sprintf("takes %d cycles, and keeps the unit's parts for %d", high, low)
	case k == unitCost:
		return fmt.Sprintf("takes %d cycles", high)
	}
	return fmt.Sprintf("touches %#x", value)
}
