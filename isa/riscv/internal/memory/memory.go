// Package memory is a guest's address space: sparse, paged, with permissions, and with a physical frame behind
// each touched page. No operation costs more for a range being large, only for the pages touched within it.
package memory

import (
	"errors"
	"fmt"

	"github.com/cyclesweep/cyclesweep/isa"
)

// PageSize is the size of a page, and AddressLimit the first address that cannot be mapped.
const (
	PageSize     = 1 << isa.PageBits
	AddressLimit = 1 << 56
)

// Permission says what may be done with a page. The bits are those of Linux's PROT flags.
type Permission uint8

// The permissions. As on RISC-V hardware, a writable page is also readable.
const (
	Read Permission = 1 << iota
	Write
	Execute
)

func (p Permission) allows(need Permission) bool {
	if p&Write != 0 {
		p |= Read
	}
	return p&need == need
}

// The causes of a failure. An access wraps them in an AccessError.
var (
	ErrUnmapped    = errors.New("nothing is mapped there")
	ErrProtected   = errors.New("the page's permissions forbid it")
	ErrOutOfMemory = errors.New("out of guest memory")
	ErrRange       = errors.New("the range is not page-aligned, or lies outside the address space")
)

// AccessError is a failed access. It changed nothing.
type AccessError struct {
	Address uint64     // the first byte that could not be reached
	Need    Permission // what the access needed
	Err     error
}

func (e *AccessError) Error() string {
	verb := "read from"
	switch e.Need {
	case Write:
		verb = "write to"
	case Execute:
		verb = "fetch from"
	}
	return fmt.Sprintf("cannot %s address %#x: %v", verb, e.Address, e.Err)
}

func (e *AccessError) Unwrap() error { return e.Err }

// Options size a Memory and place its pages.
type Options struct {
	Physical isa.Bytes // the machine's memory, within which frames are placed; zero for the most there can be
	Limit    isa.Bytes // the most that the guest may touch at once; zero for Physical
	Seed     uint64    // zero hands out frames in order; any other seed scatters them
	// Untranslated makes each address its own physical address, to isa.PhysicalBits, whatever Physical and Seed say.
	Untranslated bool
}

// Memory is one address space. Ranges start on a page boundary, and sizes are rounded up to whole pages.
type Memory struct {
	tlb      *TLB
	regions  *regionTree
	pages    pageTable
	pinned   []Mapping
	frames   frameAllocator
	spare    []*[PageSize]byte // host pages to use again
	touched  int
	limit    int // on touched
	watcher  Watcher
	progress *uint64 // the hart's

	untranslated bool
}

// New returns an empty address space.
func New(options Options) *Memory {
	physical := isa.Bytes(1) << isa.PhysicalBits
	if options.Physical > 0 {
		physical = min(physical, options.Physical)
	}
	limit := physical
	if options.Limit > 0 {
		limit = min(limit, options.Limit)
	}
	return &Memory{
		tlb:          newTLB(),
		pages:        pageTable{leaves: map[uint64]*leaf{}},
		frames:       newFrameAllocator(uint64(physical/PageSize), options.Seed),
		limit:        int(limit / PageSize),
		progress:     new(uint64),
		untranslated: options.Untranslated,
		watcher:      Watcher{Changing: func(uint64) {}, Remapped: func(uint64, uint64) {}},
	}
}

// Touched returns the size of the pages that hold data now.
func (m *Memory) Touched() isa.Bytes { return isa.Bytes(m.touched) * PageSize }

// Read copies guest memory into data, as the guest's own loads would. An error is an *AccessError.
func (m *Memory) Read(address uint64, data []byte) error { return m.copyOut(address, data, Read) }

// Write copies data into guest memory, as the guest's own stores would. An error is an *AccessError.
func (m *Memory) Write(address uint64, data []byte) error { return m.copyIn(address, data, Write) }

// Fill is Write for a loader: the pages must be mapped, but need not be writable.
func (m *Memory) Fill(address uint64, data []byte) error { return m.copyIn(address, data, 0) }

// Translate touches the page of an address and returns the physical address. An error is an *AccessError.
func (m *Memory) Translate(address uint64, need Permission) (uint64, error) {
	p, err := m.touch(address, need)
	if err != nil {
		return 0, err
	}
	return p.physical(address), nil
}

func (m *Memory) copyOut(address uint64, data []byte, need Permission) error {
	for len(data) > 0 {
		p, err := m.touch(address, need)
		if err != nil {
			return err
		}
		n := copy(data, p.data[address%PageSize:])
		address, data = address+uint64(n), data[n:]
	}
	return nil
}

func (m *Memory) copyIn(address uint64, data []byte, need Permission) error {
	// Later pages are checked before the first is written, so that a failure changes nothing.
	for at := address; at-address < uint64(len(data)); at += PageSize - at%PageSize {
		if _, err := m.touch(at, need); err != nil {
			return err
		}
	}
	for len(data) > 0 {
		p := m.pages.find(address)
		n := copy(p.data[address%PageSize:], data)
		if p.watched != nil && p.watched.overlaps(address%PageSize, uint64(n)) {
			m.watcher.Changed()
		}
		address, data = address+uint64(n), data[n:]
	}
	return nil
}

// touch returns the page of an address, giving it a frame and zeroed contents on first use.
func (m *Memory) touch(address uint64, need Permission) (*page, error) {
	if p := m.pages.find(address); p != nil && p.permission.allows(need) {
		if need == Write && p.permission&Execute != 0 {
			m.watcher.Changing(address)
		}
		return p, nil
	}
	p, err := m.populate(address, need)
	if err != nil {
		return nil, &AccessError{Address: address, Need: need, Err: err}
	}
	return p, nil
}

func (m *Memory) populate(address uint64, need Permission) (*page, error) {
	r := m.regionAt(address)
	switch {
	case r == nil:
		return nil, ErrUnmapped
	case !r.Permission.allows(need):
		return nil, ErrProtected
	case m.touched >= m.limit:
		return nil, fmt.Errorf("%w: the guest may touch %d KiB", ErrOutOfMemory, m.limit*PageSize>>10)
	}
	if r.Permission&Execute != 0 {
		m.watcher.Changing(address)
	}
	frame, ok := m.placedFrame(r, address)
	if !ok {
		if frame, ok = m.frames.take(); !ok {
			return nil, fmt.Errorf("%w: the machine's memory is full", ErrOutOfMemory)
		}
	}
	if m.isPinned(uint64(frame)*PageSize) && !m.isPinned(address) {
		frame |= farAway
	}
	m.touched++
	return m.pages.insert(address, page{data: m.zeroedPage(), touchedAt: *m.progress, frame: frame, permission: r.Permission}), nil
}

func (m *Memory) zeroedPage() *[PageSize]byte {
	if len(m.spare) == 0 {
		return new([PageSize]byte)
	}
	data := m.spare[len(m.spare)-1]
	m.spare = m.spare[:len(m.spare)-1]
	clear(data[:])
	return data
}
