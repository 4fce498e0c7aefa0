package bare

import (
	"encoding/binary"
	"fmt"
	"math"
	"os"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// The calls that HTIF proxies have Linux's numbers, and a program with no handler may make them by ecall.
const (
	callUnlinkAt, callOpenAt, callClose, callSeek, callRead, callWrite = 35, 56, 57, 62, 63, 64
	callPread, callPwrite, callFstat, callExit, callExitGroup          = 67, 68, 80, 93, 94
	callTimeOfDay, callBrk, callMainVariables                          = 169, 214, 2011
)

// linuxCall answers an ecall, or ends the program.
func (b *Board) linuxCall(t *trap) {
	const t0 = 5
	number := b.hart.X[riscv.A7]
	if b.has('e') {
		number = b.hart.X[t0]
	}
	var a [6]uint64
	for n := range a {
		a[n] = b.hart.Unsigned(b.hart.X[riscv.A0+n])
	}
	var result int64
	switch number {
	case callExit, callExitGroup:
		b.exit(a[0] & 0xff)
	case callBrk:
		if a[0] >= b.heapStart && (a[0] < stackTop-stackSize || b.heapStart >= stackTop) {
			b.heapEnd = a[0]
		}
		result = int64(b.heapEnd)
	case callOpenAt:
		result = b.open(b.loadString(a[1]), linuxFlags(a[2]))
	case callSeek:
		result = b.seek(a[0], int64(b.hart.Signed(a[1])), a[2])
	case callTimeOfDay:
		b.core.ClockRead()
		now := b.date()
		b.store(a[0], appendWord(appendWord(nil, uint64(now.Seconds), 8), uint64(now.Nanoseconds/1000), b.wordSize()))
	default:
		var known bool
		if result, known = b.fileCall(number, a[:]); !known {
			b.refuseCall(t, number)
		}
	}
	b.Stats.HostCalls++
	b.hart.X[riscv.A0] = b.hart.Signed(uint64(result))
}

func (b *Board) refuseCall(t *trap, number uint64) {
	advice := "if it is a program for Linux, " + useLinux
	if b.isRV32() {
		advice = "the rest of Linux is simulated only on RV64"
	}
	b.fail(t.signal(), "a trap with no handler, since mtvec was never set: %s; the host answers a few of Linux's calls, such as write and exit, but not number %d; %s",
		b.describe(t), number, advice)
}

// proxiedCall is a call through HTIF, where each name is followed by its length.
func (b *Board) proxiedCall(number uint64, a []uint64) int64 {
	b.Stats.HostCalls++
	switch number {
	case callExit, callExitGroup:
		b.exit(a[0])
		return 0
	case callOpenAt:
		return b.open(b.loadString(a[1]), linuxFlags(a[3]))
	case callMainVariables:
		variables := b.arguments(a[0], 8)
		if uint64(len(variables)) > a[1] {
			return failure(errno.ENOMEM)
		}
		b.store(a[0], variables)
		return 0
	}
	result, known := b.fileCall(number, a)
	if !known {
		b.options.Warn(fmt.Sprintf("HTIF's call %d is not implemented, and returned ENOSYS", number))
	}
	return result
}

// fileCall is those that take the same arguments either way.
func (b *Board) fileCall(number uint64, a []uint64) (result int64, known bool) {
	switch number {
	case callRead:
		return b.read(a[0], a[1], a[2]), true
	case callWrite:
		return b.write(a[0], a[1], a[2]), true
	case callClose:
		return b.close(a[0]), true
	case callSeek:
		return b.seek(a[0], int64(a[1]), a[2]), true
	case callPread:
		return b.at(a[0], a[3], func() int64 { return b.read(a[0], a[1], a[2]) }), true
	case callPwrite:
		return b.at(a[0], a[3], func() int64 { return b.write(a[0], a[1], a[2]) }), true
	case callUnlinkAt:
		return b.remove(b.loadString(a[1])), true
	case callFstat:
		return b.fstat(a[0], a[1]), true
	}
	return failure(errno.ENOSYS), false
}

// at does a transfer at an offset of its own.
func (b *Board) at(fd, offset uint64, transfer func() int64) int64 {
	was := b.seek(fd, 0, 1)
	if result := b.seek(fd, int64(offset), 0); result < 0 {
		return result
	}
	defer b.seek(fd, was, 0)
	return transfer()
}

func (b *Board) fstat(fd, address uint64) int64 {
	f := b.file(fd)
	if f == nil {
		return failure(errno.EBADF)
	}
	const statSize, modeAt, linksAt, sizeAt, blockSizeAt = 128, 16, 20, 48, 56
	stat, kind := make([]byte, statSize), sandbox.Device
	if f.content != nil {
		kind = sandbox.Regular
		binary.LittleEndian.PutUint64(stat[sizeAt:], uint64(f.content.Size()))
	}
	binary.LittleEndian.PutUint32(stat[modeAt:], uint32(kind)<<12|0o644)
	binary.LittleEndian.PutUint32(stat[linksAt:], 1)
	binary.LittleEndian.PutUint32(stat[blockSizeAt:], riscv.PageSize)
	b.store(address, stat)
	return 0
}

// linuxFlags translates those of open.
func linuxFlags(flags uint64) int {
	host := [...]int{os.O_RDONLY, os.O_WRONLY, os.O_RDWR, os.O_RDWR}[flags&3]
	for guest, flag := range map[uint64]int{0o100: os.O_CREATE, 0o200: os.O_EXCL, 0o1000: os.O_TRUNC, 0o2000: os.O_APPEND} {
		if flags&guest != 0 {
			host |= flag
		}
	}
	return host
}

// date counts from the start of 1970, since the board has no clock that knows the day.
func (b *Board) date() sandbox.Time {
	now := b.core.Now()
	return sandbox.Time{Seconds: int64(now / event.Second), Nanoseconds: int64(now % event.Second / event.Nanosecond)}
}

// The rest reach into the program's memory. A failure ends the program, so callers need not check.

func (b *Board) store(address uint64, data []byte) bool {
	return b.reached(b.memory.Write(address, data))
}

func (b *Board) loadWords(address uint64, count int, size uint64) []uint64 {
	words := make([]uint64, count)
	for n := range words {
		var word [8]byte
		b.reached(b.memory.Read(address+uint64(n)*size, word[:size]))
		words[n] = binary.LittleEndian.Uint64(word[:])
	}
	return words
}

func (b *Board) loadString(address uint64) string { return b.loadText(address, math.MaxUint64) }

// loadText reads up to a zero byte, or to a length.
func (b *Board) loadText(address, length uint64) string {
	var text []byte
	for n := range length {
		var next [1]byte
		if !b.reached(b.memory.Read(address+n, next[:])) || next[0] == 0 {
			break
		}
		text = append(text, next[0])
	}
	return string(text)
}

func appendWord(data []byte, word, size uint64) []byte {
	return binary.LittleEndian.AppendUint64(data, word)[:len(data)+int(size)]
}
