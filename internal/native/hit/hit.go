// Package hit writes a cache's ReadHit and WriteHit as native code.
package hit

import "github.com/cyclesweep/cyclesweep/internal/native"

// Slots is the length of a cache's table of hints. Slot block%Slots points at that block's line, or at some other.
const Slots = 1 << 12

// Cache says where a cache keeps what a plain hit needs.
type Cache struct {
	Hints, NoHints uint64  // the addresses of its table, and of one in which nothing hits
	Uses           *uint64 // the count that stamps a line
	Quiet          *uint64 // those of the uses that are no hits
	Blocked        *bool
	Block, Used    uintptr // within a line
	Dirty          uintptr
	LineBits       uint8
	WritesNeverHit bool
	Prefetches     bool     // it, or a cache below it
	Through        *Through // or nil
}

// Through is the rest of a write-through cache whose writes all take the same time, and are only counted.
type Through struct {
	Lines      uint64 // their address
	Sets, Ways uint64 // the first is a power of two
	LineBytes  uintptr
	Cycles     int64

	Writebacks, Misses   *uint64
	Writes, BytesWritten *uint64 // the memory's
}

// Port is a cache, and the two registers in which native code keeps it. The code holds no address, so it serves any
// cache with the same LineBits and WritesNeverHit.
type Port struct {
	Cache
	Table, Count native.Operand
	Offset       int32 // from Table to the hints
}

// Enter fills the port's registers before each Run.
func (p *Port) Enter(r *native.Registers) {
	r[p.Table.Number()], r[p.Count.Number()] = p.Hints, *p.Uses
	if *p.Blocked {
		r[p.Table.Number()] = p.NoHints
	}
}

// Leave follows each Run, before anything else uses the cache.
func (p *Port) Leave(r *native.Registers) { *p.Uses = r[p.Count.Number()] }

// Fetch is ReadHit for one byte at a known address. The link is taken unless it hits. It spoils the register line.
func (p *Port) Fetch(c *native.Code, address uint64, line native.Operand) (miss native.Link) {
	block := address >> p.LineBits
	c.Move(line, native.At(p.Table, p.Offset).Plus(uintptr(block%Slots*8)))
	return p.use(c, line, native.Const(block))
}

// Read is ReadHit. The link is taken unless it hits. It spoils two registers, of which block may be the address.
func (p *Port) Read(c *native.Code, address native.Operand, size uint8, line, block native.Operand) (miss native.Link) {
	if !address.IsRegister() {
		c.Move(block, address)
		address = block
	}
	if size == 1 {
		c.Op(native.ShiftRight, block, address, native.Const(p.LineBits))
		c.Op32(native.And, line, block, native.Const(Slots-1))
		c.Move(line, native.At(p.Table, p.Offset).Indexed(line, 8))
		return p.use(c, line, block)
	}
	c.Op32(native.ShiftRight, line, address, native.Const(p.LineBits))
	c.Op32(native.And, line, line, native.Const(Slots-1))
	c.Move(line, native.At(p.Table, p.Offset).Indexed(line, 8))
	c.Op(native.Add, block, address, native.Const(size-1)) // the last byte's, so that an access which crosses a line does not hit
	c.Op(native.ShiftRight, block, block, native.Const(p.LineBits))
	return p.use(c, line, block)
}

// Write is WriteHit, as Read is ReadHit.
func (p *Port) Write(c *native.Code, address native.Operand, size uint8, line, block native.Operand) (miss native.Link) {
	if p.WritesNeverHit {
		return c.Jump()
	}
	miss = p.Read(c, address, size, line, block)
	c.Move(native.At(line, p.Dirty).As(native.U8), native.Const(1))
	return miss
}

// Find points line at the one that holds an address, and runs on. The link is taken if there is none.
// It spoils the register block, which may be the address.
func (p *Port) Find(c *native.Code, address, line, block native.Operand) (absent native.Link) {
	t := p.Through
	c.Op(native.ShiftRight, block, address, native.Const(p.LineBits))
	c.Op32(native.And, line, block, native.Const(Slots-1))
	c.Move(line, native.At(p.Table, p.Offset).Indexed(line, 8))
	unhinted, found := c.Branch(native.NotEqual, native.At(line, p.Block), block), c.Here()
	defer c.In(c.In(native.Cold))
	c.Land(unhinted)
	c.Op(native.And, line, block, native.Const(t.Sets-1))
	c.Op(native.Mul, line, line, native.Const(t.Ways*uint64(t.LineBytes)))
	c.Op(native.Add, line, line, native.Const(t.Lines))
	for range t.Ways {
		c.Aim(c.Branch(native.Equal, native.At(line, p.Block), block), found)
		c.Op(native.Add, line, line, native.Const(t.LineBytes))
	}
	return c.Jump()
}

// Touch counts a use of a line.
func (p *Port) Touch(c *native.Code, line native.Operand) {
	c.Op(native.Add, p.Count, p.Count, native.Const(1))
	c.Move(native.At(line, p.Used), p.Count)
}

func (p *Port) use(c *native.Code, line, block native.Operand) (miss native.Link) {
	miss = c.Branch(native.NotEqual, native.At(line, p.Block), block)
	p.Touch(c, line)
	return miss
}
