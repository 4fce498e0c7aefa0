package sweep

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/internal/sweep/store"
)

// A scratch is what one point may write in: a working folder, and a copy of each writable grant.
// No point sees what another wrote, so the order in which they run cannot matter.
type scratch struct {
	folders []scratchFolder
	spares  spareFolders
}

// spareFolders holds temporary folders that a point left empty, for the next one.
// Jobs that made and removed one for each small run would queue for the disk.
type spareFolders chan string

func (s spareFolders) take() (string, error) {
	select {
	case host := <-s:
		return host, nil
	default:
		return os.MkdirTemp("", "cyclesweep-")
	}
}

// giveBack removes the folder, unless it is empty and there is room for it.
func (s spareFolders) giveBack(host string) {
	if entries, err := os.ReadDir(host); err == nil && len(entries) == 0 {
		select {
		case s <- host:
			return
		default:
		}
	}
	os.RemoveAll(host)
}

// remove is for when no point is running.
func (s spareFolders) remove() {
	for len(s) > 0 {
		os.RemoveAll(<-s)
	}
}

type scratchFolder struct {
	host, keptAs string
	before       store.Key
}

// newScratch makes the folders, and gives them and the read-only ones to the job.
func newScratch(grants []grant, output string, spares spareFolders, job *sim.Job) (s *scratch, err error) {
	s = &scratch{spares: spares}
	if job.Scratch, err = s.add("", "scratch", output); err != nil {
		return nil, err
	}
	for i, granted := range grants {
		if granted.Writable {
			keptAs := strconv.Itoa(i+1) + "-" + folderName(filepath.Base(granted.Guest))
			if granted.Host, err = s.add(granted.Host, keptAs, output); err != nil {
				s.remove()
				return nil, err
			}
		}
		job.Folders = append(job.Folders, granted.Folder)
	}
	return s, nil
}

// add makes a temporary folder, as a copy of the original if there is one.
func (s *scratch) add(original, keptAs, output string) (string, error) {
	host, err := s.spares.take()
	if err != nil {
		return "", err
	}
	folder := scratchFolder{host: host, keptAs: keptAs}
	if original != "" {
		if err = copyFolder(host, original, output); err == nil {
			folder.before, err = digestFolder(host, "")
		}
	}
	s.folders = append(s.folders, folder)
	return host, err
}

func keptFolder(output string, key store.Key) string {
	return filepath.Join(output, "files", key.String())
}

// keep copies the folders that the guest changed into the output folder, and reports whether there were any.
// Their place is named by what they hold, so runs that write the same share one copy.
func (s *scratch) keep(output string) (name store.Key, kept bool, err error) {
	if s.size() > maxInput {
		return name, false, errTooMuchWritten
	}
	changed := map[scratchFolder]store.Key{}
	for _, folder := range s.folders {
		after, err := digestFolder(folder.host, "")
		if err != nil {
			return name, false, err
		}
		if after != folder.before {
			changed[folder], name = after, store.Hash(name[:], []byte(folder.keptAs), after[:])
		}
	}
	for folder, after := range changed {
		destination := filepath.Join(keptFolder(output, name), folder.keptAs)
		if there, err := digestFolder(destination, ""); err == nil && there == after {
			continue
		}
		if err := copyFolder(destination, folder.host, ""); err != nil {
			return name, false, err
		}
	}
	return name, len(changed) > 0, nil
}

var errTooMuchWritten = fmt.Errorf("the program's writable folders hold more than %d MiB, so they were not kept", maxInput>>20)

func (s *scratch) size() (total int64) {
	for _, folder := range s.folders {
		// keep meets and reports any error when it reads the files.
		_ = walkGranted(folder.host, "", func(_ string, entry fs.DirEntry) error {
			info, err := entry.Info()
			if err == nil && entry.Type().IsRegular() {
				total += min(info.Size(), maxInput+1)
			}
			return err
		})
	}
	return total
}

func (s *scratch) remove() {
	for _, folder := range s.folders {
		s.spares.giveBack(folder.host)
	}
}

// copyFolder overwrites what is there, unlike os.CopyFS: a killed sweep may have left half a copy.
func copyFolder(to, from, output string) error {
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	return walkGranted(from, output, func(relative string, entry fs.DirEntry) error {
		source, target := filepath.Join(from, relative), filepath.Join(to, relative)
		if entry.IsDir() {
			return os.MkdirAll(target, 0o777)
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if entry.Type().IsRegular() {
			return copyFile(target, source, 0o666)
		}
		if entry.Type() != fs.ModeSymlink {
			return nil
		}
		link, err := os.Readlink(source)
		if err == nil {
			err = os.Symlink(link, target)
		}
		if errors.Is(err, fs.ErrExist) {
			return nil
		}
		return err
	})
}

func copyFile(to, from string, mode fs.FileMode) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
