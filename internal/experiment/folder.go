package experiment

import (
	"path/filepath"
	"strings"

	"github.com/cyclesweep/cyclesweep"
)

// ParseFolder reads PATH, PATH:ro or PATH:rw. The guest finds the folder at PATH as it is written.
func ParseFolder(text string) cyclesweep.Folder {
	host, writable := strings.CutSuffix(text, ":rw")
	if !writable {
		host = strings.TrimSuffix(host, ":ro")
	}
	return cyclesweep.Folder{Host: host, Guest: filepath.ToSlash(host[len(filepath.VolumeName(host)):]), Writable: writable}
}
