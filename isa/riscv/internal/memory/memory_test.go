package memory

import (
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/isa"
)

// modelPage is a page of the obvious implementation, which holds one byte.
type modelPage struct {
	mapped, touched bool
	permission      Permission
	value           byte
}

func TestRandomOperationsAgreeWithAnArrayOfPages(t *testing.T) {
	const pages = 3 * leafPages
	r := rand.New(rand.NewPCG(9, 10))
	m, model := New(Options{Physical: 2 * pages * PageSize, Seed: 1}), make([]modelPage, pages)
	for step := range 20_000 {
		count := 1 + r.IntN(1<<r.IntN(8))
		first, other := r.IntN(pages-count+1), r.IntN(pages-count+1)
		address, size, span := uint64(first)*PageSize, uint64(count)*PageSize-r.Uint64N(PageSize), model[first:first+count]
		permission, allMapped := Permission(r.IntN(8)), true
		for _, p := range span {
			allMapped = allMapped && p.mapped
		}
		update := func(err error, allowed bool, change func(i int, p *modelPage)) {
			require.Equal(t, allowed, err == nil, "step %d: %v", step, err)
			for i := 0; allowed && i < count; i++ {
				change(i, &span[i])
			}
		}
		switch r.IntN(12) {
		case 0, 1:
			update(m.Map(address, size, permission), true, func(_ int, p *modelPage) { *p = modelPage{mapped: true, permission: permission} })
		case 2:
			update(m.Unmap(address, size), true, func(_ int, p *modelPage) { *p = modelPage{} })
		case 3:
			update(m.Protect(address, size, permission), allMapped, func(_ int, p *modelPage) { p.permission = permission })
		case 4:
			update(m.Discard(address, size), true, func(_ int, p *modelPage) { p.touched, p.value = false, 0 })
		case 5:
			apart := first+count <= other || other+count <= first
			update(m.Move(address, uint64(other)*PageSize, size), allMapped && apart, func(i int, p *modelPage) { model[other+i], *p = *p, modelPage{} })
		case 6:
			want := -1
			for start, run := pages-1, 0; start >= first && want < 0; start-- {
				if run++; model[start].mapped {
					run = 0
				} else if run == count {
					want = start
				}
			}
			found, ok := m.FindFree(size, address, pages*PageSize)
			require.Equal(t, []any{want >= 0, uint64(max(want, 0)) * PageSize}, []any{ok, found})
		default:
			p, data := &span[0], []byte{0}
			readable := p.mapped && p.permission&(Read|Write) != 0
			require.Equal(t, readable, m.Read(address, data) == nil)
			require.True(t, !readable || data[0] == p.value)
			require.Equal(t, p.mapped && p.permission&Write != 0, m.Write(address, []byte{byte(step)}) == nil)
			if p.touched = p.touched || readable; p.permission&Write != 0 {
				p.value = byte(step)
			}
		}
		if step%50 == 0 {
			checkAgainst(t, m, model)
		}
	}
}

func checkAgainst(t *testing.T, m *Memory, model []modelPage) {
	got, frames := make([]modelPage, len(model)), map[uint32]bool{}
	for _, mapping := range m.Mappings(0, 1<<64-1) {
		for at := mapping.Start; at < mapping.End; at += PageSize {
			got[at/PageSize] = modelPage{mapped: true, permission: mapping.Permission}
		}
	}
	m.pages.each(0, AddressLimit, func(at uint64, p *page) {
		got[at/PageSize].touched, got[at/PageSize].value, frames[p.frame] = true, p.data[0], true
	})
	require.Equal(t, model, got)
	require.Equal(t, isa.Bytes(len(frames))*PageSize, m.Touched(), "each page has a frame of its own")
}

func frameOf(t *testing.T, m *Memory, address uint64) uint64 {
	physical, err := m.Translate(address, Read)
	require.NoError(t, err)
	return physical / PageSize
}

func TestSeedZeroPlacesSegmentsInOrderAndTheRestOnFirstTouch(t *testing.T) {
	m := New(Options{})
	require.NoError(t, m.Map(0, 1<<32, Read))
	require.NoError(t, m.Place(0x10000, 2*PageSize))
	require.NoError(t, m.Place(0x11000, 1<<30)) // shares a page with the first
	require.NoError(t, m.Protect(0x12000, PageSize, Write))
	assert.Zero(t, m.Touched())
	const placed = 1 + 1<<30/PageSize
	assert.Equal(t, []uint64{placed, 3, 2, 0, 1, placed + 1},
		[]uint64{frameOf(t, m, 0xf0000000), frameOf(t, m, 0x13000), frameOf(t, m, 0x12000), frameOf(t, m, 0x10000), frameOf(t, m, 0x11000), frameOf(t, m, 0)})
}

func TestASeedScattersFramesOneToOne(t *testing.T) {
	for _, frames := range []uint64{1, 2, 256, 1000} {
		placements := map[uint64]bool{}
		for seed := range uint64(4) {
			m, seen := New(Options{Physical: isa.Bytes(frames * PageSize), Seed: seed}), map[uint64]bool{}
			require.NoError(t, m.Map(0, 1<<40, Read))
			for page := range frames {
				frame := frameOf(t, m, page*PageSize)
				require.Less(t, frame, frames)
				seen[frame] = true
			}
			assert.Len(t, seen, int(frames))
			placements[frameOf(t, m, 0)<<32|frameOf(t, m, frames/2*PageSize)] = true
			assert.ErrorIs(t, m.Read(frames*PageSize, []byte{0}), ErrOutOfMemory)
		}
		assert.True(t, frames <= 2 || len(placements) == 4)
	}
}

func TestTheLimitCountsOnlyWhatIsTouchedNow(t *testing.T) {
	m := New(Options{Physical: isa.MiB, Limit: 2 * PageSize})
	require.NoError(t, m.Map(0, 1<<30, Write))
	assert.ErrorIs(t, m.Place(0, 2<<20), ErrOutOfMemory)
	for range 1000 { // more frames in all than the machine has
		require.NoError(t, m.Write(PageSize-1, []byte{1, 2}))
		require.ErrorContains(t, m.Write(2*PageSize, []byte{3}), "the guest may touch 8 KiB")
		require.NoError(t, m.Discard(0, 1<<30))
	}
}

func TestAHugeRangeCostsNothing(t *testing.T) {
	var before, after runtime.MemStats
	m := New(Options{})
	runtime.ReadMemStats(&before)
	require.NoError(t, m.Map(0, 1<<50, 0))
	require.NoError(t, m.Protect(0, 1<<49, Write))
	require.NoError(t, m.Write(1<<48, []byte{7}))
	require.NoError(t, m.Move(0, 1<<52, 1<<50))
	require.NoError(t, m.Discard(0, 1<<52))
	data := []byte{0}
	require.NoError(t, m.Read(1<<52+1<<48, data))
	require.NoError(t, m.Unmap(0, AddressLimit))
	runtime.ReadMemStats(&after)
	assert.Equal(t, byte(7), data[0])
	assert.Less(t, after.TotalAlloc-before.TotalAlloc, uint64(64<<10))
}

func TestBadRangesAreRefused(t *testing.T) {
	m := New(Options{})
	for _, bad := range [][2]uint64{{1, PageSize}, {0, 1<<64 - 1}, {AddressLimit, 1}, {1<<64 - PageSize, 2 * PageSize}} {
		assert.ErrorIs(t, m.Map(bad[0], bad[1], Read), ErrRange)
	}
	var err error
	for i := uint64(0); err == nil && i <= maxRegions; i++ {
		err = m.Map(2*i*PageSize, 1, Read)
	}
	assert.ErrorIs(t, err, ErrOutOfMemory)
	assert.NoError(t, m.Unmap(0, 1<<40), "there is a way back under the limit on mappings")
}
