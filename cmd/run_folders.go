package cmd

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep"
	"github.com/cyclesweep/cyclesweep/internal/sweep/experiment"
)

// grantedFolders shows each folder at its path as typed. Whatever part of the working folder a grant covers also
// goes in the guest's, so that a relative path means to the guest what it means to the user. The folder's
// absolute path works too if the guest is told it anyway, in one of its arguments or variables.
func grantedFolders(dirs, told []string) []cyclesweep.Folder {
	var aliases, typed []cyclesweep.Folder
	here := realPath(".")
	for _, dir := range dirs {
		folder := experiment.ParseFolder(dir)
		typed = append(typed, folder)
		granted := realPath(folder.Host)
		if path, ok := within(here, granted); ok {
			aliases = append(aliases, cyclesweep.Folder{Host: folder.Host, Guest: filepath.ToSlash(path), Writable: folder.Writable})
		}
		if absolute, err := filepath.Abs(folder.Host); err == nil && realPath(absolute) == granted &&
			slices.ContainsFunc(told, func(text string) bool { return strings.Contains(text, absolute) }) {
			alias := experiment.ParseFolder(absolute)
			alias.Host, alias.Writable = folder.Host, folder.Writable
			aliases = append(aliases, alias)
		}
		for _, above := range []string{".", "..", "../.."} { // as many as the guest's working folder has
			if _, ok := within(granted, realPath(above)); ok {
				aliases = append(aliases, cyclesweep.Folder{Host: above, Guest: above, Writable: folder.Writable})
			}
		}
	}
	return append(aliases, typed...)
}

// within returns a real path relative to a folder, if it lies there.
func within(folder, path string) (string, bool) {
	relative, err := filepath.Rel(folder, path)
	return relative, folder != "" && path != "" && err == nil && filepath.IsLocal(relative)
}

// realPath returns an absolute path without links, or nothing if there is no such file.
func realPath(path string) string {
	if !filepath.IsAbs(path) {
		here, _ := os.Getwd()
		path = here + string(filepath.Separator) + path // not Join, which would take ".." before links
	}
	resolved, _ := filepath.EvalSymlinks(path)
	return resolved
}
