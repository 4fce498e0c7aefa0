// Timers and signals as descriptors, priority-inheriting locks, and what a thread may ask of the scheduler.
#include "show.h"

#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/time.h>
#include <sys/timerfd.h>
#include <sys/wait.h>
#include <unistd.h>

static pthread_mutex_t lock;
static int total;

static void *add(void *unused) {
    for (int i = 0; i < 20; i++) {
        pthread_mutex_lock(&lock);
        int before = total;
        usleep(10);
        total = before + 1;
        pthread_mutex_unlock(&lock);
    }
    return NULL;
}

static void *queue_signal(void *thread) {
    usleep(1000);
    pthread_sigqueue(*(pthread_t *)thread, SIGUSR1, (union sigval){42});
    return NULL;
}

static volatile pid_t sampled;

static void sample(int signal) { sampled = gettid(); }

static void *work(void *unused) {
    while (!sampled) {}
    return NULL;
}

// A timer on a sleeping thread's clock stands still, and the process's samples fall on the thread that works.
static void processor_time(void) {
    timer_t timer;
    pthread_t worker;
    struct itimerspec left;
    timer_create(CLOCK_THREAD_CPUTIME_ID, &(struct sigevent){.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGURG}, &timer);
    timer_settime(timer, 0, &(struct itimerspec){.it_value = {0, 900000000}}, NULL);
    signal(SIGPROF, sample);
    pthread_create(&worker, NULL, work, NULL);
    setitimer(ITIMER_PROF, &(struct itimerval){.it_value = {0, 20000}}, NULL);
    pthread_join(worker, NULL);
    SHOW(sampled != gettid());
    SHOW(timer_gettime(timer, &left) ?: left.it_value.tv_nsec > 885000000);
}

int main(void) {
    processor_time();
    uint64_t expirations;
    int timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK);
    SHOW(read(timer, &expirations, 8));
    SHOW(timerfd_settime(timer, 0, &(struct itimerspec){{0, 1000000}, {0, 1000000}}, NULL));
    SHOW(poll(&(struct pollfd){timer, POLLIN}, 1, -1));
    usleep(5000);
    SHOW(read(timer, &expirations, 8) == 8 && expirations >= 6);
    SHOW(close(timer));

    struct timeval left = {0, 2000};
    SHOW(select(0, NULL, NULL, NULL, &left) ?: left.tv_usec);

    sigset_t set;
    struct signalfd_siginfo info;
    pthread_t self = pthread_self(), others[3];
    sigemptyset(&set), sigaddset(&set, SIGUSR1), sigprocmask(SIG_BLOCK, &set, NULL);
    pthread_create(others, NULL, queue_signal, &self);
    SHOW(read(signalfd(-1, &set, 0), &info, sizeof info));
    printf("signal %u, code %d, value %d\n", info.ssi_signo, info.ssi_code, info.ssi_int);
    pthread_join(others[0], NULL);

    pthread_mutexattr_t inheriting;
    pthread_mutexattr_init(&inheriting);
    pthread_mutexattr_setprotocol(&inheriting, PTHREAD_PRIO_INHERIT);
    SHOW(pthread_mutex_init(&lock, &inheriting));
    for (int i = 0; i < 3; i++) pthread_create(&others[i], NULL, add, NULL);
    for (int i = 0; i < 3; i++) pthread_join(others[i], NULL);
    SHOW(total);

    int policy;
    struct sched_param parameter;
    SHOW(pthread_getschedparam(self, &policy, &parameter) ?: parameter.sched_priority);
    SHOW(sched_get_priority_max(SCHED_FIFO));
    SHOW(setpriority(PRIO_PROCESS, 0, 19) ?: getpriority(PRIO_PROCESS, 0));
    SHOW(setuid(getuid()));
    SHOW(waitid(P_ALL, 0, &(siginfo_t){0}, WEXITED));
}
