package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

// careless uses files in one of several ways and, like most benchmarks, checks nothing.
const careless = `
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>
static char block[1 << 20];
int main(int argc, char **argv) {
	int fd = open("t", O_RDWR | O_CREAT, 0666);
	switch (*argv[1]) {
	case 'w': write(fd, block, sizeof block); break;
	case 't': ftruncate(fd, sizeof block); break;
	case 'o': for (int i = 0; i < 200; i++) open("t", O_RDONLY); break;
	case 'g': /* its own mistakes are its own */
		open("absent/t", O_RDONLY); open("t/t", O_RDONLY); rmdir("t"); mkdir("d", 0777); link("d", "e"); ftruncate(fd, 1L << 60);
		while (dup(fd) >= 0) {}
	}
	unlink("t");
	write(1, "done\n", 5);
}`

func carelessLab(t *testing.T) lab {
	l := newLab(t)
	require.NoError(t, os.WriteFile(filepath.Join(l.folder, "a.c"), []byte(careless), 0o666))
	l.succeed(l.command(testenv.Tool(t, "riscv64-linux-gnu-gcc"), "-static", "-o", "a.elf", "a.c"))
	return l
}

func TestALimitOfTheHostIsAnErrorAndIsTriedAgain(t *testing.T) {
	l, shell := carelessLab(t), testenv.Tool(t, "sh")
	require.NoError(t, os.WriteFile(filepath.Join(l.folder, "e.yaml"), []byte("workload: a.elf\nsweep: {args: [write, truncate, open, guest]}"), 0o666))
	limited, err := l.command(shell, "-c", "ulimit -f 1000 && ulimit -n 100 && exec cyclesweep sweep e.yaml --out limited --jobs 1").CombinedOutput()
	assert.EqualError(t, err, "exit status 1")
	assert.Contains(t, string(limited), "Failed points: 3.")
	points, err := os.ReadFile(filepath.Join(l.folder, "limited", "points.csv"))
	require.NoError(t, err)
	assert.Regexp(t, `write,.*,error,.*file too large.*\n.*truncate,.*,error,.*file too large.*\n.*open,.*,error,.*too many open files.*\n.*guest,.*,ok,`, string(points))

	assert.Contains(t, l.succeed(l.command("cyclesweep", "sweep", "e.yaml", "--out", "limited")), "3 runs simulated, 1 reused")
	l.succeed(l.command("cyclesweep", "sweep", "e.yaml", "--out", "roomy"))
	assert.Equal(t, l.files("roomy")["points.csv"], l.files("limited")["points.csv"])
}

func TestAStandardStreamThatFailsIsAnError(t *testing.T) {
	l, shell := carelessLab(t), testenv.Tool(t, "sh")
	output, err := l.command(shell, "-c", "exec cyclesweep run a.elf -- nothing >/dev/full").CombinedOutput()
	assert.EqualError(t, err, "exit status 125")
	assert.Contains(t, string(output), "the host failed on the program's standard output")
}
