package traffic

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
)

// MaxTime bounds a duration or a trace, far below where sums of picoseconds overflow.
const MaxTime = 3600 * event.Second

// TraceReader replays a DRAMsim3 trace: lines of an address in hex, READ or WRITE, and a cycle of the DRAM's clock.
type TraceReader struct {
	name     string
	lines    *bufio.Scanner
	clock    event.Clock
	capacity isa.Bytes
	line     int
	started  bool
}

// NewTraceReader returns a source that reads the trace as it goes. The name is for messages.
func NewTraceReader(name string, trace io.Reader, clock event.Clock, capacity isa.Bytes) *TraceReader {
	lines := bufio.NewScanner(transform.NewReader(trace, unicode.BOMOverride(transform.Nop)))
	lines.Split(scanLines)
	return &TraceReader{name: name, lines: lines, clock: clock, capacity: capacity}
}

// scanLines is bufio.ScanLines for which a carriage return alone ends a line too.
func scanLines(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 && end+1 < len(data) && data[end] == '\r' && data[end+1] != '\n' {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// Next follows DRAMsim3: requests enter in the file's order, at their cycle or later, and at most one a clock.
func (t *TraceReader) Next(created, accepted event.Picoseconds) (Access, error) {
	for t.line++; t.lines.Scan(); t.line++ {
		fields := strings.Fields(strings.TrimPrefix(t.lines.Text(), "\uFEFF"))
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		access, err := t.parse(fields)
		if err != nil {
			return Access{}, fmt.Errorf("%s:%d: %w", t.name, t.line, err)
		}
		if t.started {
			access.At = max(access.At, max(created, accepted)+t.clock.Period)
		}
		t.started = true
		return access, nil
	}
	switch err := t.lines.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return Access{}, fmt.Errorf("%s:%d: the line is too long: is this a DRAMsim3 trace?", t.name, t.line)
	case err != nil:
		return Access{}, fmt.Errorf("%s: %w", t.name, err)
	case !t.started:
		return Access{}, fmt.Errorf("%s: the trace has no requests", t.name)
	}
	return Access{}, io.EOF
}

func (t *TraceReader) parse(fields []string) (Access, error) {
	if len(fields) != 3 {
		return Access{}, fmt.Errorf(`a request has three fields, as in "0x1f40 READ 120", and this line has %d`, len(fields))
	}
	address, err := strconv.ParseUint(strings.TrimPrefix(strings.ToLower(fields[0]), "0x"), 16, 64)
	if err != nil {
		return Access{}, fmt.Errorf("the address %.40q is not a 64-bit number in hex", fields[0])
	}
	if address >= uint64(t.capacity) {
		return Access{}, fmt.Errorf("the address %#x is beyond the memory, which ends at %#x: raise memory.size", address, t.capacity)
	}
	access := Access{Address: address &^ (RequestBytes - 1)}
	switch fields[1] {
	case "WRITE", "write", "P_MEM_WR", "BOFF":
		access.Write = true
	case "READ", "read", "IFETCH", "P_MEM_RD", "P_FETCH":
	default: // DRAMsim3 reads on any other word, even W. Guessing either way would hide a mistake.
		return Access{}, fmt.Errorf("%.40q is no operation: write READ or WRITE", fields[1])
	}
	last := uint64(MaxTime / t.clock.Period)
	cycle, err := strconv.ParseUint(fields[2], 10, 64)
	if err != nil || cycle > last {
		return Access{}, fmt.Errorf("the cycle %.40q is not a whole number from 0 to %d", fields[2], last)
	}
	access.At = t.clock.Time(event.Cycles(cycle))
	return access, nil
}

// WriteTrace writes one line of a DRAMsim3 trace, at the first clock edge from the time of the access.
func WriteTrace(w io.Writer, access Access, clock event.Clock) error {
	operation := "READ"
	if access.Write {
		operation = "WRITE"
	}
	_, err := fmt.Fprintf(w, "0x%08X %s %d\n", access.Address, operation, clock.Cycle(access.At))
	return err
}
