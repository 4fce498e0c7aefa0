// Package errno has Linux's error numbers, which are not the host's.
package errno

import (
	"errors"
	"io/fs"
	"syscall"
)

// Errno is a Linux error number. Zero is success.
type Errno int

// The errors that a guest can meet.
const (
	EPERM        Errno = 1
	ENOENT       Errno = 2
	ESRCH        Errno = 3
	EINTR        Errno = 4
	EIO          Errno = 5
	ENXIO        Errno = 6
	EBADF        Errno = 9
	ECHILD       Errno = 10
	EAGAIN       Errno = 11
	ENOMEM       Errno = 12
	EACCES       Errno = 13
	EFAULT       Errno = 14
	EBUSY        Errno = 16
	EEXIST       Errno = 17
	EXDEV        Errno = 18
	ENODEV       Errno = 19
	ENOTDIR      Errno = 20
	EISDIR       Errno = 21
	EINVAL       Errno = 22
	EMFILE       Errno = 24
	ENOTTY       Errno = 25
	EFBIG        Errno = 27
	ENOSPC       Errno = 28
	ESPIPE       Errno = 29
	EROFS        Errno = 30
	EPIPE        Errno = 32
	ERANGE       Errno = 34
	EDEADLK      Errno = 35
	ENAMETOOLONG Errno = 36
	ENOSYS       Errno = 38
	ENOTEMPTY    Errno = 39
	ELOOP        Errno = 40
	EOPNOTSUPP   Errno = 95
	ETIMEDOUT    Errno = 110
)

// fromHost is searched in order: ENOTEMPTY also counts as fs.ErrExist.
var fromHost = []struct {
	host  error
	guest Errno
}{
	{syscall.ENOTEMPTY, ENOTEMPTY}, {syscall.ENOTDIR, ENOTDIR}, {syscall.EISDIR, EISDIR}, {syscall.ELOOP, ELOOP},
	{syscall.ENAMETOOLONG, ENAMETOOLONG}, {syscall.ENOSPC, ENOSPC}, {syscall.EROFS, EROFS}, {syscall.EINVAL, EINVAL},
	{syscall.EPIPE, EPIPE}, {syscall.EMFILE, EMFILE}, {syscall.EIO, EIO}, {syscall.EPERM, EPERM}, {syscall.EFBIG, EFBIG},
	{fs.ErrNotExist, ENOENT}, {fs.ErrExist, EEXIST}, {fs.ErrPermission, EACCES},
}

// Of translates an error of the host, or returns the fallback if Linux has no number for it.
func Of(err error, fallback Errno) Errno {
	if err == nil {
		return 0
	}
	for _, e := range fromHost {
		if errors.Is(err, e.host) {
			return e.guest
		}
	}
	return fallback
}
