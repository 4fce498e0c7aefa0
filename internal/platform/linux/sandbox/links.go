package sandbox

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

// Resolve walks a name from a folder, as Linux does but within the guest's tree, so that neither ".." nor a link
// leads to the host's. The last element need not exist, and is followed only if asked, unless a slash ends it.
// On failure the path that it returns is where the walk was heading.
func (t *Tree) Resolve(folder, name string, follow bool) (string, errno.Errno) {
	const mostLinks = 40
	for links := 0; name != ""; {
		if path.IsAbs(name) {
			folder, name = "/", strings.TrimLeft(name, "/")
			continue
		}
		element, rest, isFolder := strings.Cut(name, "/")
		next := path.Join(folder, element)
		rest = strings.TrimLeft(rest, "/")
		if node := t.nodes[t.key(folder)]; node != nil && node.mode != nil && *node.mode&MaySearch == 0 {
			return next, errno.EACCES
		}
		if filepath.Base(element) != element { // Windows would walk a\b by itself, past any grant within this one
			return next, errno.ENOENT
		}
		info, failure := t.Stat(next)
		switch {
		case failure == errno.ENOENT && !isFolder:
			return next, 0
		case failure != 0:
			return path.Join(next, rest), failure
		case info.Kind == Link && (isFolder || follow):
			target, failure := t.target(info)
			if links++; links > mostLinks {
				failure = errno.ELOOP
			}
			if failure != 0 {
				return next, failure
			}
			name = target + name[len(element):]
		case isFolder && info.Kind != Folder:
			return next, errno.ENOTDIR
		default:
			folder, name = next, rest
		}
	}
	return folder, 0
}

func (t *Tree) target(link Info) (string, errno.Errno) {
	if link.target != "" {
		return link.target, 0
	}
	m, rest := t.find(link.Path)
	target, err := m.root.Readlink(rest)
	return filepath.ToSlash(target), t.refusal(err)
}

// Readlink returns a link's target, unless that would tell of a host path outside the grant.
func (t *Tree) Readlink(name string) (string, errno.Errno) {
	info, failure := t.Stat(name)
	if failure != 0 {
		return "", failure
	}
	if info.Kind != Link {
		return "", errno.EINVAL
	}
	return t.shownTarget(info)
}

func (t *Tree) shownTarget(link Info) (string, errno.Errno) {
	target, failure := t.target(link)
	if _, rest := t.find(link.Path); failure == 0 && link.target == "" && !staysInside(rest, target) {
		return "", errno.EACCES
	}
	return target, failure
}

// Symlink makes a link.
func (t *Tree) Symlink(target, name string) errno.Errno {
	m, rest, failure := t.changeable(name)
	if failure != 0 {
		return failure
	}
	if failure = t.refusal(m.root.Symlink(hostTarget(rest, target), rest)); failure == 0 {
		link := t.Unnamed(Link, 0o777)
		link.target = target
		t.enter(name, link.Node)
	}
	return failure
}

// hostTarget is what the host gets for the guest's link. One that points out of the grant is left dangling there.
// The rest are cleaned, since ".." after another link could climb further than it seems to.
func hostTarget(link, target string) string {
	if !staysInside(link, target) {
		return "target-outside-this-folder"
	}
	return filepath.Clean(target)
}

// relink makes the guest's link again under its new name, from which its target may lead out of the grant, or no longer.
func (t *Tree) relink(m *mount, name string, node *Node) {
	if node.target != "" && t.noted(m.root.Remove(name)) == nil {
		_ = t.noted(m.root.Symlink(hostTarget(name, node.target), name)) // the host has just had one there
	}
}

func staysInside(link, target string) bool {
	return !filepath.IsAbs(target) && !path.IsAbs(target) && filepath.IsLocal(filepath.Join(filepath.Dir(link), target))
}
