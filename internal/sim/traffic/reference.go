package traffic

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/cyclesweep/cyclesweep/dram"
	"github.com/cyclesweep/cyclesweep/event"
)

// referenceDuration is how long gem5 ran each row of the reference table.
const referenceDuration = 2 * event.Millisecond

var referenceColumns = []string{"pattern", "reads", "period", "bandwidth_gb_per_s", "read_latency_ns", "row_hit_rate", "saturated"}

// Figures are the three measures of a run.
type Figures struct {
	Bandwidth   float64 // GB/s
	ReadLatency float64 // ns, or 0 without reads
	RowHitRate  float64
}

// Comparison is one row of the reference table beside our run of it.
type Comparison struct {
	Load            Load
	Saturated       bool
	Reference, Ours Figures
}

// BandwidthError returns the relative error of the bandwidth.
func (c Comparison) BandwidthError() float64 {
	return math.Abs(c.Ours.Bandwidth/c.Reference.Bandwidth - 1)
}

// LatencyError returns the relative error of the read latency, or false if the row has no reads.
func (c Comparison) LatencyError() (float64, bool) {
	if c.Reference.ReadLatency == 0 {
		return 0, false
	}
	return math.Abs(c.Ours.ReadLatency/c.Reference.ReadLatency - 1), true
}

// Compare runs every row of a table of gem5's measurements, such as test/testdata/reference/ddr3.csv, on a DDR3 memory.
func Compare(table io.Reader, memory dram.Config, seed uint64) ([]Comparison, error) {
	rows, err := csv.NewReader(table).ReadAll()
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 || !slices.Equal(rows[0], referenceColumns) {
		return nil, fmt.Errorf("line 1: the columns must be %v", referenceColumns)
	}
	comparisons := make([]Comparison, len(rows)-1)
	for i, row := range rows[1:] {
		c := &comparisons[i]
		if *c, err = parseReference(row); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+2, err)
		}
		result, err := NewBench(memory, seed).Run(c.Load.Generate(seed), referenceDuration)
		if err != nil {
			return nil, err
		}
		c.Ours = Figures{result.Bandwidth(), result.ReadLatency(), result.Memory.DDR3.RowHitRate()}
	}
	return comparisons, nil
}

func parseReference(row []string) (Comparison, error) {
	var problems error
	number := func(text string) float64 {
		if text == "" {
			return 0
		}
		value, err := strconv.ParseFloat(text, 64)
		problems = errors.Join(problems, err)
		return value
	}
	period, err := time.ParseDuration(row[2])
	if err != nil || period <= 0 {
		return Comparison{}, fmt.Errorf("the period %q is not a time such as 10ns", row[2])
	}
	c := Comparison{
		Load: Load{
			Pattern: Pattern(row[0]), ReadPercent: int(number(row[1])),
			Period: event.Picoseconds(period.Nanoseconds()) * event.Nanosecond, Range: DefaultRange,
		},
		Reference: Figures{number(row[3]), number(row[4]), number(row[5])},
		Saturated: row[6] == "yes",
	}
	return c, problems
}
