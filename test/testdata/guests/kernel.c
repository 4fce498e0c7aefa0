// What Linux answers where QEMU is no oracle, since it has its own idea of memory, /proc and timers.
// Each expected value was confirmed by building this file for a Linux host. It prints only what differs.
#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <time.h>
#include <unistd.h>

enum { PAGE = 4096 };

// A call that fails counts as minus its error.
#define IS(call, want) do { \
    long got = (long)(call); \
    if ((got == -1 ? -errno : got) != (want)) printf("line %d: %s is %ld (%s)\n", __LINE__, #call, got, strerror(errno)); \
} while (0)

static char *fresh(long size, int kind) { return mmap(0, size, PROT_READ | PROT_WRITE, kind | MAP_ANONYMOUS, -1, 0); }

static sigjmp_buf escape;
static void leave(int number) { siglongjmp(escape, number); }

// peek returns a byte, or 1000 + the signal that reading it raises.
static int peek(volatile char *at) {
    int number = sigsetjmp(escape, 1);
    return number ? 1000 + number : *at;
}

static volatile char initialised[2 * PAGE] __attribute__((aligned(PAGE))) = {7};

static void advice(void) {
    char *big = fresh(8 << 20, MAP_PRIVATE);
    IS(madvise(big, 8 << 20, 23 /* MADV_POPULATE_WRITE */), 0);
    munmap(big, 8 << 20);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    IS(usage.ru_maxrss >= 8 << 10, 1);

    char *shared = fresh(PAGE, MAP_SHARED), *own = fresh(2 * PAGE, MAP_PRIVATE);
    *shared = *own = initialised[0] = 42;
    IS(madvise(shared, PAGE, MADV_DONTNEED) + peek(shared), 42);
    IS(madvise(shared, PAGE, MADV_FREE), -EINVAL);
    IS(madvise(shared, PAGE, MADV_REMOVE) + peek(shared), 0);
    IS(madvise(own, PAGE, MADV_REMOVE), -EINVAL);
    IS(madvise(own, PAGE, MADV_DONTNEED) + peek(own), 0);
    IS(madvise((void *)initialised, PAGE, MADV_DONTNEED) + initialised[0], 7);
    IS(madvise(own, PAGE, 77), -EINVAL);

    *own = 5;
    IS(peek(mremap(own, PAGE, PAGE, MREMAP_MAYMOVE | MREMAP_DONTUNMAP, 0)), 5);
    IS(peek(own), 0);
    munmap(own + PAGE, PAGE);
    IS(madvise(own, 2 * PAGE, MADV_WILLNEED), -ENOMEM);
    IS(msync(own, 2 * PAGE, MS_ASYNC), -ENOMEM);
    IS(mlock(own + 1, PAGE), -ENOMEM);
}

static void mapped_files(void) {
    int file = memfd_create("f", 0);
    IS(write(file, "abc", 3), 3);
    char *shared = mmap(0, 2 * PAGE, PROT_READ, MAP_SHARED, file, 0);
    char *clean = mmap(0, PAGE, PROT_READ, MAP_PRIVATE, file, 0), *dirty = mmap(0, PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
    dirty[1] = '!';
    IS(pwrite(file, "Z", 1, 0), 1);
    IS(peek(clean), 'Z');
    IS(peek(dirty), 'a');
    IS(peek(shared + PAGE), 1000 + SIGBUS);
    IS(mprotect(shared, 2 * PAGE, PROT_READ) + peek(shared + PAGE), 1000 + SIGBUS);
    IS(pwrite(file, "y", 1, PAGE) + peek(shared + PAGE), 1 + 'y');
    IS(ftruncate(file, 3) + peek(shared + PAGE), 1000 + SIGBUS);
    fcntl(file, F_SETFL, O_APPEND);
    IS(pwrite(file, "q", 1, 0) + peek(shared + 3), 1 + 'q');
}

static int watch(int poller, int fd, int events) { return epoll_ctl(poller, EPOLL_CTL_ADD, fd, &(struct epoll_event){events, {.fd = fd}}); }
static int ready(int fd, short events) { return poll(&(struct pollfd){fd, events}, 1, 0); }

static int next_ready(int poller) {
    struct epoll_event event;
    return epoll_wait(poller, &event, 1, 0) ? event.data.fd : 0;
}

static void pipes(void) {
    int a[2], b[2], fair = epoll_create1(0), outer = epoll_create1(0), edge = epoll_create1(0);
    IS(pipe2(a, O_NONBLOCK) + pipe(b), 0);
    IS(watch(fair, a[0], EPOLLIN) + watch(fair, b[0], EPOLLRDNORM) + watch(edge, a[0], EPOLLIN | EPOLLET) + watch(outer, fair, EPOLLIN), 0);
    IS(watch(fair, outer, EPOLLIN), -ELOOP);
    IS(ready(outer, POLLIN), 0);
    IS(write(a[1], "hello", 5) + write(b[1], "x", 1), 6);
    IS(ready(a[0], POLLRDNORM) + ready(a[1], POLLWRNORM) + ready(outer, POLLIN), 3);
    for (int turn = 0; turn < 4; turn++) IS(next_ready(fair), turn % 2 ? b[0] : a[0]);

    char *half = fresh(2 * PAGE, MAP_PRIVATE);
    munmap(half + PAGE, PAGE);
    IS(next_ready(edge), a[0]);
    IS(read(a[0], half + PAGE, 5), -EFAULT);
    IS(read(a[0], half, 1), 1);
    IS(next_ready(edge), 0);
    IS(read(a[0], half, 9), 4);
    IS(read(a[0], half + PAGE, 5), -EAGAIN);
    IS(write(memfd_create("f", 0), half, 2 * PAGE), PAGE);
    IS(fcntl(a[1], F_SETPIPE_SZ, 100000), 131072);
    IS(write(a[1], fresh(1 << 20, MAP_PRIVATE), 1 << 20), 131072);
    IS(fcntl(a[1], F_SETPIPE_SZ, PAGE), -EBUSY);
}

static void look_at_stack(int number) {
    stack_t stack;
    IS(sigaltstack(0, &stack) + stack.ss_flags, SS_DISABLE);
}

static void signals(void) {
    stack_t stack = {malloc(1 << 16), 1U << 31 /* SS_AUTODISARM */, 1 << 16};
    sigaltstack(&stack, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = look_at_stack, .sa_flags = SA_ONSTACK}, 0);
    raise(SIGUSR1);
    IS(sigaltstack(0, &stack) + stack.ss_size, 1 << 16);

    timer_t timer;
    siginfo_t info;
    sigset_t set;
    sigemptyset(&set), sigaddset(&set, SIGRTMIN), sigprocmask(SIG_BLOCK, &set, 0);
    timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGRTMIN}, &timer);
    timer_settime(timer, 0, &(struct itimerspec){{0, 1000000}, {0, 1000000}}, 0);
    usleep(10500);
    sigwaitinfo(&set, &info);
    IS(info.si_overrun >= 9, 1);
    timer_delete(timer);
}

static void itself(char **argv) {
    struct stat by_name, by_link;
    char text[PAGE];
    IS(argv[1] - argv[0], (long)strlen(argv[0]) + 1);
    IS(stat(argv[0], &by_name) + stat("/proc/self/exe", &by_link), 0);
    IS(by_name.st_size == by_link.st_size && S_ISREG(by_link.st_mode), 1);
    IS(readlink("/proc/self/exe", text, sizeof text) > 0 && *text == '/', 1);
    IS(read(open("/proc/self/exe", O_RDONLY), text, 4) == 4 && !memcmp(text, "\177ELF", 4), 1);
    long size = 0, resident = 0;
    IS(fscanf(fopen("/proc/self/statm", "r"), "%ld %ld", &size, &resident) == 2 && size > resident && resident > 0, 1);

    pthread_attr_t attributes;
    void *low;
    size_t room;
    IS(pthread_getattr_np(pthread_self(), &attributes) + pthread_attr_getstack(&attributes, &low, &room), 0);
    IS((size_t)(text - (char *)low) < room, 1);
    IS(stat("/dev/null", &by_name) + by_name.st_rdev, (long)makedev(1, 3));
    IS(prctl(PR_SET_DUMPABLE, 0) + prctl(PR_GET_DUMPABLE), 0);
    IS(sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){0}) + sched_getscheduler(0), SCHED_BATCH);
}

int main(int argc, char **argv) {
    signal(SIGBUS, leave), signal(SIGSEGV, leave);
    advice(), mapped_files(), pipes(), signals(), itself(argv);
    puts("done");
}
