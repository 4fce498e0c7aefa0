package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

// answers are the host's errors that follow from what a granted folder holds and what the guest asked of it.
// Any other, such as a full disk, a quota or too many open files, would not come on another host or another day.
// Nor would the host's permissions: the guest's own are simulated.
var answers = []error{
	fs.ErrNotExist, fs.ErrExist, syscall.ENOTEMPTY, syscall.ENOTDIR, syscall.EISDIR, syscall.ELOOP,
	syscall.ENAMETOOLONG, syscall.EINVAL, syscall.EBADF,
}

// Trouble returns the first failure that was the host's own. The guest has then met a limit that it was not given,
// and its run must not count.
func (t *Tree) Trouble() error { return t.trouble }

// noted returns err, having kept it if it is the host's trouble. What is kept holds no host path.
func (t *Tree) noted(err error) error {
	number, fromHost := errors.AsType[syscall.Errno](err)
	if fromHost && t.trouble == nil && !slices.ContainsFunc(answers, number.Is) && !slices.Contains(answers, error(number)) {
		t.trouble = fmt.Errorf("the host failed on one of the program's files: %w; that is no part of the simulated machine, "+
			"so mend it (the granted folders and their permissions, TMPDIR or ulimit) and run again", number)
	}
	return err
}

// refusal translates the host's error. The one with no number is os.Root's: the path leads out of the folder.
func (t *Tree) refusal(err error) errno.Errno { return errno.Of(t.noted(err), errno.EACCES) }

// File is an open file of the host, whose failures its tree hears of.
type File struct {
	host *os.File
	tree *Tree
}

// ReadAt implements io.ReaderAt.
func (f *File) ReadAt(data []byte, offset int64) (int, error) {
	n, err := f.host.ReadAt(data, offset)
	return n, f.tree.noted(err)
}

// WriteAt implements io.WriterAt.
func (f *File) WriteAt(data []byte, offset int64) (int, error) {
	n, err := f.host.WriteAt(data, offset)
	return n, f.tree.noted(err)
}

// Truncate changes the file's size.
func (f *File) Truncate(size int64) error { return f.tree.noted(f.host.Truncate(size)) }

// Close is where a network file system reports a quota.
func (f *File) Close() error { return f.tree.noted(f.host.Close()) }

// Size returns the file's size.
func (f *File) Size() int64 {
	info, err := f.host.Stat()
	if f.tree.noted(err) != nil {
		return 0
	}
	return info.Size()
}
