package starter

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"runtime/debug"
)

const module = "github.com/cyclesweep/cyclesweep"

// tieToThisBuild has a unit in Go build against the cyclesweep that wrote it, and not against whichever is the latest.
func tieToThisBuild(files map[string][]byte) {
	lines := fmt.Sprintf("// To build against your own checkout: go mod edit -replace %s=FOLDER\n", module)
	if version := downloadedVersion(); version != "" {
		lines = fmt.Sprintf("require %s %s\n", module, version)
	} else if folder := checkout(); folder != "" {
		lines = fmt.Sprintf("require %s v0.0.0\n\nreplace %[1]s => %q\n", module, filepath.ToSlash(folder))
		files["go.sum"], _ = os.ReadFile(filepath.Join(folder, "go.sum")) // it only spares Go a look-up
	}
	files["go.mod"] = fmt.Appendf(files["go.mod"], "\n%s", lines)
}

// downloadedVersion is empty for a build from a checkout, whose version nobody else may have.
func downloadedVersion() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, m := range append(info.Deps, &info.Main) {
			if m.Path == module && m.Sum != "" && m.Replace == nil {
				return m.Version
			}
		}
	}
	return ""
}

var moduleLine = regexp.MustCompile(`(?m)^module ` + regexp.QuoteMeta(module) + `\s*$`)

// checkout looks for the source where it was compiled, which -trimpath hides, and then around the executable and the current folder.
func checkout() string {
	_, compiled, _, _ := runtime.Caller(0)
	executable, _ := os.Executable()
	current, _ := os.Getwd()
	for _, folder := range []string{compiled, executable, current} {
		for ; filepath.IsAbs(folder) && folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
			if text, _ := os.ReadFile(filepath.Join(folder, "go.mod")); moduleLine.Match(text) {
				return folder
			}
		}
	}
	return ""
}
