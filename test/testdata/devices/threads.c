// Threads that share the engine under Linux, each with a sum of its own. With an argument, it maps memory over it.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>

#include "units.h"

static uint64_t buffers[3][512];
static pthread_barrier_t start;

static void *work(void *argument) {
    uint64_t *buffer = argument;
    buffer[0] = 1 + (buffer - buffers[0]) / 512;
    pthread_barrier_wait(&start);
    for (int i = 0; i < 100; i++) engine_add(buffer, sizeof *buffers);
    while (engine_unit_pending()) {}
    return (void *)engine_total();
}

int main(int argc, char **argv) {
    void *page = (void *)0x40000000;
    if (mmap(page, 4096, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | (argc > 1 ? MAP_FIXED : 0), -1, 0) == page) puts("the page was free");
    pthread_barrier_init(&start, NULL, 3);
    pthread_t threads[3];
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, work, buffers[i]);
    for (int i = 0; i < 3; i++) {
        void *total;
        pthread_join(threads[i], &total);
        printf("%lu ", (unsigned long)total);
    }
}
