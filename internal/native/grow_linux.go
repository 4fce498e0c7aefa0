package native

import "syscall"

func preferHuge(memory []byte) { advise(memory, syscall.MADV_HUGEPAGE) }
func discard(memory []byte)    { advise(memory, syscall.MADV_DONTNEED) }

func advise(memory []byte, advice int) {
	if len(memory) > 0 {
		_ = syscall.Madvise(memory, advice) // a host that declines is only slower
	}
}
