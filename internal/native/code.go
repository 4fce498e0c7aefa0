package native

import (
	"errors"
	"fmt"
	"runtime"
	"slices"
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

// Code is a bounded stretch of executable memory, and the Assembler that writes to it. One goroutine uses it at a time.
//
// No page is ever writable and executable at once. What is written and aimed waits in Go's memory until Commit, which
// costs two system calls for each run of pages that changes: about 10 µs. So compile in batches, and keep what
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
	pages    []int // scratch
}

type section struct {
	end       int // in memory
	committed int // likewise; staged follows it
	staged    []byte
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
	memory, err := reserve((size + 2*pageSize - 1) &^ (2*pageSize - 1))
	if err != nil {
		return nil
	}
	c := &Code{text: text{memory: memory}}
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
	half := len(c.memory) / 2
	for i := range c.sections {
		s := &c.sections[i]
		s.committed, s.end, s.staged = i*half, (i+1)*half, s.staged[:0]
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

// ErrFull is Commit's error when more was written than there was Room for. Reset makes the Code usable again.
var ErrFull = errors.New("native: the code does not fit")

// Commit puts into effect all that has been written and aimed. Until then Run sees the Code as it was. After any
// error but ErrFull, the host has turned against executable memory and nothing may be run.
func (c *Code) Commit() error {
	if c.Room() < 0 {
		return ErrFull
	}
	pages := c.changedPages()
	if err := c.protect(pages, writable); err != nil {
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
	return c.protect(pages, executable)
}

// changedPages returns the numbers of the pages that Commit writes to, in order.
func (c *Code) changedPages() []int {
	pages := c.pages[:0]
	for _, s := range c.sections {
		for page := s.committed / pageSize; len(s.staged) > 0 && page*pageSize < s.next(); page++ {
			pages = append(pages, page)
		}
	}
	for _, p := range c.patches {
		pages = append(pages, (int(p.link)-linkBytes)/pageSize, (int(p.link)-1)/pageSize)
	}
	slices.Sort(pages)
	c.pages = pages
	return pages
}

func (c *Code) protect(pages []int, how protection) error {
	const bridged = 64 // pages in between that cost less than another call
	for len(pages) > 0 {
		n := 1
		for n < len(pages) && pages[n]-pages[n-1] <= bridged {
			n++
		}
		if err := protect(c.memory[pages[0]*pageSize:(pages[n-1]+1)*pageSize], how); err != nil {
			return fmt.Errorf("native: %w", err)
		}
		pages = pages[n:]
	}
	return nil
}

// Run loads the registers, runs committed code from an address until it returns, and stores them back.
// That costs a few nanoseconds.
func (c *Code) Run(from Address, registers *Registers) {
	enter(from, registers)
	runtime.KeepAlive(c)
}
