package native

import (
	"errors"
	"fmt"
	"runtime"
	"unsafe"
)

// Address is where an instruction is. Zero is nowhere.
type Address uintptr

// Link is a jump or a call that can be aimed. Zero is none.
type Link uint32

// Section is one of the two places where instructions go.
type Section uint8

// The sections. Keeping rare paths apart leaves more of the host's caches to the common ones.
const (
	Hot Section = iota
	Cold
)

// Code is a bounded range of executable memory, and the Assembler that writes to it. One goroutine uses it at a time.
//
// No page is ever writable and executable at once. What is written and aimed waits in Go's memory until Commit, which
// costs two system calls and empties the host's TLB. So compile in batches, and keep what
// changes often in data, for JumpTo.
type Code struct {
	Assembler
	text
	cleanup runtime.Cleanup
}

// text is the memory of a Code, and what is on its way there.
type text struct {
	memory   []byte
	sections [2]section
	current  *section
	patches  []patch
}

type section struct {
	start, end int // in memory
	committed  int // likewise; staged follows it
	staged     []byte
}

// patch is a committed Link that has been aimed anew.
type patch struct {
	link   Link
	target int
}

// New returns a Code of so many bytes, half for each section. Memory is taken from the host only as it is used.
// It returns nil if there is no Assembler for the host, or the host refuses executable memory.
func New(size int) *Code {
	if !supported() {
		return nil
	}
	half := size / 2
	memory, err := reserve(2 * (half + hugePage))
	if err != nil {
		return nil
	}
	c := &Code{text: text{memory: memory}}
	// Fetching from a big program's code would often miss the host's TLB, so all but the start has huge pages.
	const smallPages = 256 << 10
	for i := range c.sections {
		s, first := &c.sections[i], i*(half+hugePage)
		s.start = first + int(-(c.start()+Address(first+smallPages))%hugePage)
		s.end = s.start + half
		preferHuge(wholeHugePages(memory[s.start:s.end:s.end]))
	}
	c.Assembler = newAssembler(&c.text)
	c.cleanup = runtime.AddCleanup(c, release, memory)
	c.Reset()
	return c
}

// Free gives the memory back at once, as the collector would in the end. The Code, which may be nil, is not used again.
func (c *Code) Free() {
	if c != nil && c.memory != nil {
		c.cleanup.Stop()
		release(c.memory)
		c.text = text{}
	}
}

// Reset forgets all instructions, so that every Address and Link is void.
func (c *Code) Reset() {
	for i := range c.sections {
		s := &c.sections[i]
		s.committed, s.staged = s.start, s.staged[:0]
	}
	c.current, c.patches = &c.sections[Hot], c.patches[:0]
}

// Room returns how many more bytes fit in the fuller section.
func (c *Code) Room() int {
	hot, cold := &c.sections[Hot], &c.sections[Cold]
	return min(hot.end-hot.next(), cold.end-cold.next())
}

func (s *section) next() int { return s.committed + len(s.staged) }

// In sends the instructions that follow to a section, and returns the one that they went to before.
func (c *Code) In(s Section) (before Section) {
	if c.current == &c.sections[Cold] {
		before = Cold
	}
	c.current = &c.sections[s]
	return before
}

// Here returns the address of the next instruction.
func (c *Code) Here() Address { return c.start() + Address(c.current.next()) }

func (c *Code) start() Address { return Address(unsafe.Pointer(unsafe.SliceData(c.memory))) }

// Aim makes a link go to an address in this Code. It may be aimed again at any time.
func (c *Code) Aim(link Link, to Address) {
	target := int(to - c.start())
	s := &c.sections[Hot]
	if int(link) > s.end {
		s = &c.sections[Cold]
	}
	if int(link) > s.committed {
		aim(s.staged[:int(link)-s.committed], target-int(link))
	} else {
		c.patches = append(c.patches, patch{link, target})
	}
}

// Land aims links at the next instruction.
func (c *Code) Land(links ...Link) {
	for _, link := range links {
		c.Aim(link, c.Here())
	}
}

// Follow is Land for a Jump. If that is the very last instruction, and not yet committed, it is taken out.
func (c *Code) Follow(jump Link) {
	if s := c.current; int(jump) == s.next() && len(s.staged) >= jumpBytes {
		s.staged = s.staged[:len(s.staged)-jumpBytes]
	} else {
		c.Land(jump)
	}
}

// FollowAll is Land for Jumps, and Follow for the last of them.
func (c *Code) FollowAll(jumps []Link) {
	if last := len(jumps) - 1; last >= 0 {
		c.Follow(jumps[last])
		c.Land(jumps[:last]...)
	}
}

// ErrFull is Commit's error when more was written than there was Room for. Reset makes the Code usable again.
var ErrFull = errors.New("native: the code does not fit")

// Commit puts into effect all that has been written and aimed. Until then Run sees the Code as it was. After any
// error but ErrFull, the host has turned against executable memory and nothing may be run.
func (c *Code) Commit() error {
	if c.Room() < 0 {
		return ErrFull
	}
	if err := c.protect(writable); err != nil {
		return err
	}
	for i := range c.sections {
		s := &c.sections[i]
		s.committed += copy(c.memory[s.committed:], s.staged)
		s.staged = s.staged[:0]
	}
	for _, p := range c.patches {
		aim(c.memory[:p.link], p.target-int(p.link))
	}
	c.patches = c.patches[:0]
	return c.protect(executable)
}

func (c *Code) protect(how protection) error {
	if err := protect(c.memory, how); err != nil {
		return fmt.Errorf("native: %w", err)
	}
	return nil
}

// Run loads the registers, runs committed code from an address until it returns, and stores them back.
// That costs a few nanoseconds.
func (c *Code) Run(from Address, registers *Registers) {
	enter(from, registers)
	runtime.KeepAlive(c)
}
