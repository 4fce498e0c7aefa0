package experiment

import (
	"path/filepath"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/sim"
)

// ParseFolder reads PATH, PATH:ro or PATH:rw. The guest finds the folder at PATH as it is written.
func ParseFolder(text string) sim.Folder {
	host, writable := strings.CutSuffix(text, ":rw")
	if !writable {
		host = strings.TrimSuffix(host, ":ro")
	}
	return sim.Folder{Host: host, Guest: filepath.ToSlash(host[len(filepath.VolumeName(host)):]), Writable: writable}
}
