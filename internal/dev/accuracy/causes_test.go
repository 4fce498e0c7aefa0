package accuracy

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// shows lists what each microbenchmark was written to show. A jump costs a refetch if it is predicted and a
// misprediction if it is not, and a load from a store's address waits for both.
var shows = map[string][]string{
	"alu_independent": {"fetch"}, "alu_same_register": {"dependency"}, "alu_chain": {"dependency"},
	"mul_chain": {"multiply"}, "mul_mixed": {"multiply"}, "divide": {"divide"},
	"load_independent": {"load"}, "load_use": {"load"}, "load_chain": {"load"},
	"store_same_word": {"store"}, "store_stream": {"store"}, "store_bytes": {"store"}, "store_then_load": {"store", "load"},
	"load_stream": {"dcache_miss"}, "load_stride": {"dcache_miss"}, "chase_128k": {"dcache_miss"}, "chase_1m": {"dcache_miss"},
	"large_code": {"icache_miss"}, "jump_chain": {"fetch"}, "tight_loop": {"fetch"}, "branch_not_taken": {"fetch"},
	"branch_random": {"branch_mispredict"}, "branch_alternating": {"branch_mispredict", "fetch"},
	"call_shallow": {"branch_mispredict", "fetch"}, "call_deep": {"branch_mispredict", "fetch"},
	"call_indirect": {"branch_mispredict", "fetch"},
}

func TestEachMicrobenchmarkStallsOnWhatItShows(t *testing.T) {
	for _, preset := range []string{"minor", "cva6"} {
		machine, err := configs.LoadMachine(preset)
		require.NoError(t, err)
		stalling := 0
		for program, causes := range shows {
			elf, err := os.ReadFile(testenv.Program(t, program))
			require.NoError(t, err)
			run, err := cyclesweep.Run(t.Context(), cyclesweep.Job{
				Machine: *machine, Program: program, ELF: elf, Regions: []cyclesweep.Region{{Name: "kernel", At: program}},
			})
			require.NoError(t, err)
			kernel := run.Regions[0]
			if 5*(kernel.Cycles-kernel.CPIStack["base"]) <= kernel.Cycles {
				continue
			}
			stalling++
			largest, most := "", event.Cycles(0)
			for cause, cycles := range kernel.CPIStack {
				if cause != "base" && cycles > most {
					largest, most = cause, cycles
				}
			}
			assert.Contains(t, causes, largest, "%s on %s: %v", program, preset, kernel.CPIStack)
		}
		assert.Greater(t, stalling, len(shows)/2, preset)
	}
}
