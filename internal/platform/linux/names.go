package linux

import "strings"

// callNames lists Linux's calls in runs of consecutive numbers, so that a warning can name the one that it is about.
var callNames = map[uint64]string{
	0: `io_setup io_destroy io_submit io_cancel io_getevents setxattr lsetxattr fsetxattr getxattr lgetxattr fgetxattr
		listxattr llistxattr flistxattr removexattr lremovexattr fremovexattr`,
	26: `inotify_init1 inotify_add_watch inotify_rm_watch ioctl ioprio_set ioprio_get flock mknodat`,
	39: `umount2 mount pivot_root nfsservctl statfs fstatfs truncate ftruncate fallocate faccessat chdir fchdir chroot
		fchmod fchmodat fchownat fchown`,
	69: `preadv pwritev sendfile pselect6 ppoll signalfd4 vmsplice splice tee readlinkat newfstatat fstat sync fsync
		fdatasync sync_file_range timerfd_create timerfd_settime timerfd_gettime utimensat acct capget capset personality
		exit exit_group waitid set_tid_address unshare futex set_robust_list get_robust_list`,
	107: `timer_create timer_gettime timer_getoverrun timer_settime timer_delete clock_settime clock_gettime
		clock_getres clock_nanosleep syslog ptrace sched_setparam sched_setscheduler sched_getscheduler sched_getparam
		sched_setaffinity sched_getaffinity sched_yield sched_get_priority_max sched_get_priority_min
		sched_rr_get_interval`,
	138: `rt_sigqueueinfo rt_sigreturn setpriority getpriority reboot setregid setgid setreuid setuid setresuid
		getresuid setresgid getresgid setfsuid setfsgid times setpgid getpgid getsid setsid getgroups setgroups uname
		sethostname setdomainname getrlimit setrlimit`,
	180: `mq_open mq_unlink mq_timedsend mq_timedreceive mq_notify mq_getsetattr msgget msgctl msgrcv msgsnd semget
		semctl semtimedop semop shmget shmctl shmat shmdt socket socketpair bind listen accept connect getsockname
		getpeername sendto recvfrom setsockopt getsockopt shutdown sendmsg recvmsg readahead`,
	221: `execve`,
	230: `mlockall munlockall mincore madvise remap_file_pages mbind get_mempolicy set_mempolicy migrate_pages
		move_pages rt_tgsigqueueinfo perf_event_open accept4 recvmmsg`,
	262: `fanotify_init fanotify_mark name_to_handle_at open_by_handle_at clock_adjtime syncfs setns sendmmsg process_vm_readv
		process_vm_writev kcmp finit_module sched_setattr sched_getattr`,
	277: `seccomp getrandom memfd_create bpf execveat userfaultfd membarrier mlock2 copy_file_range preadv2 pwritev2
		pkey_mprotect pkey_alloc pkey_free statx io_pgetevents rseq`,
	424: `pidfd_send_signal io_uring_setup io_uring_enter io_uring_register`,
	434: `pidfd_open clone3 close_range openat2`,
	441: `epoll_pwait2`,
}

// callName returns the name of a system call, or nothing if it is not listed.
func callName(number uint64) string {
	for first, run := range callNames {
		if names := strings.Fields(run); number-first < uint64(len(names)) {
			return names[number-first]
		}
	}
	return ""
}
