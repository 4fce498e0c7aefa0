package traffic

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
)

const reportFormat = 1

// Report is the stored form of a run on DDR3.
type Report struct {
	Format      int               `json:"format"`
	Seed        uint64            `json:"seed"`
	Duration    event.Picoseconds `json:"time_ps"`
	Bandwidth   float64           `json:"bandwidth_gb_per_s"`
	ReadLatency float64           `json:"read_latency_ns"`
	RowHitRate  float64           `json:"row_hit_rate"`
	Reads       uint64            `json:"reads"`
	Writes      uint64            `json:"writes"`
	Merged      uint64            `json:"merged_writes"`
	Forwarded   uint64            `json:"forwarded_reads"`
	Refused     uint64            `json:"refused"`
	Activates   uint64            `json:"activates"`
	Refreshes   uint64            `json:"refreshes"`
	Machine     json.RawMessage   `json:"machine"`
}

// Report adds what determined the result.
func (r Result) Report(seed uint64, machine json.RawMessage) Report {
	counts := r.Memory.DDR3
	return Report{
		Format: reportFormat, Seed: seed, Duration: r.Duration, Machine: machine,
		Bandwidth: r.Bandwidth(), ReadLatency: r.ReadLatency(), RowHitRate: counts.RowHitRate(),
		Reads: r.Reads, Writes: r.Writes, Refused: counts.RefusedReads + counts.RefusedWrites,
		Merged: counts.MergedWrites, Forwarded: counts.ForwardedReads,
		Activates: counts.Activates, Refreshes: counts.Refreshes,
	}
}

// JSON returns the report as a file.
func (r Report) JSON() ([]byte, error) {
	data, err := json.MarshalIndent(r, "", "  ")
	return append(data, '\n'), err
}

// Summary returns the report as a few lines for a terminal.
func (r Report) Summary(memory dram.Config) string {
	const gigabyte = 1e9
	var text strings.Builder
	peak := memory.PeakBandwidth() / gigabyte
	fmt.Fprintf(&text, "%s, %.6g us: %d reads and %d writes answered, %d refusals, %d refreshes\n",
		memory.Device, float64(r.Duration)/float64(event.Microsecond), r.Reads, r.Writes, r.Refused, r.Refreshes)
	fmt.Fprintf(&text, "bandwidth     %.3f GB/s (%.1f%% of %.1f)\n", r.Bandwidth, 100*r.Bandwidth/peak, peak)
	if r.Merged+r.Forwarded > 0 {
		fmt.Fprintf(&text, "not on the bus: %d writes merged with a queued write, and %d reads served by one\n", r.Merged, r.Forwarded)
	}
	if r.Reads > 0 {
		fmt.Fprintf(&text, "read latency  %.2f ns\n", r.ReadLatency)
	}
	fmt.Fprintf(&text, "row hits      %.2f%%\n", 100*r.RowHitRate)
	return text.String()
}
