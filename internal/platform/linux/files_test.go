package linux

import (
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// A guest makes system calls with no program. Its working folder is writable, and holds the read-only grant "ro".
// On the host they lie in one folder, as rw and rw/ro, beside the file "secret".
type guest struct {
	*Process
	t    *testing.T
	host string
	free uint64 // for the next string
}

const guestData = 0x80012000

func newGuest(t *testing.T) *guest {
	host := t.TempDir()
	require.NoError(t, os.MkdirAll(filepath.Join(host, "rw/ro/d"), 0o777))
	for _, name := range []string{"secret", "rw/f", "rw/ro/f"} {
		require.NoError(t, os.WriteFile(filepath.Join(host, name), []byte(name), 0o666))
	}
	p, err := start(quicksort(t),
		sandbox.Grant{Host: filepath.Join(host, "rw"), Guest: ".", Writable: true}, sandbox.Grant{Host: filepath.Join(host, "rw/ro"), Guest: "ro"})
	require.NoError(t, err)
	t.Cleanup(p.Close)
	return &guest{p, t, host, guestData + 2*riscv.PageSize}
}

func (g *guest) text(text string) uint64 {
	at := g.free
	require.NoError(g.t, g.memory.Write(at, append([]byte(text), 0)))
	g.free += uint64(len(text)) + 1
	return at
}

func (g *guest) try(call handler, values ...uint64) result {
	var a args
	copy(a[:], values)
	r, _ := g.attempt(func() (result, bool) { return call(g.Process, a), true })
	return r
}

func (g *guest) must(call handler, values ...uint64) uint64 {
	g.t.Helper()
	r := g.try(call, values...)
	require.GreaterOrEqual(g.t, r, result(0))
	return uint64(r)
}

func (g *guest) open(name string, flags uint64) uint64 {
	return g.must((*Process).openat, atWorkingFolder, g.text(name), flags, 0o666)
}

// linksLeadingOut returns the links in the grant that the host would follow to the secret.
func (g *guest) linksLeadingOut() (links []string) {
	secret, err := os.Stat(filepath.Join(g.host, "secret"))
	require.NoError(g.t, err)
	require.NoError(g.t, filepath.WalkDir(filepath.Join(g.host, "rw"), func(name string, _ fs.DirEntry, err error) error {
		if target, err := os.Stat(name); err == nil && os.SameFile(target, secret) {
			links = append(links, name)
		}
		return err
	}))
	return links
}

func TestNoLinkOfTheGuestLeadsTheHostOutOfAGrant(t *testing.T) {
	g := newGuest(t)
	link := func(target, name string) {
		g.must((*Process).symlinkat, g.text(target), atWorkingFolder, g.text(name))
	}
	move := func(call handler, from, to string) {
		g.must(call, atWorkingFolder, g.text(from), atWorkingFolder, g.text(to))
	}
	for _, folder := range []string{"a", "a/b"} {
		g.must((*Process).mkdirat, atWorkingFolder, g.text(folder), 0o777)
	}
	link(".", "here")
	link("here/../secret", "through")
	link("../secret", "a/first")
	move((*Process).linkat, "a/first", "second")
	move((*Process).renameat2, "a/first", "renamed")
	link("../../secret", "a/b/carried")
	move((*Process).renameat2, "a/b", "b")
	assert.Empty(t, g.linksLeadingOut())

	link("../f", "late")
	move((*Process).renameat2, "late", "a/late")
	data, err := os.ReadFile(filepath.Join(g.host, "rw/a/late"))
	require.NoError(t, err)
	assert.Equal(t, "rw/f", string(data), "a link that now stays inside works on the host")
}

func TestABackslashSeparatesNothing(t *testing.T) {
	g := newGuest(t)
	g.try((*Process).mkdirat, atWorkingFolder, g.text(`ro\made`), 0o777)
	assert.NoDirExists(t, filepath.Join(g.host, "rw", "ro", "made"))
}

func TestNoFileOutgrowsTheDiskThatTheGuestSees(t *testing.T) {
	const disk = 64 << 30
	g := newGuest(t)
	fd := g.open("f", readWrite)
	assert.Equal(t, fail(errno.EFBIG), g.try((*Process).ftruncate, fd, disk+1))
	assert.Equal(t, fail(errno.EFBIG), g.try((*Process).fallocate, fd, 0, disk, 1))
	assert.Equal(t, fail(errno.EFBIG), g.try((*Process).pwrite64, fd, guestData, 1, disk))
	assert.Equal(t, fail(errno.EFBIG), g.try((*Process).pwrite64, fd, guestData, 2, 1<<63-1))
	assert.EqualValues(t, len("rw/f"), g.description(fd).info().Size)
}

func TestAHoleInAMemoryFileCostsTheHostNothing(t *testing.T) {
	g := newGuest(t)
	g.config.MemoryLimit = isa.GiB
	fd, before := g.must((*Process).memfdCreate, g.text("")), allocated()
	g.must((*Process).ftruncate, fd, 1<<29)
	g.must((*Process).pwrite64, fd, guestData, 1, 1<<30-1)
	g.must((*Process).ftruncate, fd, 1<<28)
	assert.Less(t, allocated()-before, uint64(isa.MiB))
}

func TestAMemoryFileBehavesAsTheHostsDo(t *testing.T) {
	const span = 5 * blockSize
	tree, err := sandbox.New([]sandbox.Grant{{Host: t.TempDir(), Guest: "/tmp", Writable: true}}, nil, func() (start sandbox.Time) { return start })
	require.NoError(t, err)
	defer tree.Close()
	file, failure := tree.Open("/tmp/file", os.O_RDWR|os.O_CREATE, 0o666)
	require.Zero(t, failure)
	defer file.Close()
	random := rand.New(rand.NewPCG(1, 1))
	want, got := hostFile{file}, newMemoryFile(new(int64), 2*span)
	for step := range 1000 {
		at, data := random.Int64N(span)&^(random.Int64N(2)*(blockSize-1)), make([]byte, 1+random.IntN(2*blockSize))
		_, _ = Random(uint64(step)).Read(data)
		var contents [2][]byte
		for i, f := range []content{want, got} {
			switch step % 3 {
			case 0:
				require.NoError(t, f.Truncate(at))
			case 1:
				_, err := f.WriteAt(data, at)
				require.NoError(t, err)
			}
			contents[i] = append(contents[i], data...)
			n, _ := f.ReadAt(contents[i], at/2)
			contents[i] = contents[i][:n]
		}
		require.Equal(t, contents[0], contents[1])
		require.Equal(t, want.size(), *got.used)
	}
}

func TestASharedMappingOfAReadOnlyFileStaysReadOnly(t *testing.T) {
	const read, both = uint64(riscv.Read), uint64(riscv.Read | riscv.Write)
	g := newGuest(t)
	fd := g.open("ro/f", readOnly)
	private := g.must((*Process).mmap, 0, 1, read, mapPrivate, fd)
	shared := g.must((*Process).mmap, 0, 1, read, mapShared, fd)
	assert.Equal(t, fail(errno.EACCES), g.try((*Process).mprotect, shared, 1, both))
	g.must((*Process).mprotect, private, 1, both)
}

func TestSelectTakesAConstantTimeout(t *testing.T) {
	g := newGuest(t)
	zeros := g.must((*Process).mmap, 0, 1, uint64(riscv.Read), mapPrivate|mapAnonymous)
	assert.Zero(t, g.try((*Process).pselect6, 0, 0, 0, 0, zeros))
}

// FuzzFileCalls makes well-formed calls on files. None may change what is read-only or outside, and two runs must agree.
func FuzzFileCalls(f *testing.F) {
	for seed := range uint64(8) {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		g := newGuest(t)
		require.Equal(t, newGuest(t).useFiles(seed), g.useFiles(seed))
		for _, name := range []string{"secret", "rw/ro/f"} {
			data, err := os.ReadFile(filepath.Join(g.host, name))
			require.NoError(t, err)
			require.Equal(t, name, string(data))
		}
		for folder, count := range map[string]int{".": 2, "rw/ro": 2, "rw/ro/d": 0} {
			entries, err := os.ReadDir(filepath.Join(g.host, folder))
			require.NoError(t, err)
			require.Len(t, entries, count)
		}
		require.Empty(t, g.linksLeadingOut())
	})
}

// useFiles makes random calls, and returns all that they showed.
func (g *guest) useFiles(seed uint64) (seen []any) {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(values ...uint64) uint64 { return values[random.IntN(len(values))] }
	var names []uint64
	for _, name := range []string{"f", "a", "b", "a/b", "b/f", "a/../secret", ".", "..", "../secret", "ro", "ro/f", "ro/d", "ro/a", "../f", "/tmp"} {
		names = append(names, g.text(name))
	}
	mapped := uint64(0)
	for range 1000 {
		at, name, other := pick(atWorkingFolder, atWorkingFolder, 3, 4), pick(names...), pick(names...)
		fd, second, size := 3+random.Uint64N(5), 3+random.Uint64N(5), pick(0, 1, 5000, 70000, 1<<40, 1<<63-1)
		flags, count := pick(readOnly, writeOnly, readWrite)|pick(0, oCreate)|pick(0, 0, oTruncate, oAppend, oPath, oTemporary), size%5001
		choices := []struct {
			call handler
			args []uint64
		}{
			{(*Process).openat, []uint64{at, name, flags, 0o777}}, {(*Process).openat, []uint64{at, name, flags & oCreate, 0o777}},
			{(*Process).close, []uint64{fd}}, {(*Process).memfdCreate, []uint64{name}},
			{(*Process).mkdirat, []uint64{at, name, 0o777}}, {(*Process).unlinkat, []uint64{at, name, pick(0, atRemoveFolder)}},
			{(*Process).symlinkat, []uint64{other, at, name}}, {(*Process).linkat, []uint64{at, name, at, other, pick(0, atFollow)}},
			{(*Process).renameat2, []uint64{at, name, at, other}}, {(*Process).fchmodat, []uint64{at, name, 0o777}},
			{(*Process).truncate, []uint64{name, size}}, {(*Process).ftruncate, []uint64{fd, size}}, {(*Process).fallocate, []uint64{fd, 0, size, 1}},
			{(*Process).pwrite64, []uint64{fd, guestData, count, size}}, {(*Process).read, []uint64{fd, guestData, count}},
			{(*Process).sendfile, []uint64{fd, second, 0, size}}, {(*Process).copyFileRange, []uint64{fd, 0, second, 0, size}},
			{(*Process).mmap, []uint64{0, count, pick(1, 3), pick(mapShared, mapPrivate), fd}}, {(*Process).mprotect, []uint64{mapped, 1, pick(0, 3)}},
			{(*Process).getrandom, []uint64{mapped, 8}}, {(*Process).munmap, []uint64{mapped, count}},
			{(*Process).newfstatat, []uint64{at, name, guestData, pick(0, atNoFollow)}}, {(*Process).statfs, []uint64{name, guestData}},
			{(*Process).getdents64, []uint64{fd, guestData, 256}}, {(*Process).readlinkat, []uint64{at, name, guestData, 256}},
		}
		choice := choices[random.IntN(len(choices))]
		r := g.try(choice.call, choice.args...)
		if r > 1<<32 {
			mapped = uint64(r)
		}
		seen = append(seen, r, load[[32]uint64](g.Process, guestData))
	}
	g.unmapFiles(0, userTop)
	return seen
}
