package linux

import "github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"

type rlimit struct{ Soft, Hard uint64 }

// The resources that have a limit.
const (
	limitStack       = 3
	limitCore        = 4
	limitThreads     = 6
	limitDescriptors = 7

	resources = 16
	unlimited = 1<<64 - 1
)

func newLimits(stackSize uint64) (limits [resources]rlimit) {
	for i := range limits {
		limits[i] = rlimit{unlimited, unlimited}
	}
	limits[limitStack].Soft = stackSize
	limits[limitCore].Soft = 0
	limits[limitThreads] = rlimit{maxThreads, maxThreads}
	limits[limitDescriptors] = rlimit{usualDescriptors, maxDescriptors}
	return limits
}

func (p *Process) getrlimit(a args) result { return p.prlimit64(args{0, a[0], 0, a[1]}) }
func (p *Process) setrlimit(a args) result { return p.prlimit64(args{0, a[0], a[1]}) }

func (p *Process) prlimit64(a args) result {
	resource := a[1]
	insist(resource < resources, errno.EINVAL)
	old := p.limits[resource]
	if a[2] != 0 {
		limit := load[rlimit](p, a[2])
		insist(limit.Soft <= limit.Hard, errno.EINVAL)
		insist(limit.Hard <= old.Hard, errno.EPERM)
		switch resource {
		case limitStack:
			p.growStack(min(limit.Soft, largestStack))
		case limitCore, limitDescriptors:
		default:
			insist(limit == old, errno.EPERM) // nothing would enforce it
		}
		p.limits[resource] = limit
	}
	storeIfAsked(p, a[3], old)
	return 0
}

// growStack extends the main thread's stack down to a size, or to whatever is mapped in its way.
func (p *Process) growStack(size uint64) {
	start := stackTop - pageUp(size)
	if start >= p.stackBottom {
		return
	}
	if others := p.memory.Mappings(start, p.stackBottom-start); len(others) > 0 {
		start = others[len(others)-1].End
	}
	if start < p.stackBottom {
		insist(p.memory.Map(start, p.stackBottom-start, p.stackPermission) == nil, errno.ENOMEM)
		p.stackBottom = start
	}
}
