package linux

import (
	"os"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

func (p *Process) openat(a args) result {
	flags := a[2]
	if flags&oPath != 0 {
		flags &= oPath | oDirectory | oNoFollow | oCloseOnExec
	}
	insist(flags&oCreate == 0 || !strings.HasSuffix(p.loadString(a[1]), "/"), errno.EISDIR)
	exclusive := flags&(oCreate|oExclusive) == oCreate|oExclusive
	return p.open(p.resolve(a[0], a[1], flags&oNoFollow == 0 && !exclusive), flags, p.newMode(a[3]))
}

func (p *Process) open(path string, flags uint64, mode uint32) result {
	insist(flags&accessMode != accessMode, errno.EINVAL)
	if flags&oTemporary != 0 {
		return p.openTemporary(path, flags, mode)
	}
	if fd := slices.Index(standardStreams, path); fd >= 0 {
		return p.duplicate(p.description(uint64(fd)), 0, flags&oCloseOnExec != 0)
	}
	if f, info, ok := p.madeUpFile(path); ok && flags&(accessMode|oCreate|oDirectory) == readOnly {
		return p.install(f, info, flags)
	}
	info, failure := p.lookUp(path)
	switch {
	case failure != 0 && (failure != errno.ENOENT || flags&oCreate == 0):
		return fail(failure)
	case failure == 0 && flags&(oCreate|oExclusive) == oCreate|oExclusive:
		return fail(errno.EEXIST)
	case flags&oDirectory != 0 && info.Kind != sandbox.Folder:
		return fail(errno.ENOTDIR)
	case flags&oPath != 0:
		return p.install(inert{}, info, flags)
	case info.Kind == sandbox.Folder:
		insist(flags&(accessMode|oCreate) == readOnly, errno.EISDIR)
		insist(info.Mode()&sandbox.MayRead != 0, errno.EACCES)
		return p.install(&folder{}, info, flags)
	case info.Kind == sandbox.Link:
		return fail(errno.ELOOP)
	case p.device(path) != nil:
		return p.install(p.device(path), info, flags)
	}
	host, failure := p.tree.Open(path, hostFlags(flags), mode)
	if failure != 0 {
		return fail(failure)
	}
	if info, failure = p.tree.Stat(path); failure != 0 {
		host.Close()
		return fail(failure)
	}
	f := &regular{process: p, node: info.Node, content: hostFile{host}}
	fd := p.install(f, info, flags)
	if fd >= 0 && flags&oTruncate != 0 {
		if failure = f.resize(0); failure != 0 {
			p.release(int(fd))
			return fail(failure)
		}
	}
	return fd
}

// hostFlags leaves out appending and truncating, which the kernel does itself.
func hostFlags(flags uint64) int {
	host := [...]int{os.O_RDONLY, os.O_WRONLY, os.O_RDWR}[flags&accessMode]
	if flags&oTruncate != 0 && flags&accessMode == readOnly {
		host = os.O_RDWR
	}
	for guest, flag := range map[uint64]int{oCreate: os.O_CREATE, oExclusive: os.O_EXCL} {
		if flags&guest != 0 {
			host |= flag
		}
	}
	return host
}

// openTemporary makes a file with no name. It reaches nothing of the host, so tmpfile needs no grant of /tmp.
func (p *Process) openTemporary(folder string, flags uint64, mode uint32) result {
	insist(flags&accessMode != readOnly, errno.EINVAL)
	if folder != "/tmp" {
		info := p.existing(folder)
		insist(info.Kind == sandbox.Folder, errno.ENOTDIR)
		insist(!info.ReadOnly, errno.EROFS)
	}
	return p.installInMemory(flags, mode)
}

func (p *Process) memfdCreate(a args) result {
	const closeOnExec = 1
	p.loadString(a[0])
	flags := uint64(readWrite)
	if a[1]&closeOnExec != 0 {
		flags |= oCloseOnExec
	}
	return p.installInMemory(flags, 0o777)
}

func (p *Process) installInMemory(flags uint64, mode uint32) result {
	info := p.tree.Unnamed(sandbox.Regular, mode)
	info.Links = 0
	content := newMemoryFile(&p.inMemory, int64(p.config.MemoryLimit))
	return p.install(&regular{process: p, node: info.Node, content: content}, info, flags)
}
