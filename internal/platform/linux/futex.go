package linux

import (
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/platform/linux/errno"
)

// The operations of futex, and its flags.
const (
	futexWait           = 0
	futexWake           = 1
	futexRequeue        = 3
	futexCompareRequeue = 4
	futexLock           = 6
	futexUnlock         = 7
	futexTryLock        = 8
	futexWaitBitset     = 9
	futexWakeBitset     = 10
	futexLockOnClock    = 13
	futexPrivate        = 128
	futexRealtime       = 256

	anyBit   = ^uint32(0)
	sysFutex = 98

	// The word of a robust or priority-inheriting lock holds its owner's id, and these.
	hasWaiters, ownerDied = 1 << 31, 1 << 30
)

func (p *Process) futex(a args) result {
	address, flags, value, timeout := a[0], uint32(a[1]), uint32(a[2]), a[3]
	insist(address%4 == 0, errno.EINVAL)
	clock := uint64(clockMonotonic)
	if flags&futexRealtime != 0 {
		clock = clockRealtime
	}
	switch operation := flags &^ (futexPrivate | futexRealtime); operation {
	case futexWait:
		return p.waitFutex(address, value, anyBit, p.deadlineAfter(timeout))
	case futexWaitBitset:
		return p.waitFutex(address, value, uint32(a[5]), p.deadlineAt(clock, timeout))
	case futexWake:
		return p.wakeFutex(address, max(1, int32(value)), anyBit)
	case futexWakeBitset:
		insist(uint32(a[5]) != 0, errno.EINVAL)
		return p.wakeFutex(address, max(1, int32(value)), uint32(a[5]))
	case futexRequeue, futexCompareRequeue:
		insist(operation == futexRequeue || load[uint32](p, address) == uint32(a[5]), errno.EAGAIN)
		return p.wakeFutex(address, int32(value), anyBit) + p.requeueFutex(address, a[4], int32(a[3]))
	case futexLock:
		return p.lockFutex(address, p.deadlineAt(clockRealtime, timeout), errno.ETIMEDOUT)
	case futexLockOnClock:
		return p.lockFutex(address, p.deadlineAt(clock, timeout), errno.ETIMEDOUT)
	case futexTryLock:
		return p.lockFutex(address, 0, errno.EAGAIN)
	case futexUnlock:
		insist(load[uint32](p, address)&^(hasWaiters|ownerDied) == uint32(p.current.id), errno.EPERM)
		store(p, address, uint32(0))
		return 0
	default:
		return p.refuse(sysFutex, fmt.Sprintf("futex operation %d", operation))
	}
}

func (p *Process) waitFutex(address uint64, expected, bitset uint32, deadline event.Picoseconds) result {
	insist(bitset != 0, errno.EINVAL)
	if load[uint32](p, address) != expected {
		return fail(errno.EAGAIN)
	}
	return p.block(wait{
		futex: address, bitset: bitset, deadline: deadline, timeout: fail(errno.ETIMEDOUT), restartable: deadline == event.Never,
	})
}

// lockFutex takes a priority-inheriting lock. There are no priorities to inherit, and the longest waiter tries first.
func (p *Process) lockFutex(address uint64, deadline event.Picoseconds, timeout errno.Errno) result {
	id := uint32(p.current.id)
	return p.block(wait{
		what: fmt.Sprintf("the futex at %#x", address), deadline: deadline, timeout: fail(timeout),
		interrupted: func() result { return restart },
		try: func() (result, bool) {
			word := load[uint32](p, address)
			owner := word &^ (hasWaiters | ownerDied)
			insist(owner != id, errno.EDEADLK)
			if owner == 0 {
				word |= id
			}
			store(p, address, word|hasWaiters) // so that the owner unlocks through the kernel
			return 0, owner == 0
		},
	})
}

func (p *Process) wakeFutex(address uint64, most int32, bitset uint32) (woken result) {
	for _, t := range slices.Clone(p.waiting) {
		if woken < result(most) && t.wait.futex == address && t.wait.bitset&bitset != 0 {
			p.wake(t, 0)
			woken++
		}
	}
	return woken
}

func (p *Process) requeueFutex(from, to uint64, most int32) (moved result) {
	for _, t := range p.waiting {
		if moved < result(most) && t.wait.futex == from && t.wait.bitset != 0 {
			t.wait.futex = to
			moved++
		}
	}
	return moved
}

func (p *Process) setRobustList(a args) result {
	p.current.robustList = a[0]
	return 0
}

// abandonRobustLocks marks the robust mutexes that a thread holds at its exit, and wakes a waiter on each.
func (p *Process) abandonRobustLocks(t *thread) {
	const mostLocks = 2048
	if t.robustList == 0 {
		return
	}
	head := load[struct{ First, Offset uint64 }](p, t.robustList)
	for entry, n := head.First&^1, 0; entry != t.robustList && n < mostLocks; entry, n = load[uint64](p, entry)&^1, n+1 {
		lock := entry + head.Offset
		if word := load[uint32](p, lock); word&^(hasWaiters|ownerDied) == uint32(t.id) {
			store(p, lock, word&hasWaiters|ownerDied)
			p.wakeFutex(lock, 1, anyBit)
		}
	}
}
