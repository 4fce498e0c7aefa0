// pthreads, printing only what does not depend on the order in which they run.
#define _GNU_SOURCE
#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/select.h>
#include <time.h>
#include <unistd.h>

enum { WORKERS = 4, STEPS = 3000, PIPED = 200000 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t turned = PTHREAD_COND_INITIALIZER;
static pthread_barrier_t barrier;
static long locked, turn;
static atomic_long unlocked, released;
static __thread long own;
static int ends[2];

static void *work(void *argument) {
    long id = (long)argument;
    pthread_barrier_wait(&barrier);
    for (int i = 0; i < STEPS; i++) {
        pthread_mutex_lock(&lock);
        locked += id;
        pthread_mutex_unlock(&lock);
        unlocked++;
        own += id;
    }
    pthread_mutex_lock(&lock);
    while (turn != WORKERS - 1 - id) pthread_cond_wait(&turned, &lock);
    printf("worker %ld has %ld\n", id, own);
    turn++;
    pthread_cond_broadcast(&turned);
    pthread_mutex_unlock(&lock);
    return (void *)(id * id);
}

static void *release(void *unused) { released = 1; return unused; }
static void *sleep_for_ever(void *unused) { for (;;) pause(); return unused; }

static void *produce(void *unused) {
    static char data[PIPED] = {1};
    printf("%s", write(ends[1], data, PIPED) == PIPED ? "" : "short write\n");
    close(ends[1]);
    return unused;
}

static void *ring(void *counter) { usleep(100); eventfd_write((long)counter, 5); return NULL; }

int main(void) {
    pthread_t threads[WORKERS], other;
    void *result;
    long squares = 0;
    pthread_barrier_init(&barrier, NULL, WORKERS);
    for (long id = 0; id < WORKERS; id++) pthread_create(&threads[id], NULL, work, (void *)id);
    for (int id = 0; id < WORKERS; id++) pthread_join(threads[id], &result), squares += (long)result;
    printf("locked %ld, atomic %ld, squares %ld\n", locked, unlocked, squares);

    pthread_create(&other, NULL, release, NULL);
    while (!released) {}  // only the end of a slice gets us out
    pthread_join(other, NULL);

    pthread_create(&other, NULL, sleep_for_ever, NULL);
    usleep(100);
    pthread_cancel(other);
    pthread_join(other, &result);
    printf("cancelled %d\n", result == PTHREAD_CANCELED);

    sem_t never;
    struct timespec soon;
    sem_init(&never, 0, 0);
    clock_gettime(CLOCK_REALTIME, &soon);
    if ((soon.tv_nsec += 1000000) >= 1000000000) soon.tv_sec++, soon.tv_nsec -= 1000000000;
    printf("timed out %d\n", sem_timedwait(&never, &soon) < 0 && errno == ETIMEDOUT);

    char chunk[5000];
    long total = 0, n;
    if (pipe(ends)) return 1;
    struct pollfd readable = {ends[0], POLLIN};
    fd_set set;
    FD_ZERO(&set);
    FD_SET(ends[0], &set);
    printf("empty pipe: poll %d, ", poll(&readable, 1, 1));
    printf("select %d, ", select(ends[0] + 1, &set, NULL, NULL, &(struct timeval){0, 100}));
    printf("set %d\n", FD_ISSET(ends[0], &set));
    pthread_create(&other, NULL, produce, NULL);
    FD_SET(ends[0], &set);
    printf("select %d\n", select(ends[0] + 1, &set, NULL, NULL, NULL));
    while ((n = read(ends[0], chunk, sizeof chunk)) > 0) total += n;
    pthread_join(other, NULL);
    poll(&readable, 1, -1);
    printf("piped %ld, then events %#x\n", total, readable.revents);

    long counter = eventfd(0, 0), poller = epoll_create1(0);
    struct epoll_event event = {EPOLLIN | EPOLLET, {.u64 = 77}};
    epoll_ctl(poller, EPOLL_CTL_ADD, counter, &event);
    pthread_create(&other, NULL, ring, (void *)counter);
    printf("epoll %d, ", epoll_wait(poller, &event, 1, -1));
    printf("data %d, no second edge %d, ", (int)event.data.u64, epoll_wait(poller, &event, 1, 0));
    eventfd_t value;
    eventfd_read(counter, &value);
    printf("value %d\n", (int)value);
    return 0;
}
