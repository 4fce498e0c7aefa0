package test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/results"
)

func probe(t *testing.T, settings ...string) cyclesweep.Job {
	return newJob(t, compile(t, "probe.c"), settings...)
}

func TestFailuresAreExplained(t *testing.T) {
	for _, c := range []struct {
		probe  string
		status results.Status
		exit   int
		reason string
	}{
		{"wild", results.Fault, 139, `^SIGSEGV at pc 0x\w+ in probe_wild\+0x\w+ \((c\.)?sd .*\): cannot write to address 0xdead0: nothing is mapped`},
		{"illegal", results.Fault, 132, `^SIGILL at pc 0x\w+ in probe_illegal \(csr.*cycle`},
		{"null_call", results.Fault, 139, `^SIGSEGV at pc 0x0, with a return address in probe_null_call: cannot fetch from address 0x0`},
		{"abort", results.Fault, 134, `^SIGABRT at pc 0x\w+ in `},
		{"overflow", results.Fault, 139, `in probe_overflow.*the stack has overflowed`},
		{"deadlock", results.Fault, 137, `^deadlock: thread 100 waits for the futex at 0x\w+ at pc .*; thread 101 waits for the futex`},
		{"hog", results.Limit, 137, `^out of guest memory at pc .* 16384 KiB in use: raise os.memory_limit`},
		{"spin", results.Limit, 124, `^reached the limit of 1000000 instructions at pc 0x\w+ in probe_spin`},
		{"no such probe", results.Exit, 1, `^exited with status 1$`},
	} {
		t.Run(c.probe, func(t *testing.T) {
			job := probe(t, "os.memory_limit=16MiB")
			job.InstructionLimit = 1e6
			_, record := run(t, job, c.probe)
			assert.Equal(t, c.status, record.Status)
			assert.Equal(t, c.exit, record.ExitStatus)
			assert.Regexp(t, c.reason, record.Reason)
		})
	}
}

func TestProcessStart(t *testing.T) {
	t.Setenv("HOST_SECRET", "1")
	job := probe(t)
	job.Env = []string{"A=b=c"}
	output, _ := succeed(t, job, "start")
	assert.Equal(t, "loads 2, entry size 56, page 4096, entry 1, hwcap 0x112d, name probe\nA=b=c\n", output)

	// Exit with a0 | sp % 16, whatever the length of the arguments.
	const andiT0SP15, orA0T0 = 0x00f17293, 0x00556533
	for length := range 16 {
		succeed(t, wordsJob(t, andiT0SP15, orA0T0, li(a7, 93), ecall), strings.Repeat("x", length))
	}
}

func TestStackHasItsStatedSize(t *testing.T) {
	_, small := run(t, probe(t, "os.stack=1MiB"), "overflow")
	_, large := run(t, probe(t, "os.stack=2MiB"), "overflow")
	assert.InDelta(t, 256, large.Mix["jump"]-small.Mix["jump"], 4, "calls with a frame of just over 4 KiB")
}

func TestReservingAddressesIsFree(t *testing.T) {
	output, _ := succeed(t, probe(t, "os.memory_limit=1MiB"), "reserve")
	assert.Equal(t, "reserve: ok\n", output)
}

func TestUnknownCallsAreNamedOnce(t *testing.T) {
	output, record := succeed(t, probe(t), "unknown")
	assert.Equal(t, strings.Repeat("rseq: ENOSYS\nbpf: ENOSYS\n", 2)+"fork: ENOSYS\n", output)
	assert.Equal(t, []uint64{220, 280, 293}, record.UnknownSyscalls)
	require.Len(t, record.Warnings, 3)
	assert.Contains(t, record.Warnings[0], "293 (rseq)")
	assert.Contains(t, record.Warnings[1], "280 (bpf)")
}

func TestNewlibCreateDoesNotTruncate(t *testing.T) {
	job := probe(t)
	job.Scratch = t.TempDir()
	output, _ := succeed(t, job, "newlib")
	assert.Equal(t, "create: ok\nagain: ok\nappend: ok\nexclusive: EEXIST\n", output)
	made, err := os.ReadFile(filepath.Join(job.Scratch, "made"))
	require.NoError(t, err)
	assert.Equal(t, "abcd", string(made))
}

func TestRobustMutexOutlivesItsOwner(t *testing.T) {
	output, _ := succeed(t, probe(t), "robust")
	assert.Equal(t, "EOWNERDEAD\n", output)
}

func TestRandomBytesFollowTheSeed(t *testing.T) {
	draw := func(seed uint64) []string {
		job := probe(t)
		job.Seed = seed
		output, _ := succeed(t, job, "random")
		return strings.Fields(output)
	}
	first, other := draw(1), draw(2)
	assert.Equal(t, first, draw(1))
	assert.NotEqual(t, first[0], other[0])
	assert.NotEqual(t, first[1], other[1])
}

func TestClocksFollowSimulatedTime(t *testing.T) {
	output, record := succeed(t, probe(t, "core.clock=2GHz"), "clocks")
	assert.Equal(t, "wall 3600000 ms, busy 0 ms, time 3600000 ms, cycles 7200000 million, date 1000003600\n", output)
	assert.EqualValues(t, 7200e9, record.CPIStack["idle"])
	const ranks, refreshInterval = 2, 7.8e-6
	assert.InEpsilon(t, ranks*3600/refreshInterval, record.Counters["memory.ddr3.refreshes"], 0.01)
}

func TestThreadsInterleaveAlikeOnEveryMachine(t *testing.T) {
	want, first := succeed(t, probe(t, "os.slice=3000"), "race")
	require.NotContains(t, want, strings.Repeat("a", 20), "the threads did not overlap")
	_, again := succeed(t, probe(t, "os.slice=3000"), "race")
	assert.Equal(t, first, again)

	job := probe(t)
	job.Machine, job.Seed = newMachine(t, "cva6", "os.slice=3000", "memory.latency=80", "os.context_switch.latency=5000"), 7
	output, _ := succeed(t, job, "race")
	assert.Equal(t, want, output)
	output, _ = succeed(t, probe(t, "os.slice=7000"), "race")
	assert.NotEqual(t, want, output)
}

func TestContextSwitchLatencyIsPaidAtEachSwitch(t *testing.T) {
	_, record := succeed(t, probe(t, "os.slice=3000", "os.context_switch.latency=1000"), "race")
	switches := record.Counters["os.context_switches"]
	require.Greater(t, switches, uint64(20))
	assert.EqualValues(t, 1000*switches, record.CPIStack["context_switch"])
}

func TestEachThreadHasItsOwnUnitState(t *testing.T) {
	hash := func(name string, settings ...string) (string, *results.Run) {
		return succeed(t, workloadJob(t, name, append(settings, "os.slice=200", "memory.model=fixed")...))
	}
	want, _ := hash("threads-optimized")
	output, eager := hash("threads-shatr")
	assert.Equal(t, want, output)
	output, lazy := hash("threads-shatr", "os.context_switch.unit_state=lazy")
	assert.Equal(t, want, output)
	_, trapping := hash("threads-shatr", "os.context_switch.unit_state=lazy", "os.context_switch.trap_latency=1000")

	saves := lazy.Counters["units.keccak.state_saves"]
	require.Positive(t, saves)
	assert.LessOrEqual(t, saves, eager.Counters["units.keccak.state_saves"])
	assert.GreaterOrEqual(t, uint64(eager.CPIStack["context_switch"]), 200/8*eager.Counters["units.keccak.state_saves"])
	assert.InEpsilon(t, 1000*saves, int64(trapping.Cycles-lazy.Cycles), 0.1)
}

// sandboxed makes granted/{file,inside,up,absolute} beside a secret, and returns the folder that holds both.
func sandboxed(t *testing.T) string {
	parent := t.TempDir()
	granted := filepath.Join(parent, "granted")
	require.NoError(t, os.Mkdir(granted, 0o777))
	require.NoError(t, os.WriteFile(filepath.Join(parent, "secret"), []byte("secret"), 0o666))
	require.NoError(t, os.WriteFile(filepath.Join(granted, "file"), []byte("data"), 0o666))
	for link, target := range map[string]string{"inside": "file", "up": "..", "absolute": filepath.Join(parent, "secret"), "dangling": "../new"} {
		require.NoError(t, os.Symlink(target, filepath.Join(granted, link)))
	}
	return parent
}

func TestGuestStaysInsideItsFolders(t *testing.T) {
	job, parent := probe(t), sandboxed(t)
	granted := filepath.Join(parent, "granted")
	job.Folders = []cyclesweep.Folder{{Host: granted, Guest: "rw", Writable: true}, {Host: granted, Guest: "ro"}, {Host: granted, Guest: granted}}
	for _, c := range [][3]string{
		{"read", "ro/file", "ok"}, {"read", "ro/inside", "ok"}, {"read", granted + "/file", "ok"},
		{"read", "ro/../secret", "ENOENT"}, {"read", granted + "/../secret", "ENOENT"}, {"read", parent + "/secret", "ENOENT"},
		{"read", "ro/up/secret", "ENOENT"}, {"read", "ro/absolute", "ENOENT"},
		{"read", "/proc/self/auxv", "ENOENT"}, {"read", "/sys/kernel", "ENOENT"},
		{"readlink", "ro/inside", "ok"}, {"readlink", "ro/absolute", "EACCES"}, {"readlink", "ro/up", "EACCES"},
		{"create", "ro/new", "EROFS"}, {"create", "ro/file", "EROFS"}, {"truncate", "ro/file", "EROFS"}, {"remove", "ro/file", "EROFS"},
		{"create", "rw/made", "ok"}, {"create", "rw/../new", "EROFS"}, {"create", "rw/up/new", "EROFS"}, {"create", "rw/dangling", "EROFS"},
		{"truncate", "rw/absolute", "ENOENT"}, {"remove", "rw/up/secret", "ENOENT"},
	} {
		output, _ := succeed(t, job, c[0], c[1])
		assert.Equal(t, fmt.Sprintf("%s: %s\n", c[1], c[2]), output, c[0])
	}
	output, _ := succeed(t, job, "link", "ro/file", "rw/alias")
	assert.Equal(t, "link: EROFS\nrename: EROFS\n", output)
	output, _ = succeed(t, job, "symlink", filepath.Join(parent, "secret"), "rw/planted")
	assert.Equal(t, "symlink: ok\nopen: ENOENT\n", output)
	_, err := os.Stat(filepath.Join(granted, "planted"))
	assert.ErrorIs(t, err, os.ErrNotExist, "the link works on the host")

	assert.NoFileExists(t, filepath.Join(parent, "new"))
	for path, want := range map[string]string{"secret": "secret", "granted/file": "data"} {
		data, err := os.ReadFile(filepath.Join(parent, path))
		require.NoError(t, err)
		assert.Equal(t, want, string(data))
	}
}

func TestFailureHintsAtAMissingGrant(t *testing.T) {
	_, record := run(t, probe(t), "list", "data")
	require.Len(t, record.Warnings, 1)
	assert.Contains(t, record.Warnings[0], `looked for "data"`)
}

func TestListingShowsNothingOfTheHost(t *testing.T) {
	list := func(mode os.FileMode, names ...string) string {
		job, folder := probe(t), t.TempDir()
		for _, name := range names {
			require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(name), mode))
		}
		job.Folders = []cyclesweep.Folder{{Host: folder, Guest: "data"}}
		output, _ := succeed(t, job, "list", "data")
		return output
	}
	output := list(0o600, "c", "a", "bb")
	assert.Regexp(t, `^/home/guest/data\n\. .*\n\.\. .*\na .*\nbb \w+ 100444 2 1000000000 1000\nc .*\n$`, output)
	assert.Equal(t, output, list(0o755, "bb", "c", "a"))
}

func TestFileTimesAreSimulatedAndStayInTheGuest(t *testing.T) {
	job, granted := probe(t), filepath.Join(sandboxed(t), "granted")
	job.Folders = []cyclesweep.Folder{{Host: granted, Guest: "rw", Writable: true}, {Host: granted, Guest: "ro"}}
	output, _ := succeed(t, job, "date", "rw/file", "ro/file")
	assert.Equal(t, "write: ok\n1000000005\nutimes: ok\nchown: EPERM\n", output)
	output, _ = succeed(t, job, "date", "ro/file", "rw/file")
	assert.Equal(t, "write: EBADF\n1000000000\nutimes: EROFS\nchown: EROFS\n", output)
	onHost, err := os.Stat(filepath.Join(granted, "file"))
	require.NoError(t, err)
	assert.Greater(t, onHost.ModTime().Unix(), int64(1000000005))
}

func TestFilesInMemoryAreBoundedAndMappedOnce(t *testing.T) {
	output, record := succeed(t, probe(t, "os.memory_limit=4MiB"), "memory_file")
	assert.Equal(t, "most: ok\nmore: ENOSPC\nfreed: ok\nmap: ok\nmap: ENOSYS\n", output)
	require.Len(t, record.Warnings, 1)
	assert.Contains(t, record.Warnings[0], "twice")
}

func TestAFoldersModeBindsTheGuest(t *testing.T) {
	job := probe(t)
	job.Scratch = t.TempDir()
	output, _ := succeed(t, job, "closed_folder")
	assert.Equal(t, "create: EACCES\nsearch: EACCES\n", output)
}

func TestAGuestCanRaiseItsStackLimit(t *testing.T) {
	job := newJob(t, compile(t, "stack.c"))
	_, record := run(t, job)
	assert.Equal(t, 128+11, record.ExitStatus)
	succeed(t, job, "raise")
}
