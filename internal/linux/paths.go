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

// resolve reads a name from the guest, and walks it from an open folder or the working one.
func (p *Process) resolve(fd, address uint64, follow bool) string {
	name, from := p.loadString(address), p.folder
	insist(name != "", errno.ENOENT)
	if name[0] != '/' && uint32(fd) != atWorkingFolder {
		info := p.description(fd).info()
		insist(info.Kind == sandbox.Folder, errno.ENOTDIR)
		from = info.Path
	}
	path, failure := p.tree.Resolve(from, name, follow)
	if failure != 0 {
		p.noteMissing(path)
	}
	insist(failure == 0, failure)
	return path
}

// path resolves a name for a call that acts on a link itself, and not on its target.
func (p *Process) path(fd, address uint64) string { return p.resolve(fd, address, false) }

func (p *Process) lookUp(path string) (sandbox.Info, errno.Errno) {
	if d := p.device(path); d != nil {
		return d.info(), 0
	}
	info, failure := p.tree.Stat(path)
	if failure != 0 {
		p.noteMissing(path)
	}
	return info, failure
}

func (p *Process) noteMissing(path string) {
	if top, _, _ := strings.Cut(strings.TrimPrefix(path, "/"), "/"); !p.tree.Granted(path) && !slices.Contains(systemFolders, top) {
		p.ungranted = strings.TrimPrefix(path, sandbox.Home+"/")
	}
}

// systemFolders are where runtimes look for files that they can do without.
var systemFolders = []string{"proc", "sys", "etc", "usr", "lib", "dev"}

// Ungranted returns the last path that the guest looked for outside its folders, or nothing.
func (p *Process) Ungranted() string { return p.ungranted }

// existing is lookUp for a call that needs the file to be there.
func (p *Process) existing(path string) sandbox.Info {
	info, failure := p.lookUp(path)
	insist(failure == 0, failure)
	return info
}

var standardStreams = []string{"/dev/stdin", "/dev/stdout", "/dev/stderr"}

func (p *Process) openat(a args) result {
	flags := a[2]
	exclusive := flags&(oCreate|oExclusive) == oCreate|oExclusive
	path := p.resolve(a[0], a[1], flags&oNoFollow == 0 && !exclusive)
	insist(flags&accessMode != accessMode, errno.EINVAL)
	insist(flags&oCreate == 0 || !strings.HasSuffix(p.loadString(a[1]), "/"), errno.EISDIR)
	if fd := slices.Index(standardStreams, path); fd >= 0 {
		return p.duplicate(p.description(uint64(fd)), 0, flags&oCloseOnExec != 0)
	}
	info, failure := p.lookUp(path)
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
	host, failure := p.tree.Open(path, hostFlags(flags), p.newMode(a[3]))
	if failure != 0 {
		return fail(failure)
	}
	info, _ = p.tree.Stat(path)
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
	wanted := uint32(a[2]) & 7 << 6
	insist(p.existing(p.resolve(a[0], a[1], true)).Mode&wanted == wanted, errno.EACCES)
	return 0
}

const permissionBits = 0o7777

func (p *Process) newMode(mode uint64) uint32 { return uint32(mode &^ p.umask & permissionBits) }

func (p *Process) fchmodat(a args) result {
	return fail(p.tree.Chmod(p.existing(p.resolve(a[0], a[1], true)).Path, uint32(a[2])&permissionBits))
}

func (p *Process) fchmod(a args) result {
	return fail(p.tree.Chmod(p.existing(p.description(a[0]).info().Path).Path, uint32(a[1])&permissionBits))
}

// utimensat changes nothing, since the tree keeps no times.
func (p *Process) utimensat(a args) result {
	if a[1] == 0 {
		return p.accepted(a)
	}
	p.existing(p.resolve(a[0], a[1], a[3]&atNoFollow == 0))
	return 0
}

func (p *Process) mkdirat(a args) result {
	return fail(p.tree.Mkdir(p.path(a[0], a[1]), p.newMode(a[2])))
}

func (p *Process) unlinkat(a args) result {
	insist(a[2]&atRemoveFolder == 0 || !endsInDots(p.loadString(a[1])), errno.EINVAL)
	return fail(p.tree.Remove(p.path(a[0], a[1]), a[2]&atRemoveFolder != 0))
}

// endsInDots reports whether a name's last element is "." or "..", by which a folder cannot be removed or renamed.
func endsInDots(name string) bool {
	name = "/" + strings.TrimRight(name, "/")
	return strings.HasSuffix(name, "/.") || strings.HasSuffix(name, "/..")
}

func (p *Process) linkat(a args) result {
	return fail(p.tree.Link(p.path(a[0], a[1]), p.path(a[2], a[3])))
}

func (p *Process) symlinkat(a args) result {
	target := p.loadString(a[0])
	insist(target != "", errno.ENOENT)
	return fail(p.tree.Symlink(target, p.path(a[1], a[2])))
}

func (p *Process) renameat2(a args) result {
	const noReplace = 1
	from, to := p.path(a[0], a[1]), p.path(a[2], a[3])
	insist(a[4]&^noReplace == 0, errno.EINVAL)
	insist(!endsInDots(p.loadString(a[1])) && !endsInDots(p.loadString(a[3])), errno.EBUSY)
	_, failure := p.lookUp(to)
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
	return p.enter(p.existing(p.resolve(atWorkingFolder, a[0], true)))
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
