package linux

import (
	"bytes"
	"encoding/binary"
	"errors"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// rejection unwinds a system call that has met a bad argument. Nearly every line of a call reads a pointer or
// a descriptor, so these few helpers panic with it, and attempt turns it into the call's result.
type rejection errno.Errno

// insist rejects the call with an error, unless ok.
func insist(ok bool, otherwise errno.Errno) {
	if !ok {
		panic(rejection(otherwise))
	}
}

// attempt runs a call, or another try of one that has blocked. A rejected call is done.
func (p *Process) attempt(try func() (result, bool)) (r result, done bool) {
	defer func() {
		switch e := recover().(type) {
		case nil:
		case rejection:
			r, done = fail(errno.Errno(e)), true
		default:
			panic(e)
		}
	}()
	return try()
}

// reached rejects the call if an access to guest memory has failed.
func (p *Process) reached(err error) {
	if errors.Is(err, riscv.ErrOutOfMemory) {
		p.killForMemory("in a system call at pc " + p.symbols.Place(p.hart.PC-ecallSize))
	}
	insist(err == nil, errno.EFAULT)
}

// reachable returns how many bytes at the start of a buffer the guest may read, or write.
func (p *Process) reachable(address, size uint64, need riscv.Permission) uint64 {
	end := address
	for _, m := range p.memory.Mappings(address, size) {
		if m.Start == end && m.Permission&(need|riscv.Write) != 0 {
			end = m.End
		}
	}
	return end - address
}

// load reads a value of fixed size from the guest.
func load[T any](p *Process, address uint64) T {
	var value T
	data := make([]byte, binary.Size(value))
	p.reached(p.memory.Read(address, data))
	_, _ = binary.Decode(data, binary.LittleEndian, &value) // the size is right
	return value
}

// store writes a value of fixed size, or a slice of them, to the guest.
func store[T any](p *Process, address uint64, value T) {
	data, _ := binary.Append(nil, binary.LittleEndian, value)
	p.reached(p.memory.Write(address, data))
}

// storeIfAsked is store for a result that the guest declines by passing NULL.
func storeIfAsked[T any](p *Process, address uint64, value T) {
	if address != 0 {
		store(p, address, value)
	}
}

// loadString reads a C string no longer than a path.
func (p *Process) loadString(address uint64) string {
	const maxPath = 4096
	var text []byte
	for len(text) < maxPath {
		rest := make([]byte, riscv.PageSize-address%riscv.PageSize)
		p.reached(p.memory.Read(address, rest))
		before, _, ended := bytes.Cut(rest, []byte{0})
		if text = append(text, before...); ended {
			break
		}
		address += uint64(len(rest))
	}
	insist(len(text) < maxPath, errno.ENAMETOOLONG)
	return string(text)
}

// span is a buffer in guest memory, laid out as an iovec.
type span struct{ Address, Size uint64 }

// chunk returns room for the next part of a transfer.
func (p *Process) chunk(remaining uint64) []byte {
	const most = 64 << 10
	if size := int(min(remaining, most)); size > cap(p.buffer) {
		p.buffer = make([]byte, size)
	}
	return p.buffer[:min(remaining, most)]
}
