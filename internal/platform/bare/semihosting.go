package bare

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// semihostingCall is slli zero, zero, 31; ebreak; srai zero, zero, 7.
var semihostingCall = []byte{0x13, 0x10, 0xf0, 0x01, 0x73, 0x00, 0x10, 0x00, 0x13, 0x50, 0x70, 0x40}

// The operations, which are Arm's.
const (
	sysOpen, sysClose, sysWriteC, sysWrite0, sysWrite, sysRead, sysReadC = 0x01, 0x02, 0x03, 0x04, 0x05, 0x06, 0x07
	sysIsError, sysIsTTY, sysSeek, sysLength, sysRemove, sysRename       = 0x08, 0x09, 0x0a, 0x0c, 0x0e, 0x0f
	sysClock, sysTime, sysErrno, sysCommandLine, sysHeapInfo             = 0x10, 0x11, 0x13, 0x15, 0x16
	sysExit, sysExitExtended, sysElapsed, sysTickFrequency               = 0x18, 0x20, 0x30, 0x31
)

// parameterCounts gives the words in the block that a1 points to, for the operations that have one.
var parameterCounts = map[uint64]int{
	sysOpen: 3, sysClose: 1, sysWrite: 3, sysRead: 3, sysIsError: 1, sysIsTTY: 1, sysSeek: 2, sysLength: 1,
	sysRemove: 2, sysRename: 4, sysCommandLine: 2, sysHeapInfo: 1, sysExitExtended: 2,
}

// elapsedTick is what picolibc's clock() takes the tick for, whatever the host says.
const elapsedTick = 1000 * event.Nanosecond

func (b *Board) atSemihostingCall() bool {
	around := make([]byte, len(semihostingCall))
	return b.memory.Read(b.hart.PC-4, around) == nil && bytes.Equal(around, semihostingCall)
}

// semihost answers a call, and steps over its ebreak.
func (b *Board) semihost() {
	operation, block := b.hart.Unsigned(b.hart.X[riscv.A0]), b.hart.Unsigned(b.hart.X[riscv.A0+1])
	result := b.operate(operation, block, b.loadWords(block, parameterCounts[operation], b.wordSize()))
	if result < 0 {
		b.lastError, result = -result, -1
	}
	b.Stats.HostCalls++
	b.hart.X[riscv.A0] = b.hart.Signed(uint64(result))
	b.hart.PC += 4
}

func (b *Board) operate(operation, block uint64, p []uint64) int64 {
	switch operation {
	case sysWriteC:
		b.print(byte(b.loadWords(block, 1, 1)[0]))
	case sysWrite0:
		b.print([]byte(b.loadString(block))...)
	case sysReadC:
		received, err := b.stdin.ReadByte()
		if err != nil {
			return failure(errno.EIO)
		}
		return int64(received)
	case sysIsError:
		return int64(b.hart.Signed(p[0]) >> 63)
	case sysErrno:
		return b.lastError
	case sysClock, sysTime, sysElapsed, sysTickFrequency:
		return b.tellTime(operation, block)
	case sysCommandLine:
		return b.commandLine(block, p[0], p[1])
	case sysHeapInfo: // zeros leave the heap and the stack to the linker script
		b.store(p[0], make([]byte, 4*b.wordSize()))
	case sysExit:
		if b.isRV32() {
			b.stopped(block, 0)
		} else {
			b.operate(sysExitExtended, block, b.loadWords(block, 2, 8))
		}
	case sysExitExtended:
		b.stopped(p[0], uint64(uint32(p[1])))
	default:
		return b.operateOnFile(operation, p)
	}
	return 0
}

func (b *Board) operateOnFile(operation uint64, p []uint64) int64 {
	switch operation {
	case sysOpen:
		return b.openByMode(b.loadText(p[0], p[2]), p[1])
	case sysClose:
		return b.close(p[0])
	case sysWrite:
		return b.untransferred(p[2], b.write(p[0], p[1], p[2]))
	case sysRead:
		return b.untransferred(p[2], b.read(p[0], p[1], p[2]))
	case sysSeek:
		return min(0, b.seek(p[0], int64(p[1]), 0))
	case sysRemove:
		return b.remove(b.loadText(p[0], p[1]))
	case sysRename:
		return b.rename(b.loadText(p[0], p[1]), b.loadText(p[2], p[3]))
	case sysIsTTY, sysLength:
		switch f := b.file(p[0]); {
		case f == nil:
			return failure(errno.EBADF)
		case operation == sysIsTTY:
			return int64(bitIf(f.content == nil, 0))
		case f.content != nil:
			return f.content.Size()
		}
		return 0
	}
	b.options.Warn(fmt.Sprintf("semihosting's operation %#x is not implemented, and returned -1", operation))
	return failure(errno.ENOSYS)
}

// untransferred is how a read or a write reports its result.
func (b *Board) untransferred(wanted uint64, result int64) int64 {
	if result < 0 {
		b.lastError, result = -result, 0
	}
	return int64(wanted) - result
}

// openByMode takes an index into r, rb, r+, r+b, w and so on to a+b.
func (b *Board) openByMode(name string, mode uint64) int64 {
	const modes, update = 12, 2
	if mode >= modes {
		return failure(errno.EINVAL)
	}
	switch name {
	case ":tt":
		return b.install([]*file{{reader: b.stdin}, {writer: b.options.Stdout}, {writer: b.options.Stderr}}[mode/4])
	case ":semihosting-features":
		return b.install(&file{content: strings.NewReader("SHFB\x03")}) // an exit has a status, and there is a standard error
	}
	flags := []int{os.O_RDONLY, os.O_WRONLY | os.O_CREATE | os.O_TRUNC, os.O_WRONLY | os.O_CREATE | os.O_APPEND}[mode/4]
	if mode&update != 0 {
		flags = flags&^os.O_WRONLY | os.O_RDWR
	}
	return b.open(name, flags)
}

func (b *Board) tellTime(operation, block uint64) int64 {
	if operation == sysTickFrequency {
		return int64(event.Second / elapsedTick)
	}
	b.core.ClockRead()
	switch now := b.core.Now(); operation {
	case sysClock:
		return int64(now / (event.Second / 100))
	case sysTime:
		return b.date().Seconds
	default:
		b.store(block, appendWord(nil, uint64(now/elapsedTick), 8))
		return 0
	}
}

func (b *Board) commandLine(block, buffer, room uint64) int64 {
	args := b.options.Args
	// Picolibc's start-up code supplies this as argv[0], and takes every word of the line for an argument.
	if slices.ContainsFunc(b.program.Segments, func(s elffile.Segment) bool { return bytes.Contains(s.Data, []byte("program-name\x00")) }) {
		args = args[1:]
	}
	line := strings.Join(args, " ")
	if uint64(len(line)) >= room {
		b.options.Warn(fmt.Sprintf("the command line has %d bytes, and the program has room for only %d, so it got none", len(line)+1, room))
		return failure(errno.EINVAL)
	}
	b.store(buffer, append([]byte(line), 0))
	b.store(block+b.wordSize(), appendWord(nil, uint64(len(line)), b.wordSize()))
	return 0
}

// stopped is an exit, with a reason of Arm's.
func (b *Board) stopped(reason, status uint64) {
	const applicationExit = 0x20026
	if reason != applicationExit {
		status = 1
	}
	b.exit(status)
}
