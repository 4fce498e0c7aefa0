package dram

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/dram/internal/device"
	"github.com/cyclesweep/cyclesweep/event"
)

const ns = event.Nanosecond

// rig drives a controller, and records its commands and the times at which it answers reads.
type rig struct {
	*controller
	t        testing.TB
	commands []device.Issued
	answers  []event.Picoseconds
	invited  bool
}

const roomToken = 1

func newRig(t testing.TB, config Config) *rig {
	require.NoError(t, config.Validate())
	r := &rig{controller: newController(config, new(event.Queue), 0), t: t}
	r.watch()
	return r
}

func (r *rig) watch() { r.channel.Watch = func(c device.Issued) { r.commands = append(r.commands, c) } }

func (r *rig) Handle(now event.Picoseconds, token uint64) {
	if token == roomToken {
		r.invited = true
	} else {
		r.answers = append(r.answers, now)
	}
}

// send offers the request from the given time until it is taken. Requests of one instant queue up together.
func (r *rig) send(at event.Picoseconds, request Request) (answer event.Picoseconds) {
	if at > r.events.Now() {
		r.events.RunUntil(at)
	}
	request.Reply = r
	for {
		answer, outcome := r.Send(r.events.Now(), &request)
		if outcome == Answered && !request.Write {
			r.answers = append(r.answers, answer)
		}
		if outcome != Refused {
			return answer
		}
		r.AwaitRoom(r, roomToken)
		for r.invited = false; !r.invited; r.events.RunUntil(r.events.Next()) {
			if r.events.Next() == event.Never {
				r.t.Fatal("a refused request was never invited back")
			}
		}
	}
}

func (r *rig) finish() {
	for r.events.Next() != event.Never {
		r.events.RunUntil(r.events.Next())
	}
}

// read and write make a request by the default mapping. A write goes to the first row.
func read(rank, bank, row, column uint64) Request {
	return Request{Address: row<<17 | rank<<16 | bank<<13 | column<<6, Size: 64}
}

func write(column uint64) Request {
	r := read(0, 0, 0, column)
	r.Write = true
	return r
}

// columns returns the RD and WR commands in order, as a string of r and w.
func (r *rig) columns() string {
	var kinds []byte
	for _, c := range r.commands {
		switch c.Command {
		case device.RD:
			kinds = append(kinds, 'r')
		case device.WR:
			kinds = append(kinds, 'w')
		}
	}
	return string(kinds)
}
