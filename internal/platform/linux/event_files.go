package linux

import (
	"encoding/binary"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

// timerFile is a timerfd: a counter that its timer adds to.
type timerFile struct {
	eventCounter
	process *Process
	id      int
}

func (f *timerFile) write([]byte) (int, errno.Errno) { return 0, errno.EINVAL }
func (f *timerFile) poll() (events, int)             { return readable.when(f.value > 0), f.count }
func (f *timerFile) close()                          { f.process.timers[f.id] = nil }

func (p *Process) timerfdCreate(a args) result {
	const clockBoot = 7
	insist(a[0] == clockRealtime || a[0] == clockMonotonic || a[0] == clockBoot, errno.EINVAL)
	f := &timerFile{eventCounter: eventCounter{news: news{process: &p.pipeChanges}}, process: p, id: p.freeTimer()}
	p.timers[f.id] = &timer{clock: a[0], due: event.Never, file: f}
	return p.install(f, p.newPipeInfo(), a[1]&(oNonblock|oCloseOnExec)|readWrite)
}

func (p *Process) timerAt(fd uint64) *timer {
	f, ok := p.description(fd).file.(*timerFile)
	insist(ok, errno.EINVAL)
	return p.timers[f.id]
}

func (p *Process) timerfdSettime(a args) result {
	t := p.timerAt(a[0])
	p.setTimer(t, a)
	t.file.value = 0
	return 0
}

func (p *Process) timerfdGettime(a args) result {
	store(p, a[1], p.setting(p.timerAt(a[0])))
	return 0
}

// signalFile is a signalfd. It gives the signals of whichever thread reads it.
type signalFile struct {
	inert
	process *Process
	wanted  signalSet
	taken   int
}

// signalRecord is a signalfd_siginfo.
type signalRecord struct {
	Signal  signal
	_, Code int32
	Sender  uint64
	_       [6]uint32
	Integer uint32
	Pointer uint64
	_       [72]byte
}

func (f *signalFile) read(data []byte) (n int, failure errno.Errno) {
	size := binary.Size(signalRecord{})
	if len(data) < size {
		return 0, errno.EINVAL
	}
	for ; n+size <= len(data); n += size {
		info, ok := f.process.take(f.process.caller, f.wanted)
		if !ok {
			return n, errno.EAGAIN
		}
		f.taken++
		record := signalRecord{Signal: info.Signal, Code: info.Code, Sender: info.Detail, Integer: uint32(info.Value), Pointer: info.Value}
		_, _ = binary.Encode(data[n:], binary.LittleEndian, record) // there is room
	}
	return n, 0
}

func (f *signalFile) poll() (events, int) {
	waiting := 0
	for _, info := range slices.Concat(f.process.pending, f.process.caller.pending) {
		if f.wanted.has(info.Signal) {
			waiting++
		}
	}
	return readable.when(waiting > 0), f.taken + waiting
}

func (p *Process) signalfd4(a args) result {
	insist(a[2] == signalSetSize, errno.EINVAL)
	wanted := load[signalSet](p, a[1]) &^ unblockable
	if int32(a[0]) == -1 {
		return p.install(&signalFile{process: p, wanted: wanted}, p.newPipeInfo(), a[3]&(oNonblock|oCloseOnExec)|readWrite)
	}
	f, ok := p.description(a[0]).file.(*signalFile)
	insist(ok, errno.EINVAL)
	f.wanted = wanted
	return result(int32(a[0]))
}
