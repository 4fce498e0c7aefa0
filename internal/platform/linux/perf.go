package linux

import (
	"encoding/binary"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

// perfAttributes is the start of a perf_event_attr.
type perfAttributes struct {
	Type, Size                                          uint32
	Config, SamplePeriod, SampleType, ReadFormat, Flags uint64
}

// The bits of ReadFormat, and of Flags.
const (
	withTimeEnabled, withTimeRunning, withID, wholeGroup = 1, 2, 4, 8
	startsDisabled, inherited                            = 1, 2
)

// perfCounter is a descriptor from perf_event_open. It counts, and never samples.
type perfCounter struct {
	inert
	format, id  uint64
	enabled     bool
	count, time stopwatch
	leader      *perfCounter // itself, if it is in no other's group
	members     []*perfCounter
}

// stopwatch adds up what a meter gains while it runs.
type stopwatch struct {
	meter       func() uint64
	total, last uint64
}

func (w *stopwatch) update(running bool) {
	now := w.meter()
	if running {
		w.total += now - w.last
	}
	w.last = now
}

// update comes before any look at the group's counts, and any change to what is enabled.
func (c *perfCounter) update() {
	for _, m := range c.leader.members {
		m.count.update(m.enabled && c.leader.enabled)
		m.time.update(m.enabled && c.leader.enabled)
	}
}

func (p *Process) perfEventOpen(a args) result {
	const hardware, software, cycles, instructions, cpuClock, taskClock, closeOnExec = 0, 1, 0, 1, 0, 1, 8
	attributes, counted := load[perfAttributes](p, a[0]), p.current
	insist(attributes.SamplePeriod == 0, errno.EOPNOTSUPP)
	insist(attributes.ReadFormat < 2*wholeGroup && int32(a[2]) <= 0, errno.EINVAL)
	if id := int32(a[1]); id > 0 {
		counted = p.threadByID(id)
		insist(counted != nil, errno.ESRCH)
	}
	busy, retired := func() event.Picoseconds { return p.threadTime(counted) }, &counted.instructions
	if attributes.Flags&inherited != 0 || int32(a[1]) < 0 {
		busy, retired = p.busyTime, &p.instructions
	}
	nanoseconds := func() uint64 { return uint64(busy() / event.Nanosecond) }
	meter := map[[2]uint64]func() uint64{
		{hardware, cycles}:       func() uint64 { return uint64(p.processor.Clock.Cycle(busy())) },
		{hardware, instructions}: func() uint64 { return *retired },
		{software, cpuClock}:     nanoseconds,
		{software, taskClock}:    nanoseconds,
	}[[2]uint64{uint64(attributes.Type), attributes.Config}]
	insist(meter != nil, errno.ENOENT)

	info := p.newPipeInfo()
	c := &perfCounter{format: attributes.ReadFormat, id: info.Number, count: stopwatch{meter: meter}, time: stopwatch{meter: nanoseconds}}
	if c.leader = c; int32(a[3]) != -1 {
		leader, ok := p.description(a[3]).file.(*perfCounter)
		insist(ok && leader.leader == leader, errno.EINVAL)
		c.leader = leader
	}
	c.leader.members = append(c.leader.members, c)
	c.update()
	c.enabled = attributes.Flags&startsDisabled == 0
	if a[4]&closeOnExec != 0 {
		return p.install(c, info, readWrite|oCloseOnExec)
	}
	return p.install(c, info, readWrite)
}

func (c *perfCounter) close() { c.leader.members = without(c.leader.members, c) }

func (c *perfCounter) read(data []byte) (int, errno.Errno) {
	c.update()
	words := []uint64{c.count.total}
	add := func(wanted, word uint64) {
		if c.format&wanted != 0 {
			words = append(words, word)
		}
	}
	add(withTimeEnabled, c.time.total)
	add(withTimeRunning, c.time.total)
	if c.format&wholeGroup == 0 {
		add(withID, c.id)
	} else {
		words[0] = uint64(len(c.leader.members))
		for _, m := range c.leader.members {
			words = append(words, m.count.total)
			add(withID, m.id)
		}
	}
	n, err := binary.Encode(data, binary.LittleEndian, words)
	if err != nil {
		return 0, errno.ENOSPC
	}
	return n, 0
}

func (p *Process) controlCounter(c *perfCounter, request uint32, argument uint64) result {
	const enable, disable, reset, getID, forTheGroup = 0x2400, 0x2401, 0x2403, 0x80082407, 1
	if request == getID {
		store(p, argument, c.id)
		return 0
	}
	insist(request == enable || request == disable || request == reset, errno.ENOTTY)
	c.update()
	for _, m := range c.leader.members {
		switch {
		case m != c && argument&forTheGroup == 0:
		case request == reset:
			m.count.total = 0
		default:
			m.enabled = request == enable
		}
	}
	return 0
}
