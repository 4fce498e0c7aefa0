package riscv

import "github.com/cyclesweep/cyclesweep/isa/riscv/internal/memory"

type (
	// Memory is a guest's address space. A loader and an operating system shape it with Map, Unmap, Protect,
	// Move, Discard and Place, look at it with Mappings, FindFree and Touched, and reach into it with Read,
	// Write, Fill and Translate.
	Memory = memory.Memory
	// MemoryOptions size a Memory and seed the placement of its pages.
	MemoryOptions = memory.Options
	// Permission says what may be done with a page. The bits are those of Linux's PROT flags.
	Permission = memory.Permission
	// Mapping is a run of pages with one permission.
	Mapping = memory.Mapping
	// AccessError is a failed access to a Memory.
	AccessError = memory.AccessError
)

// PageSize is the size of a page.
const PageSize = memory.PageSize

// The permissions.
const (
	Read    = memory.Read
	Write   = memory.Write
	Execute = memory.Execute
)

// The reasons for which a Memory refuses, for use with errors.Is.
var (
	ErrUnmapped    = memory.ErrUnmapped
	ErrProtected   = memory.ErrProtected
	ErrOutOfMemory = memory.ErrOutOfMemory
	ErrRange       = memory.ErrRange
)

// NewMemory returns an empty address space.
func NewMemory(options MemoryOptions) *Memory { return memory.New(options) }
