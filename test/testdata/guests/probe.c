// What only the simulator can be asked. The first argument picks the probe.
#define _GNU_SOURCE
#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define PROBE(name) __attribute__((noipa)) void probe_##name(char **args)
#define READ(counter) ({ long v; __asm__ volatile(#counter " %0" : "=r"(v)); v; })

static void report(const char *what, long result) { printf("%s: %s\n", what, result < 0 ? strerrorname_np(errno) : "ok"); }

PROBE(wild) { *(volatile long *)0xdead0 = 1; }
PROBE(illegal) { __asm__ volatile("csrw cycle, a0"); }
PROBE(null_call) { ((void (*)(void))args[0])(); __asm__(""); }
PROBE(abort) { abort(); }
PROBE(overflow) { volatile char frame[1 << 12]; frame[0] = 0; probe_overflow(args); frame[1] = 0; }
PROBE(hog) { for (;;) *(volatile char *)malloc(4096) = 1; }
PROBE(spin) { for (;;) {} }
PROBE(reserve) { report("reserve", (long)mmap(NULL, 1L << 40, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)); }

static void *join(void *thread) { pthread_join(*(pthread_t *)thread, NULL); return NULL; }

PROBE(deadlock) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_t self = pthread_self(), other;
    signal(SIGALRM, SIG_IGN);  // a timer that can wake nobody must not hide it
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 1}, {0, 1}}, NULL);
    pthread_create(&other, NULL, join, &self);
    pthread_mutex_lock(&lock);
    pthread_mutex_lock(&lock);
}

static void *die_holding(void *lock) { pthread_mutex_lock(lock); return NULL; }

PROBE(robust) {
    pthread_mutex_t lock;
    pthread_mutexattr_t robust;
    pthread_t other;
    pthread_mutexattr_init(&robust);
    pthread_mutexattr_setrobust(&robust, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&lock, &robust);
    pthread_create(&other, NULL, die_holding, &lock);
    pthread_join(other, NULL);
    puts(strerrorname_np(pthread_mutex_lock(&lock)));
}

PROBE(unknown) {
    for (int i = 0; i < 2; i++) report("rseq", syscall(293, 0, 0, 0, 0)), report("bpf", syscall(280, 0, 0, 0, 0, 0));
    report("fork", fork());
}

PROBE(newlib) {
    int fd = syscall(1024, "made", O_WRONLY | 0x200, 0666);  // newlib's O_CREAT
    report("create", write(fd, "abc", 3));
    report("again", syscall(1024, "made", O_WRONLY | 0x200, 0666));
    report("append", write(syscall(1024, "made", O_WRONLY | 0x8), "d", 1));
    report("exclusive", syscall(1024, "made", O_WRONLY | 0x200 | 0x800, 0666));
}

PROBE(start) {
    extern char _start[];
    Elf64_Phdr *headers = (Elf64_Phdr *)getauxval(AT_PHDR);
    int loads = 0;
    for (unsigned i = 0; i < getauxval(AT_PHNUM); i++) loads += headers[i].p_type == PT_LOAD;
    printf("loads %d, entry size %ld, page %ld, entry %d, hwcap %#lx, name %s\n", loads, getauxval(AT_PHENT), getauxval(AT_PAGESZ),
           getauxval(AT_ENTRY) == (unsigned long)_start, getauxval(AT_HWCAP), program_invocation_name);
    for (char **variable = environ; *variable; variable++) puts(*variable);
}

PROBE(random) {
    unsigned long drawn;
    getentropy(&drawn, sizeof drawn);
    printf("%lx %lx\n", *(unsigned long *)getauxval(AT_RANDOM), drawn);
}

static long nanoseconds(clockid_t clock) {
    struct timespec t;
    clock_gettime(clock, &t);
    return t.tv_sec * 1000000000 + t.tv_nsec;
}

PROBE(clocks) {
    long wall = nanoseconds(CLOCK_MONOTONIC), busy = nanoseconds(CLOCK_PROCESS_CPUTIME_ID), time_csr = READ(rdtime), cycles = READ(rdcycle);
    sleep(3600);
    printf("wall %ld ms, busy %ld ms, time %ld ms, cycles %ld million, date %ld\n", (nanoseconds(CLOCK_MONOTONIC) - wall) / 1000000,
           (nanoseconds(CLOCK_PROCESS_CPUTIME_ID) - busy) / 1000000, (READ(rdtime) - time_csr) / 1000000,
           (READ(rdcycle) - cycles) / 1000000, time(NULL));
}

static char order[64], *volatile next = order;

static void *race(void *letter) {
    for (int i = 0; i < 20; i++) {
        for (volatile long work = 0; work < 100 * ((long)letter % 4 + 1); work++) {}
        *next++ = (long)letter;
    }
    return NULL;
}

PROBE(race) {
    pthread_t threads[3];
    for (long i = 0; i < 3; i++) pthread_create(&threads[i], NULL, race, (void *)('a' + i));
    for (long i = 0; i < 3; i++) pthread_join(threads[i], NULL);
    puts(order);
}

PROBE(read) { for (; *args; args++) report(*args, open(*args, O_RDONLY)); }
PROBE(create) { for (; *args; args++) report(*args, open(*args, O_WRONLY | O_CREAT, 0666)); }
PROBE(truncate) { for (; *args; args++) report(*args, open(*args, O_RDONLY | O_TRUNC)); }
PROBE(remove) { for (; *args; args++) report(*args, unlink(*args)); }
PROBE(readlink) { for (; *args; args++) report(*args, readlink(*args, order, sizeof order)); }
PROBE(link) { report("link", link(args[0], args[1])), report("rename", rename(args[0], args[1])); }
PROBE(symlink) { report("symlink", symlink(args[0], args[1])), report("open", open(args[1], O_RDONLY)); }

PROBE(date) {
    struct stat s;
    sleep(5);
    report("write", write(open(args[0], O_WRONLY), "x", 1));
    stat(args[1], &s);
    printf("%ld\n", s.st_mtime);
    report("utimes", utimes(args[0], (struct timeval[]){{1, 0}, {1, 0}}));
    report("chown", chown(args[0], 0, 0));
}

PROBE(memory_file) {
    int fd = memfd_create("", 0), other = fileno(tmpfile());
    report("most", ftruncate(fd, 3 << 20)), report("more", ftruncate(other, 3 << 20));
    close(fd), report("freed", ftruncate(other, 3 << 20));
    for (int i = 0; i < 2; i++) report("map", (long)mmap(NULL, 4096, PROT_WRITE, MAP_SHARED, other, 0));
}

PROBE(closed_folder) {
    mkdir("closed", 0500), report("create", creat("closed/file", 0600));
    chmod("closed", 0600), report("search", access("closed/.", F_OK));
}

PROBE(list) {
    struct stat s;
    if (chdir(args[0])) exit(1);
    puts(getcwd(NULL, 0));
    DIR *folder = opendir(".");
    for (struct dirent *entry; (entry = readdir(folder));) {
        lstat(entry->d_name, &s);
        printf("%s %lx %o %ld %ld %d\n", entry->d_name, s.st_ino, s.st_mode, s.st_size, s.st_mtime, s.st_uid);
    }
}

int main(int argc, char **argv) {
#define TRY(name) if (!strcmp(argv[1], #name)) return probe_##name(argv + 2), 0;
    TRY(wild) TRY(illegal) TRY(null_call) TRY(abort) TRY(overflow) TRY(hog) TRY(spin) TRY(reserve) TRY(deadlock) TRY(robust)
    TRY(unknown) TRY(newlib) TRY(start) TRY(random) TRY(clocks) TRY(race) TRY(read) TRY(create) TRY(truncate) TRY(remove)
    TRY(readlink) TRY(link) TRY(symlink) TRY(list) TRY(date) TRY(memory_file) TRY(closed_folder)
    return 1;
}
