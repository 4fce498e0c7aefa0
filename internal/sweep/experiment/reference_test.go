package experiment

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/internal/config"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
)

var update = flag.Bool("update", false, "rewrite docs/keys.md and docs/schema")

const updateCommand = "go test ./internal/sweep/experiment -run TestGeneratedDocs -update"

const referenceHead = `# Every YAML key

[machines.md](machines.md) and [experiments.md](experiments.md) explain the two kinds of file. Either may say ` + "`format: 1`" + `, and a
machine may say what it ` + "`extends`" + `. The defaults here are for keys that neither a file nor its preset gives;
` + "`cyclesweep show NAME`" + ` prints a preset's values. A key marked **Behaviour** can change what a program computes, and the rest only how long it takes.

This page is generated from the same definitions as the loader, by ` + "`" + updateCommand + "`.\n"

func reference() string {
	var page strings.Builder
	page.WriteString(referenceHead)
	section := func(path, meaning string, field *config.Field) {
		fmt.Fprintf(&page, "\n## %s\n\n%s\n\n%s", path, meaning, field.Reference(path))
	}
	for _, field := range config.For[configs.Machine]().Fields {
		if field.Name != "units" {
			section(field.Name, field.Meaning(""), field)
			continue
		}
		for _, unit := range append(slices.Clip(field.Fields), field.Element) {
			section("units."+unit.Name, unit.Meaning("units"), unit)
		}
	}
	fmt.Fprintf(&page, "\n## An experiment\n\n%s", config.For[File]().Reference(""))
	return page.String()
}

func TestGeneratedDocs(t *testing.T) {
	for name, want := range map[string]string{
		"docs/keys.md": reference(), "docs/schema/machine.json": string(config.MachineSchema[configs.Machine]()), "docs/schema/experiment.json": string(Schema()),
	} {
		path := testenv.Path(t, name)
		if *update {
			require.NoError(t, os.WriteFile(path, []byte(want), 0o666))
		}
		got, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.True(t, string(got) == want, "%s is stale; run: %s", name, updateCommand)
	}
}

func TestEveryKeyHasHelpAndEveryNumberALimit(t *testing.T) {
	for _, key := range append(config.For[configs.Machine]().All(), config.For[File]().All()...) {
		assert.NotEmpty(t, key.Help, key.Path)
		if low, high := key.Bounds(); key.Numeric() && key.Choices() == nil {
			assert.True(t, low >= 0 && high < 1<<62, "%s needs a min and a max", key.Path)
		}
	}
}
