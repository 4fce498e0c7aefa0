package linux

import (
	"os"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/linux/sandbox"
)

// The flags of the calls whose names end in "at".
const (
	atWorkingFolder = 1<<32 - 100 // a descriptor is 32 bits
	atNoFollow      = 0x100
	atRemoveFolder  = 0x200
	atEmptyPath     = 0x1000
)

// path reads a name from the guest, and resolves it from an open folder or the working one.
func (p *Process) path(fd, address uint64) string {
	name, from := p.loadString(address), p.folder
	insist(name != "", errno.ENOENT)
	if name[0] != '/' && uint32(fd) != atWorkingFolder {
		info := p.description(fd).info()
		insist(info.Kind == sandbox.Folder, errno.ENOTDIR)
		from = info.Path
	}
	path := sandbox.Join(from, name)
	if strings.HasSuffix(name, "/") || strings.HasSuffix(name, "/.") {
		info, failure := p.lookUp(path, true)
		insist(failure != 0 || info.Kind == sandbox.Folder, errno.ENOTDIR)
	}
	return path
}

func (p *Process) lookUp(path string, follow bool) (sandbox.Info, errno.Errno) {
	if d := p.device(path); d != nil {
		return d.info(), 0
	}
	return p.tree.Stat(path, follow)
}

// existing is lookUp for a call that needs the file to be there.
func (p *Process) existing(path string, follow bool) sandbox.Info {
	info, failure := p.lookUp(path, follow)
	insist(failure == 0, failure)
	return info
}

var standardStreams = []string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}

func (p *Process) openat(a args) result {
	path, flags := p.path(a[0], a[1]), a[2]
	insist(flags&accessMode != accessMode, errno.EINVAL)
	if fd := slices.Index(standardStreams, path); fd >= 0 {
		return p.duplicate(p.description(uint64(fd)), 0, flags&oCloseOnExec != 0)
	}
	exclusive := flags&(oCreate|oExclusive) == oCreate|oExclusive
	info, failure := p.lookUp(path, flags&oNoFollow == 0 && !exclusive)
	switch {
	case failure != 0 && (failure != errno.ENOENT || flags&oCreate == 0):
		return fail(failure)
	case failure == 0 && exclusive:
		return fail(errno.EEXIST)
	case info.Kind == sandbox.Folder:
		insist(flags&(accessMode|oCreate) == readOnly, errno.EISDIR)
		return p.install(&folder{opened: info}, flags)
	case flags&oDirectory != 0:
		return fail(errno.ENOTDIR)
	case info.Kind == sandbox.Link:
		return fail(errno.ELOOP)
	case p.device(path) != nil:
		return p.install(p.device(path), flags)
	}
	host, failure := p.tree.Open(path, hostFlags(flags))
	if failure != 0 {
		return fail(failure)
	}
	info, _ = p.tree.Stat(path, true)
	return p.install(&regular{host: host, opened: info}, flags)
}

// hostFlags leaves out appending, which the description does itself.
func hostFlags(flags uint64) int {
	host := [...]int{os.O_RDONLY, os.O_WRONLY, os.O_RDWR}[flags&accessMode]
	for guest, flag := range map[uint64]int{oCreate: os.O_CREATE, oExclusive: os.O_EXCL, oTruncate: os.O_TRUNC} {
		if flags&guest != 0 {
			host |= flag
		}
	}
	return host
}

func (p *Process) truncate(a args) result {
	fd := p.openat(args{atWorkingFolder, a[0], writeOnly})
	if fd < 0 {
		return fd
	}
	defer p.release(int(fd))
	return p.ftruncate(args{uint64(fd), a[1]})
}

func (p *Process) faccessat(a args) result {
	const mayExecute, mayWrite = 1, 2
	info := p.existing(p.path(a[0], a[1]), true)
	insist(a[2]&mayWrite == 0 || info.Writable, errno.EROFS)
	insist(a[2]&mayExecute == 0 || info.Kind == sandbox.Folder, errno.EACCES)
	return 0
}

// setAttributes answers chmod and utimensat. The tree keeps no modes or times, like a FAT file system.
func (p *Process) setAttributes(a args) result {
	if a[1] == 0 {
		return p.accepted(a)
	}
	insist(p.existing(p.path(a[0], a[1]), true).Writable, errno.EROFS)
	return 0
}

func (p *Process) mkdirat(a args) result { return fail(p.tree.Mkdir(p.path(a[0], a[1]))) }

func (p *Process) unlinkat(a args) result {
	return fail(p.tree.Remove(p.path(a[0], a[1]), a[2]&atRemoveFolder != 0))
}

func (p *Process) linkat(a args) result {
	return fail(p.tree.Link(p.path(a[0], a[1]), p.path(a[2], a[3])))
}

func (p *Process) symlinkat(a args) result {
	return fail(p.tree.Symlink(p.loadString(a[0]), p.path(a[1], a[2])))
}

func (p *Process) renameat2(a args) result {
	const noReplace = 1
	from, to := p.path(a[0], a[1]), p.path(a[2], a[3])
	insist(a[4]&^noReplace == 0, errno.EINVAL)
	_, failure := p.lookUp(to, false)
	insist(a[4] == 0 || failure != 0, errno.EEXIST)
	return fail(p.tree.Rename(from, to))
}

func (p *Process) readlinkat(a args) result {
	insist(int32(a[3]) > 0, errno.EINVAL)
	target, failure := p.tree.Readlink(p.path(a[0], a[1]))
	if failure != 0 {
		return fail(failure)
	}
	n := min(len(target), int(int32(a[3])))
	store(p, a[2], []byte(target[:n]))
	return result(n)
}

func (p *Process) getcwd(a args) result {
	path := append([]byte(p.folder), 0)
	insist(uint64(len(path)) <= a[1], errno.ERANGE)
	store(p, a[0], path)
	return result(len(path))
}

func (p *Process) chdir(a args) result {
	return p.enter(p.existing(p.path(atWorkingFolder, a[0]), true))
}
func (p *Process) fchdir(a args) result { return p.enter(p.description(a[0]).info()) }

func (p *Process) enter(info sandbox.Info) result {
	insist(info.Kind == sandbox.Folder, errno.ENOTDIR)
	p.folder = info.Path
	return 0
}

func (p *Process) setUmask(a args) result {
	old := p.umask
	p.umask = a[0] & 0o777
	return result(old)
}
