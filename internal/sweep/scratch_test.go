package sweep

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

const appender = `
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int argc, char **argv) {
	int first = getchar(), second = fgetc(fopen("data/in", "r"));
	fprintf(fopen("log", "a"), "%c%c%s%s", first, second, getenv("E"), argv[1]);
	fprintf(fopen("shared/log", "a"), "%s", argv[1]);
	if (*argv[1] == '2') ftruncate(fileno(fopen("sparse", "w")), (1L << 30) + 1);
}`

func TestEachPointWritesInFoldersOfItsOwn(t *testing.T) {
	compiler := testenv.Tool(t, "riscv64-linux-gnu-gcc")
	b := newBench(t, "workload: a.elf\nargs: {seed}\nenv: {E: c}\nstdin: in\ndirs: [data, 'shared:rw']\nbaselines: {name: same}\nseeds: 3")
	for name, contents := range map[string]string{"a.c": appender, "in": "a", "data/in": "b", "shared/log": "seed "} {
		b.write(name, []byte(contents))
	}
	output, err := testenv.Command(t, compiler, "-static", "-o", b.path("a.elf"), b.path("a.c")).CombinedOutput()
	require.NoError(t, err, string(output))

	_, outcome := b.sweep(noFlags)
	require.Zero(t, outcome.Failed, outcome.Summary)
	folders := b.column("files.csv", "folder")
	assert.Equal(t, folders[:2], folders[2:], "the baseline wrote the same, which is kept once")
	var logs []string
	for _, folder := range folders[:2] {
		logs = append(logs, b.read("out/"+folder+"/scratch/log"), b.read("out/"+folder+"/2-shared/log"))
	}
	assert.Equal(t, "abc0, seed 0, abc1, seed 1", strings.Join(logs, ", "))
	assert.Equal(t, "seed ", b.read("shared/log"))
	assert.Regexp(t, `Warning: .*a.elf.* printed nothing`, outcome.Summary)
	assert.Contains(t, outcome.Summary, "more than 1024 MiB, so they were not kept")
}

func TestOnlyAnEmptyFolderIsUsedAgain(t *testing.T) {
	spares := make(spareFolders, 1)
	first, err := spares.take()
	require.NoError(t, err)
	spares.giveBack(first)
	again, err := spares.take()
	require.NoError(t, err)
	assert.Equal(t, first, again)

	require.NoError(t, os.WriteFile(filepath.Join(again, "left"), nil, 0o666))
	spares.giveBack(again)
	assert.Empty(t, spares)
	assert.NoDirExists(t, again)
}
