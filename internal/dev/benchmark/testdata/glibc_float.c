// Floating point as a user's program has it: libm, malloc, qsort and printf, on glibc.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { BODIES = 96 };
typedef struct { double x[3], v[3], mass, heat; } Body;

static int by_heat(const void *a, const void *b) {
    double x = ((const Body *)a)->heat, y = ((const Body *)b)->heat;
    return (x > y) - (x < y);
}

static void attract(Body *a, Body *b, double step) {
    double d[3], square = 0.01;
    for (int k = 0; k < 3; k++) d[k] = a->x[k] - b->x[k], square += d[k] * d[k];
    double pull = step / (square * sqrt(square));
    for (int k = 0; k < 3; k++) a->v[k] -= d[k] * b->mass * pull, b->v[k] += d[k] * a->mass * pull;
    if (square < 4) a->heat += exp(-square) * sin(d[0]) + log(1 + square);
}

int main(int argc, char **argv) {
    int steps = argc > 1 ? atoi(argv[1]) : 200;
    Body *bodies = calloc(BODIES, sizeof *bodies);
    for (int i = 0; i < BODIES; i++) {
        bodies[i].mass = 0.01 + 0.001 * (i % 7);
        for (int k = 0; k < 3; k++) bodies[i].x[k] = 2 * cos(i * (k + 1.7));
    }
    char line[128] = "";
    for (int s = 0; s < steps; s++) {
        for (int i = 0; i < BODIES; i++)
            for (int j = i + 1; j < BODIES; j++) attract(&bodies[i], &bodies[j], 0.001);
        for (int i = 0; i < BODIES; i++)
            for (int k = 0; k < 3; k++) bodies[i].x[k] += 0.001 * bodies[i].v[k];
        qsort(bodies, BODIES, sizeof *bodies, by_heat);
        snprintf(line, sizeof line, "%.9f %.9g", bodies[0].x[0], bodies[BODIES - 1].heat);
    }
    puts(line);
    free(bodies);
}
