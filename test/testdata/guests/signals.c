// Handlers, masks, alternative stacks, timers and interrupted calls. It ends killed by SIGTERM.
#define _GNU_SOURCE
#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <time.h>
#include <ucontext.h>
#include <unistd.h>

static volatile sig_atomic_t handled, on_own_stack;
static volatile double scribble = 1;
static char own_stack[1 << 16], *volatile page;
static sigjmp_buf back;
static int ends[2];

static void count(int signal) { handled++, scribble *= 1.5; }
static void feed(int signal) { handled += write(ends[1], "x", 1); }

static void unprotect(int signal, siginfo_t *info, void *context) {
    char here;
    on_own_stack = &here > own_stack && &here < own_stack + sizeof own_stack;
    printf("signal %d, code %d, offset %d\n", signal, info->si_code, (int)((char *)info->si_addr - page));
    mprotect(page, 4096, PROT_READ | PROT_WRITE);
}

static void step_over(int signal, siginfo_t *info, void *context) {
    unsigned long *registers = ((ucontext_t *)context)->uc_mcontext.__gregs;
    registers[0] += 4, registers[10] = 42;  // pc and a0
}

static void escape(int signal) { siglongjmp(back, signal); }

static void on(int signal, void *handler, int flags) {
    sigaction(signal, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

static void alarm_soon(void) { setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 20000}}, NULL); }

int main(void) {
    setvbuf(stdout, NULL, _IONBF, 0);
    sigset_t set, pending, none;
    sigemptyset(&none), sigemptyset(&set), sigaddset(&set, SIGUSR1);
    on(SIGUSR1, count, 0);
    sigprocmask(SIG_BLOCK, &set, NULL);
    raise(SIGUSR1), raise(SIGUSR1);
    sigpending(&pending);
    printf("blocked: handled %d, pending %d\n", handled, sigismember(&pending, SIGUSR1));
    sigsuspend(&none);
    sigprocmask(SIG_BLOCK, NULL, &pending);
    printf("suspended: handled %d, blocked again %d\n", handled, sigismember(&pending, SIGUSR1));
    int taken;
    kill(getpid(), SIGUSR1);
    sigwait(&set, &taken);
    printf("waited for %d\n", taken);

    sigaltstack(&(stack_t){.ss_sp = own_stack, .ss_size = sizeof own_stack}, NULL);
    on(SIGSEGV, unprotect, SA_SIGINFO | SA_ONSTACK);
    page = mmap(NULL, 4096, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    *(volatile char *)(page + 12) = 9;
    printf("stored %d, own stack %d\n", page[12], on_own_stack);

    on(SIGILL, step_over, SA_SIGINFO);
    register long a0 __asm__("a0") = 0;
    __asm__ volatile(".4byte 0xc0001073" : "+r"(a0));  // a write to the cycle counter
    printf("stepped over %ld\n", a0);
    on(SIGSEGV, escape, 0);
    if (!(taken = sigsetjmp(back, 1))) *(volatile int *)8 = 0;
    printf("escaped from %d\n", taken);

    on(SIGALRM, count, 0);
    handled = 0;
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value = {0, 300}}, NULL);
    double kept = scribble * 2;
    while (!handled) __asm__ volatile("" : "+f"(kept));
    printf("kept %g\n", kept);
    struct timespec left;
    alarm_soon();
    printf("sleep interrupted %d\n", nanosleep(&(struct timespec){5}, &left) < 0 && errno == EINTR && left.tv_sec == 4);

    on(SIGPROF, count, 0);
    handled = 0;
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {0, 300}}, NULL);
    while (!handled) {}

    timer_t timer;
    siginfo_t info;
    timer_create(CLOCK_MONOTONIC, &(struct sigevent){.sigev_signo = SIGUSR1, .sigev_value = {71}}, &timer);
    sigprocmask(SIG_BLOCK, &set, NULL);
    timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 100000}}, NULL);
    sigwaitinfo(&set, &info);
    printf("timer gave %d, ", info.si_value.sival_int);
    sigqueue(getpid(), SIGUSR1, (union sigval){72});
    sigwaitinfo(&set, &info);
    printf("sigqueue %d, deleted %d\n", info.si_value.sival_int, timer_delete(timer));

    char byte;
    if (pipe(ends)) return 1;
    alarm_soon();
    printf("read interrupted %d\n", read(ends[0], &byte, 1) < 0 && errno == EINTR);
    on(SIGALRM, feed, SA_RESTART);
    alarm_soon();
    printf("read restarted %d\n", (int)read(ends[0], &byte, 1));
    signal(SIGPIPE, SIG_IGN);
    close(ends[0]);
    printf("broken pipe %d\n", write(ends[1], "x", 1) < 0 && errno == EPIPE);

    raise(SIGWINCH);
    raise(SIGTERM);
    return 1;
}
