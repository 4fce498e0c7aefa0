package leaks

import (
	"debug/elf"
	"encoding/binary"

	"github.com/cyclesweep/cyclesweep/internal/platform/elffile"
	"github.com/cyclesweep/cyclesweep/isa"
)

// The markers are slt and sltu with x0 for a result, which the standard leaves to custom use as hints.
// Their sources are an address and a size.
const markerMask, secretMarker, publicMarker = 0xfe007fff, 0x00002033, 0x00003033

// SecretMarkers lists where a file's code may mark a secret.
func SecretMarkers(file *elffile.File) (pcs []uint64) {
	for _, segment := range file.Segments {
		for at := 0; segment.Flags&elf.PF_X != 0 && at+4 <= len(segment.Data); at += 2 {
			if binary.LittleEndian.Uint32(segment.Data[at:])&markerMask == secretMarker {
				pcs = append(pcs, segment.Address+uint64(at))
			}
		}
	}
	return pcs
}

type decoded struct {
	isa.Shape
	pc    uint64
	word  uint32 // only of a branch, or of what may be a marker
	plain bool   // it only computes one register from others
}

func (d *decoded) accessesMemory() bool { return d.Class >= isa.Load && d.Class <= isa.Atomic }

func (r *RISCV) decode(pc uint64) decoded {
	d := decoded{Shape: r.hart.Shape(pc), pc: pc}
	d.plain = d.Class >= isa.IntALU && d.Class <= isa.FloatMisc && d.Before == nil && d.Results[0] != 0 && d.Results[1] == 0
	if d.Class == isa.IntALU && d.Results[0] == 0 || d.Class == isa.Branch {
		var word [4]byte
		_ = r.Read(pc, word[:d.Size]) // code that cannot be read has no markers
		d.word = binary.LittleEndian.Uint32(word[:])
	}
	return d
}

// blockAt returns instructions that can be followed after they have all run: the base of each access is as it was
// before the first, and only the last may jump. Anything rarer has a block to itself.
func (r *RISCV) blockAt(pc uint64) []decoded {
	recent := &r.recent[pc/2%uint64(len(r.recent))]
	if *recent != nil && (*recent)[0].pc == pc {
		return *recent
	}
	if *recent = r.blocks[pc]; *recent == nil {
		*recent = r.decodeBlock(pc)
		r.blocks[pc] = *recent
	}
	return *recent
}

func (r *RISCV) decodeBlock(pc uint64) (block []decoded) {
	const longest = 256
	for written := uint64(0); len(block) < longest; {
		in := r.decode(pc)
		goesOn := in.plain || in.accessesMemory() && in.Before == nil && written>>in.Sources[0]&1 == 0
		jumps := (in.Class == isa.Branch || in.Class == isa.Jump || in.Class == isa.JumpIndirect) && in.Before == nil
		if goesOn || jumps || block == nil {
			block = append(block, in)
		}
		// Looking into a page that has not run would give it a frame too soon.
		const pageSize = 1 << isa.PageBits
		if pc += uint64(in.Size); !goesOn || (pc+2)/pageSize != block[0].pc/pageSize {
			break
		}
		written |= 1 << in.Results[0]
	}
	return block
}

// taken is for a branch to the very next instruction, whose next pc does not tell.
func taken(in *decoded, left, right uint64) bool {
	const unsignedLess, signedLess = 3, 2
	test, inverted := in.word>>13&3, in.word>>12&1 == 1
	switch {
	case in.Size == 2:
		return (left == 0) != (test&1 == 1)
	case test == unsignedLess:
		return (left < right) != inverted
	case test == signedLess:
		return (int64(left) < int64(right)) != inverted
	}
	return (left == right) != inverted
}
