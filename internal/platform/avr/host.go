package avr

import (
	"bufio"
	"io"

	"github.com/cyclesweep/cyclesweep/cpu/atmega"
	"github.com/cyclesweep/cyclesweep/internal/platform"
)

// The host port, as workloads/guest/include/cyclesweep_avr.h has it. The part has no registers there, so the
// same program runs on another simulator as if it had no arguments and a seed of zeros.
const (
	portRegion        = atmega.HostPort + iota // write 1 to begin the region of interest, and 0 to end it
	portWorkBegin                              // write a work id
	portWorkEnd                                // the same
	portError                                  // write a byte to standard error
	portRandom                                 // read the next byte drawn from the seed
	portArgumentCount                          // read
	portArgument                               // write an index from 0, then read that argument's bytes, then zeros
)

const maxArguments = 255

// marker is a write to one of the first three ports.
type marker struct {
	port  uint16
	value byte
}

// host answers a program's questions about the run.
type host struct {
	args      []string
	argument  string // what is left of the selected one
	askedArgs bool
	random    io.Reader
	stderr    *bufio.Writer
	marker    marker // the latest, until it is passed on
}

func (h *host) Read(address uint16) byte {
	var value [1]byte
	switch address {
	case portRandom:
		_, _ = h.random.Read(value[:]) // the stream never ends
	case portArgumentCount:
		h.askedArgs, value[0] = true, byte(len(h.args))
	case portArgument:
		h.argument = h.argument[copy(value[:], h.argument):]
	}
	return value[0]
}

func (h *host) Write(address uint16, value byte) {
	switch address {
	case portRegion, portWorkBegin, portWorkEnd:
		h.marker = marker{address, value}
	case portError:
		_ = h.stderr.WriteByte(value) // the writer keeps the error for Flush
	case portArgument:
		if h.askedArgs, h.argument = true, ""; int(value) < len(h.args) {
			h.argument = h.args[value]
		}
	}
}

// passMarker tells the observer of the marker that the last batch ended with, if any.
func (h *host) passMarker(observer platform.Observer) {
	m := h.marker
	h.marker = marker{}
	switch work := (platform.Marker{IsWork: true, ID: uint64(m.value)}); {
	case m.port == portWorkBegin:
		observer.Begin(work)
	case m.port == portWorkEnd:
		observer.End(work)
	case m.port == portRegion && m.value != 0:
		observer.Begin(platform.Marker{})
	case m.port == portRegion:
		observer.End(platform.Marker{})
	}
}

// console is UART0's far end. What has been sent is shown before the program waits for an answer.
type console struct {
	in  *bufio.Reader
	out *bufio.Writer
	err error
}

func (c *console) ReadByte() (byte, error) {
	c.flush()
	return c.in.ReadByte()
}

func (c *console) transmit(value byte) {
	if c.err = c.out.WriteByte(value); value == '\n' {
		c.flush()
	}
}

func (c *console) flush() { c.err = c.out.Flush() }
