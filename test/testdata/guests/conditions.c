// Programs whose figures depend on a condition. The first argument picks one.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define NAMED __attribute__((noipa))
#define M5(function, x, y) ({ \
    register long a0 asm("a0") = x, a1 asm("a1") = y; \
    asm volatile(".word 0x7b | (%2 << 25)" : "+r"(a0) : "r"(a1), "i"(function) : "memory"); \
})

enum { LINE = 64, LINES = 100, FLUSH = 4 << 20 };
static volatile char tables[3][LINES * LINE], other[FLUSH];

NAMED void walk(volatile char *table, int lines) {
    for (int i = 0; i < lines; i++) table[i * LINE];
}
NAMED void sweep(void) {
    for (int i = 0; i < FLUSH; i += LINE) other[i];
}
NAMED void spin(long n) {
    for (volatile long i = 0; i < n; i++) {}
}
static long cycle(void) {
    long now;
    asm volatile("rdcycle %0" : "=r"(now) : : "memory");
    return now;
}

// Its work depends on the input and on a file that it then changes.
NAMED void journal(void) {
    char line[32] = "";
    int laps = 0;
    FILE *file = fopen("data/count", "r");
    if (!file || fscanf(file, "%d", &laps) != 1 || !fgets(line, sizeof line, stdin)) exit(1);
    spin(laps + atoi(line));
    fprintf(freopen("data/count", "w", file), "%d", 2 * laps);
    fclose(file);
    printf("%d %s", laps, line);
}

int main(int argc, char **argv) {
    const char *name = argv[1];
    long n = argc > 2 ? atol(argv[2]) : 0;
    if (!strcmp(name, "walks")) { // each call has lines of its own, and finds the caches flushed
        for (int i = 0; i < 3; i++) walk(tables[i], LINES >> i), sweep();
    } else if (!strcmp(name, "journal")) {
        journal();
    } else if (!strcmp(name, "until")) {
        for (long end = cycle() + 5000, i = 0; cycle() < end; i++) other[i * LINE] = 1;
    } else if (!strcmp(name, "rdcycle")) {
        long start = cycle();
        walk(other, 10);
        spin(cycle() - start);
    } else if (!strcmp(name, "clock")) {
        clock_t start = clock();
        spin(10);
        return clock() < start;
    } else if (!strcmp(name, "seed")) {
        srand(time(NULL));
        spin(10);
    } else {
        M5(0x40, 0, 0);
        if (!strcmp(name, "exit")) M5(0x21, n, 0), spin(1e6);
        if (!strcmp(name, "misses")) M5(0x21, n, 0), sweep();
        if (!strcmp(name, "asleep")) M5(0x22, n, 7), sleep(5);
        if (!strcmp(name, "dump")) M5(0x41, n, 0), spin(3e4);
        if (!strcmp(name, "period")) M5(0x42, n, n), M5(0x21, 4 * n + n / 2, 0), spin(1e6);
        if (!strcmp(name, "quiesce")) M5(0x02, n, 0), M5(0x21, 0, 0);
    }
    return 0;
}
