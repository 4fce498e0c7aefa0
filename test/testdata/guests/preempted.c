// Threads that are preempted and signalled, often inside work.
#include <pthread.h>
#include <signal.h>
#include <sys/time.h>
#include <unistd.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static long sum, table[4096];
static volatile int ticks;

static void tick(int signal) { ticks++; }

__attribute__((noinline)) long work(long x) {
    for (int i = 0; i < 20; i++) {
        x = (long)((unsigned long)x * 31 + table[x >> 3 & 4095]);
        if (x & 64) table[x >> 9 & 4095] ^= x;
    }
    return x;
}

static void *worker(void *seed) {
    long x = (long)seed;
    for (int i = 0; i < 100; i++) {
        x = work(x);
        pthread_mutex_lock(&lock);
        sum ^= x;
        pthread_mutex_unlock(&lock);
        if (i % 40 == 0) usleep(3);
    }
    return 0;
}

int main(void) {
    signal(SIGALRM, tick);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 50}}, 0);
    pthread_t threads[3];
    for (long i = 0; i < 3; i++) pthread_create(threads + i, 0, worker, (void *)(i + 1));
    for (int i = 0; i < 3; i++) pthread_join(threads[i], 0);
}
