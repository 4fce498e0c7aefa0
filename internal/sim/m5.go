package sim

import (
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// m5 carries out one of gem5's operations.
func (s *system) m5(call riscv.M5Call) {
	switch call.Function {
	case riscv.M5WorkBegin:
		s.markers.begin(marker{isWork: true, id: call.A0})
	case riscv.M5WorkEnd:
		s.markers.end(marker{isWork: true, id: call.A0})
	case riscv.M5ResetStats, riscv.M5DumpStats, riscv.M5DumpResetStats:
		s.dumpOrReset(call)
	case riscv.M5Exit:
		s.process.Exit(0)
	case riscv.M5Fail:
		s.process.Exit(max(1, call.A1&0xff))
	case riscv.M5Time:
		s.hart.SetResult(s.nanoseconds())
	case riscv.M5Sum:
	default:
		s.warn("gem5's operation %#x has no meaning here, and was ignored", uint8(call.Function))
	}
}

// dumpOrReset moves the windows of the record and of stats.txt, unless the job names its own regions.
func (s *system) dumpOrReset(call riscv.M5Call) {
	if len(s.job.Regions) > 0 {
		return
	}
	if call.A0 != 0 || call.A1 != 0 {
		s.warn("the delay and period of gem5's reset and dump operations are ignored")
	}
	stats := s.outputs.stats
	if call.Function != riscv.M5ResetStats {
		if s.markers.dump(); stats != nil {
			stats.dump()
		}
	}
	if call.Function != riscv.M5DumpStats {
		if s.markers.reset(call.Function == riscv.M5DumpResetStats); stats != nil {
			stats.reset()
		}
	}
}
