package linux

import (
	"path"
	"slices"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/sandbox"
)

// The flags of the calls whose names end in "at".
const (
	atWorkingFolder = 1<<32 - 100 // a descriptor is 32 bits
	atNoFollow      = 0x100
	atRemoveFolder  = 0x200
	atFollow        = 0x400
	atEmptyPath     = 0x1000
)

// resolve reads a name from the guest, and walks it from an open folder or the working one.
func (p *Process) resolve(fd, address uint64, follow bool) string {
	return p.resolveName(fd, p.loadString(address), follow)
}

func (p *Process) resolveName(fd uint64, name string, follow bool) string {
	from := p.folder
	insist(name != "", errno.ENOENT)
	if name[0] != '/' {
		from = p.infoAt(fd)
		insist(from.Kind == sandbox.Folder, errno.ENOTDIR)
		insist(from.Links > 0, errno.ENOENT)
	}
	path, failure := p.tree.Resolve(from.Path, name, follow)
	if failure != 0 {
		p.noteMissing(path)
	}
	insist(failure == 0, failure)
	return path
}

// infoAt describes an open file or the working folder.
func (p *Process) infoAt(fd uint64) sandbox.Info {
	if uint32(fd) == atWorkingFolder {
		return p.folder
	}
	return p.description(fd).info()
}

// fileAt finds the file that a descriptor, a name and the flags of an "at" call stand for.
func (p *Process) fileAt(fd, name, flags uint64) sandbox.Info {
	if flags&atEmptyPath != 0 && (name == 0 || p.loadString(name) == "") {
		return p.infoAt(fd)
	}
	return p.existing(p.resolve(fd, name, flags&atNoFollow == 0))
}

// entry resolves a name that is to be made, moved or removed. A link at its end is not followed even if a slash
// comes after it, which only says that the name must be a folder's.
func (p *Process) entry(fd, address uint64) (path string, slashed bool) {
	name := p.loadString(address)
	if trimmed := strings.TrimRight(name, "/"); trimmed != "" {
		name, slashed = trimmed, trimmed != name
	}
	return p.resolveName(fd, name, false), slashed
}

// newEntry is entry for a link that is to be made.
func (p *Process) newEntry(fd, address uint64) string {
	path, slashed := p.entry(fd, address)
	_, failure := p.tree.Stat(path)
	insist(failure != 0, errno.EEXIST)
	insist(!slashed, errno.ENOENT)
	return path
}

func (p *Process) lookUp(path string) (sandbox.Info, errno.Errno) {
	if fd := slices.Index(standardStreams, path); fd >= 0 {
		return p.description(uint64(fd)).info(), 0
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
	if _, info, ok := p.madeUpFile(path); ok {
		return info
	}
	info, failure := p.lookUp(path)
	insist(failure == 0, failure)
	return info
}

func (p *Process) mkdirat(a args) result {
	path, _ := p.entry(a[0], a[1])
	return fail(p.tree.Mkdir(path, p.newMode(a[2])))
}

func (p *Process) unlinkat(a args) result {
	insist(a[2]&atRemoveFolder == 0 || !endsInDots(p.loadString(a[1])), errno.EINVAL)
	path, slashed := p.entry(a[0], a[1])
	insist(!slashed || p.existing(path).Kind == sandbox.Folder, errno.ENOTDIR)
	return fail(p.tree.Remove(path, a[2]&atRemoveFolder != 0))
}

// endsInDots reports whether a name's last element is "." or "..", by which a folder cannot be removed or renamed.
func endsInDots(name string) bool {
	name = "/" + strings.TrimRight(name, "/")
	return strings.HasSuffix(name, "/.") || strings.HasSuffix(name, "/..")
}

func (p *Process) linkat(a args) result {
	source := p.existing(p.resolve(a[0], a[1], a[4]&atFollow != 0))
	return fail(p.tree.Link(source.Path, p.newEntry(a[2], a[3])))
}

func (p *Process) symlinkat(a args) result {
	target := p.loadString(a[0])
	insist(target != "", errno.ENOENT)
	return fail(p.tree.Symlink(target, p.newEntry(a[1], a[2])))
}

func (p *Process) renameat2(a args) result {
	const noReplace = 1
	from, fromSlashed := p.entry(a[0], a[1])
	to, toSlashed := p.entry(a[2], a[3])
	insist(a[4]&^noReplace == 0, errno.EINVAL)
	insist(!endsInDots(p.loadString(a[1])) && !endsInDots(p.loadString(a[3])), errno.EBUSY)
	_, failure := p.lookUp(to)
	insist(a[4] == 0 || failure != 0, errno.EEXIST)
	insist(!fromSlashed && !toSlashed || p.existing(from).Kind == sandbox.Folder, errno.ENOTDIR)
	failure = p.tree.Rename(from, to)
	insist(failure == 0, failure)
	follow := func(folder *sandbox.Info) {
		if rest, moved := sandbox.Below(from, folder.Path); moved {
			folder.Path = path.Join(to, rest)
		}
	}
	follow(&p.folder)
	for _, d := range p.descriptors {
		if d.open != nil {
			follow(&d.open.opened)
		}
	}
	return 0
}

func (p *Process) readlinkat(a args) result {
	insist(int32(a[3]) > 0, errno.EINVAL)
	link := p.resolve(a[0], a[1], false)
	target, failure := p.tree.Readlink(link)
	if link == ownExecutable {
		target, failure = p.program.opened.Path, 0
	} else if _, _, madeUp := p.madeUpFile(link); madeUp {
		failure = errno.EINVAL
	}
	if failure != 0 {
		return fail(failure)
	}
	n := min(len(target), int(int32(a[3])))
	store(p, a[2], []byte(target[:n]))
	return result(n)
}

func (p *Process) getcwd(a args) result {
	insist(p.folder.Links > 0, errno.ENOENT)
	path := append([]byte(p.folder.Path), 0)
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
	insist(info.Mode()&sandbox.MaySearch != 0, errno.EACCES)
	p.folder = info
	return 0
}
