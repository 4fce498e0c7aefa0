package sandbox

import (
	"path"
	"path/filepath"
	"strings"

	"github.com/cyclesweep/cyclesweep/internal/linux/errno"
)

// Resolve walks a name from a folder, as Linux does but within the guest's tree, so that neither ".." nor a link
// leads to the host's. The last element need not exist, and is followed only if asked. On failure the path that it
// returns is where the walk was heading.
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
		info, failure := t.Stat(next)
		switch {
		case failure == errno.ENOENT && rest == "":
			return next, 0
		case failure != 0:
			return path.Join(next, rest), failure
		case info.Kind == Link && (isFolder || follow):
			target, failure := t.target(next)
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

func (t *Tree) target(link string) (string, errno.Errno) {
	if target := t.kept[link].target; target != "" {
		return target, 0
	}
	m, rest := t.find(link)
	target, err := m.root.Readlink(rest)
	return filepath.ToSlash(target), refusal(err)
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
	target, failure := t.target(name)
	if _, rest := t.find(name); failure == 0 && t.kept[name].target == "" && !staysInside(rest, target) {
		return "", errno.EACCES
	}
	return target, failure
}

// Symlink makes a link. If it points out of the grant it means nothing on the host, where it is left dangling.
func (t *Tree) Symlink(target, name string) errno.Errno {
	m, rest, failure := t.changeable(name)
	if failure != 0 {
		return failure
	}
	onHost := filepath.FromSlash(target)
	if !staysInside(rest, target) {
		onHost = "target-outside-this-folder"
	}
	if failure = refusal(m.root.Symlink(onHost, rest)); failure == 0 {
		t.kept[name] = attributes{mode: 0o777, target: target}
	}
	return failure
}

func staysInside(link, target string) bool {
	return !filepath.IsAbs(target) && !path.IsAbs(target) && filepath.IsLocal(filepath.Join(filepath.Dir(link), target))
}
