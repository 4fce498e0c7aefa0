package gem5stats

import (
	"maps"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// A tick is a picosecond.
const ticksPerSecond = 1e12

func (b *block) global(end event.Picoseconds) {
	b.ratio("simSeconds", float64(b.Time), ticksPerSecond, "Simulated time in this window", "Second")
	b.whole("simTicks", uint64(b.Time), "Ticks in this window", "Tick")
	b.whole("finalTick", uint64(end), "Ticks from the start of the run to this dump", "Tick")
	b.whole("simFreq", ticksPerSecond, "Ticks in a second", "(Tick/Second)")
	b.count("simInsts", b.Instructions, "Instructions committed")
	b.count("simOps", b.Instructions, "Operations committed, one for each instruction")
}

// classes maps gem5's operation classes to those of the instruction mix, in gem5's order.
var classes = []struct {
	name    string
	members []isa.Class
}{
	{"No_OpClass", []isa.Class{isa.CSR, isa.System, isa.Fence}},
	{"IntAlu", []isa.Class{isa.IntALU, isa.BitManip, isa.Crypto, isa.Jump, isa.Branch, isa.JumpIndirect}},
	{"IntMult", []isa.Class{isa.IntMul}},
	{"IntDiv", []isa.Class{isa.IntDiv}},
	{"FloatAdd", []isa.Class{isa.FloatAdd}},
	{"FloatMult", []isa.Class{isa.FloatMul}},
	{"FloatDiv", []isa.Class{isa.FloatDiv}},
	{"FloatMisc", []isa.Class{isa.FloatMisc}},
	{"FloatSqrt", []isa.Class{isa.FloatSqrt}},
	{"MemRead", []isa.Class{isa.Load, isa.Atomic}},
	{"MemWrite", []isa.Class{isa.Store}},
	{"Custom", []isa.Class{isa.Unit}},
}

func (b *block) committed(classes ...isa.Class) (n uint64) {
	for _, class := range classes {
		n += b.Mix[class.String()]
	}
	return n
}

func (b *block) core() {
	b.part("other")
	b.whole("cpu_clk_domain.clock", uint64(b.machine.period), "The core's clock period", "Tick")
	b.part("core")
	cycles, instructions := float64(b.Cycles), float64(b.Instructions)
	b.whole("numCycles", uint64(b.Cycles), "Core cycles", "Cycle")
	b.ratio("cpi", cycles, instructions, "Cycles for each instruction", "(Cycle/Count)")
	b.ratio("ipc", instructions, cycles, "Instructions in each cycle", "(Count/Cycle)")
	for _, cause := range slices.Sorted(maps.Keys(b.CPIStack)) {
		b.whole("cpiStack::"+cause, uint64(b.CPIStack[cause]), "Cycles charged to this cause", "Cycle")
	}
	b.whole("cpiStack::total", uint64(b.Cycles), "Cycles charged to any cause", "Cycle")

	b.count("branchPred.lookups", b.Counters["predictor.lookups"], "Branches and jumps predicted")
	b.count("branchPred.lookups_0::total", b.Counters["predictor.lookups"], "The same, under the name that gem5 24 gives it")
	b.count("branchPred.condPredicted", b.Counters["predictor.conditional"], "Conditional branches predicted")
	b.count("branchPred.condIncorrect", b.Counters["predictor.mispredicted"], "Predictions corrected, those of jumps included")
	b.count("branchPred.BTBLookups", b.Counters["predictor.lookups"], "Look-ups in the target buffer")
	b.count("branchPred.BTBHits", b.Counters["predictor.target_hits"], "Look-ups that found a target")

	b.prefix += "commitStats0."
	b.count("numInsts", b.Instructions, "Instructions committed")
	b.count("numOps", b.Instructions, "Operations committed, one for each instruction")
	b.count("numLoadInsts", b.committed(isa.Load), "Loads committed")
	b.count("numStoreInsts", b.committed(isa.Store, isa.Atomic), "Stores and atomics committed")
	var sum uint64
	for _, class := range classes {
		n := b.committed(class.members...)
		sum += n
		b.share("committedInstType::"+class.name, n, sum, b.Instructions, "Instructions of this class")
	}
	b.count("committedInstType::total", b.Instructions, "Instructions of any class")
}

func (b *block) cache(name string) {
	hits, present := b.Counters[name+".hits"]
	if !present {
		return
	}
	b.part(name)
	misses, missTime := b.Counters[name+".misses"], b.Counters[name+".miss_time_ps"]
	for _, kind := range []string{"demand", "overall"} {
		b.count(kind+"Hits::total", hits, "Accesses that found their line")
		b.count(kind+"Misses::total", misses, "Accesses that did not")
		b.count(kind+"Accesses::total", hits+misses, "Accesses")
		b.whole(kind+"MissLatency::total", missTime, "Time from a miss to its answer, summed", "Tick")
		b.ratio(kind+"MissRate::total", float64(misses), float64(hits+misses), "Misses over accesses", "Ratio")
		b.ratio(kind+"AvgMissLatency::total", float64(missTime), float64(misses), "Mean time from a miss to its answer", "(Tick/Count)")
		b.count(kind+"MshrHits::total", b.Counters[name+".mshr_hits"], "Misses to a line that was already on its way")
	}
	if writebacks, written := b.Counters[name+".writebacks"]; written {
		b.count("writebacks::total", writebacks, "Writes sent to the next level")
	}
	b.count("replacements", b.Counters[name+".replacements"], "Lines evicted to make room")
	issued, useful := b.Counters[name+".prefetches"], b.Counters[name+".useful_prefetches"]
	if inherited := b.Counters[name+".inherited_prefetches"]; issued+inherited > 0 {
		b.count("prefetcher.pfIssued", issued, "Lines that the prefetcher asked for")
		b.count("prefetcher.pfUseful", useful, "Those of them that an access then wanted")
		b.count("prefetcher.pfInherited", inherited, "Wanted lines that were prefetched before this window")
		b.ratio("prefetcher.accuracy", float64(useful), float64(issued), "Useful prefetches over prefetches", "Ratio")
	}
}

func (b *block) memory() {
	b.part("memory")
	b.count("readReqs", b.Counters["memory.reads"], "Read requests accepted")
	b.count("writeReqs", b.Counters["memory.writes"], "Write requests accepted")
	b.whole("bytesReadSys", b.Counters["memory.bytes_read"], "Bytes that reads asked for", "Byte")
	b.whole("bytesWrittenSys", b.Counters["memory.bytes_written"], "Bytes that writes carried", "Byte")
	if _, isDRAM := b.Counters["memory.ddr3.read_bursts"]; !isDRAM {
		return
	}
	counter := func(name string) uint64 { return b.Counters["memory.ddr3."+name] }
	value := func(name string) float64 { return float64(counter(name)) }
	time, reads, writes := float64(b.Time), value("device_reads"), value("device_writes")
	b.count("readBursts", counter("read_bursts"), "Read bursts, those served by the write queue included")
	b.count("writeBursts", counter("write_bursts"), "Write bursts, merged ones included")
	b.count("servicedByWrQ", counter("forwarded_reads"), "Read bursts served by the write queue")
	b.count("mergedWrBursts", counter("merged_writes"), "Write bursts merged with one already queued")
	b.ratio("avgRdQLen", value("access_time_ps"), time, "Mean length of the read queue", "(Count/Tick)")
	b.ratio("avgWrQLen", value("write_queue_area_ps"), time, "Mean length of the write queue", "(Count/Tick)")

	const burstBytes, megabyte = 64, 1e6
	b.prefix += "dram."
	b.count("readBursts", counter("device_reads"), "Read commands")
	b.count("writeBursts", counter("device_writes"), "Write commands")
	b.count("readRowHits", counter("read_row_hits"), "Reads that found their row open")
	b.count("writeRowHits", counter("write_row_hits"), "Writes that found their row open")
	b.ratio("readRowHitRate", 100*value("read_row_hits"), reads, "Percentage of reads that found their row open", "Ratio")
	b.ratio("writeRowHitRate", 100*value("write_row_hits"), writes, "Percentage of writes that found their row open", "Ratio")
	b.ratio("pageHitRate", 100*(value("read_row_hits")+value("write_row_hits")), reads+writes, "Percentage of either that did", "Ratio")
	b.ratio("avgQLat", value("queue_time_ps"), reads, "Mean time from queueing a read to its command", "(Tick/Count)")
	b.ratio("avgMemAccLat", value("access_time_ps"), reads, "Mean time from queueing a read to the end of its data", "(Tick/Count)")
	b.ratio("avgRdBW", reads*burstBytes*(ticksPerSecond/megabyte), time, "Read bandwidth, in millions of bytes a second", "(Byte/Second)")
	b.ratio("avgWrBW", writes*burstBytes*(ticksPerSecond/megabyte), time, "Write bandwidth, likewise", "(Byte/Second)")
	b.ratio("peakBW", b.machine.peakBandwidth, megabyte, "Peak bandwidth, likewise", "(Byte/Second)")
	b.ratio("busUtil", 100*value("bus_time_ps"), time, "Percentage of the time that the data bus was busy", "Ratio")
}

// others writes the counters for which gem5 has no name, under their own.
func (b *block) others() {
	b.part("other")
	for _, name := range slices.Sorted(maps.Keys(b.Counters)) {
		if group, _, _ := strings.Cut(name, "."); group == "units" || group == "offload" || group == "os" {
			b.count(strings.Join(strings.Fields(name), "_"), b.Counters[name], "The counter of this name in the run's record")
		}
	}
}
