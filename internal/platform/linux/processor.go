package linux

import (
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// Processor is what the kernel tells a program about the hardware, so that its libraries choose the code that they would there.
type Processor struct {
	Extensions   riscv.Extensions
	Clock        event.Clock
	L1I, L1D, L2 Cache // zero if absent
}

// Cache is the geometry of one.
type Cache struct {
	Size, Line isa.Bytes
	Ways       int
}

// cacheEntries returns the caches' part of the auxiliary vector.
func (c Processor) cacheEntries() (words []uint64) {
	const firstKey = 40 // AT_L1I_CACHESIZE; each cache has a size and then a geometry
	for i, cache := range []Cache{c.L1I, c.L1D, c.L2, {}} {
		key := firstKey + 2*uint64(i)
		words = append(words, key, uint64(cache.Size), key+1, uint64(cache.Ways)<<16|uint64(cache.Line))
	}
	return words
}

// probedExtensions gives, for each bit of RISCV_HWPROBE_KEY_IMA_EXT_0, the extensions that it needs.
var probedExtensions = map[int]string{
	0: "f d", 1: "c", 3: "zba", 4: "zbb", 5: "zbs", 6: "zicboz", 7: "zbc", 8: "zbkb", 9: "zbkc", 10: "zbkx", 11: "zknd", 12: "zkne",
	13: "zknh", 14: "zksed", 15: "zksh", 32: "zfa", 35: "zicond", 43: "c", 44: "zcb", 45: "c d", 50: "", 55: "zicbom", 56: "a", 57: "a",
}

// has returns 1 if the processor has all of the extensions, and otherwise 0.
func (c Processor) has(extensions string) uint64 {
	names := c.Extensions.Names()
	for _, wanted := range strings.Fields(extensions) {
		if !slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, wanted) }) {
			return 0
		}
	}
	return 1
}

// probe answers one key of riscv_hwprobe.
func (c Processor) probe(key int64) (value uint64, known bool) {
	const vendor, architecture, implementation, base, extensions, misaligned, zeroBlock, highestAddress, timerHertz, misalignedScalar, flushBlock = 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 12
	const fast = 3 // misaligned accesses never trap
	switch key {
	case vendor, architecture, implementation:
	case base:
		value = c.has("m a")
	case extensions:
		for bit, needs := range probedExtensions {
			value |= c.has(needs) << bit
		}
	case misaligned, misalignedScalar:
		value = fast
	case zeroBlock:
		value = c.has("zicboz") * uint64(c.L1D.Line)
	case flushBlock:
		value = c.has("zicbom") * uint64(c.L1D.Line)
	case highestAddress:
		value = userTop - 1
	case timerHertz:
		value = uint64(event.Second / event.Nanosecond)
	default:
		return 0, false
	}
	return value, true
}

func (p *Process) hwprobe(a args) result {
	type pair struct {
		Key   int64
		Value uint64
	}
	insist(uint32(a[4]) == 0 && (a[2] == 0 && a[3] == 0 || load[uint8](p, a[3])&1 != 0), errno.EINVAL)
	for i := range a[1] {
		answer, known := load[pair](p, a[0]+16*i), false
		if answer.Value, known = p.processor.probe(answer.Key); !known {
			answer.Key = -1
		}
		store(p, a[0]+16*i, answer)
	}
	return 0
}
