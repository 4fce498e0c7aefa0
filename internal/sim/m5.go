package sim

import (
	"fmt"

	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// m5 carries out one of gem5's operations.
func (p *processor) m5(call riscv.M5Call) {
	switch call.Function {
	case riscv.M5WorkBegin:
		p.bench.regions.Begin(platform.Marker{IsWork: true, ID: call.A0})
	case riscv.M5WorkEnd:
		p.bench.regions.End(platform.Marker{IsWork: true, ID: call.A0})
	case riscv.M5ResetStats, riscv.M5DumpStats, riscv.M5DumpResetStats:
		p.dumpOrReset(call)
	case riscv.M5Exit:
		p.ending = platform.Exited(0)
	case riscv.M5Fail:
		p.ending = platform.Exited(int(max(1, call.A1&0xff)))
	case riscv.M5Time:
		p.hart.SetResult(p.nanoseconds())
	case riscv.M5Sum:
	default:
		p.bench.warn(fmt.Sprintf("gem5's operation %#x has no meaning here, and was ignored", uint8(call.Function)))
	}
}

// dumpOrReset moves the windows of the record and of stats.txt, unless the job names its own regions.
func (p *processor) dumpOrReset(call riscv.M5Call) {
	if len(p.bench.job.Regions) > 0 {
		return
	}
	if call.A0 != 0 || call.A1 != 0 {
		p.bench.warn("the delay and period of gem5's reset and dump operations are ignored")
	}
	stats := p.outputs.stats
	if call.Function != riscv.M5ResetStats {
		if p.bench.regions.dump(); stats != nil {
			stats.dump(p.Now())
		}
	}
	if call.Function != riscv.M5DumpStats {
		if p.bench.regions.reset(call.Function == riscv.M5DumpResetStats); stats != nil {
			stats.reset()
		}
	}
}
