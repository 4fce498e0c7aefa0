// Package starter holds the files that `cyclesweep init` writes. Its unit computes CRC-32, alike in each language.
package starter

import (
	"bytes"
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/suggest"
)

//go:embed plain unit c verilog go
var folders embed.FS

// Languages are those that a starter's unit may be in.
var Languages = []string{"c", "verilog", "go"}

// cellLibrary is where Debian's qflow-tech-osu018 puts one.
const cellLibrary = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib"

// Files returns a starter with a unit in that language, or for "" one with no unit of its own.
func Files(language string) (map[string][]byte, error) {
	layers := []string{"plain"}
	if slices.Contains(Languages, strings.ToLower(language)) {
		layers = []string{"unit", strings.ToLower(language)}
	} else if language != "" {
		return nil, fmt.Errorf("there is no starter in %q; %s", language, suggest.Hint(language, Languages, "choose from"))
	}
	files := map[string][]byte{}
	for _, layer := range layers {
		entries, _ := folders.ReadDir(layer) // it is embedded
		for _, entry := range entries {
			// A folder with a go.mod could not be embedded.
			files[strings.TrimSuffix(entry.Name(), ".txt")], _ = fs.ReadFile(folders, layer+"/"+entry.Name())
		}
	}
	if files["main.go"] != nil {
		tieToThisBuild(files)
		files["guest.c"] = append([]byte("//go:build ignore\n\n"), files["guest.c"]...) // the Go tool refuses C beside Go
	}
	if _, err := os.Stat(cellLibrary); err != nil { // Yosys alone can still count LUTs
		files["machine.yaml"] = bytes.Replace(files["machine.yaml"], []byte("{liberty: "+cellLibrary+"}"), []byte("{fpga: ice40}"), 1)
	}
	return files, nil
}

// NextSteps says what to type once the files are in a folder.
func NextSteps(folder, language string) string {
	in := func(name string) string { return shellWord(filepath.Join(folder, name)) }
	tool := "cyclesweep"
	switch strings.ToLower(language) {
	case "":
		return "Wrote an experiment and its machine. Run it with: cyclesweep sweep " + in("experiment.yaml") + "\n"
	case "go":
		tool = shellWord(filepath.Clean(folder) + string(filepath.Separator) + tool)
	}
	return fmt.Sprintf("Wrote a CRC-32 unit, a guest that uses it and an experiment. Build the guest, and sweep:\n  sh %s\n  %s sweep %s\n",
		in("build.sh"), tool, in("experiment.yaml"))
}

var plainWord = regexp.MustCompile(`^[\w./:\\-]+$`)

func shellWord(text string) string {
	if plainWord.MatchString(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
