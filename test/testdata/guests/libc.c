// stdio, libm and malloc, using only standard C. It exits with status 3.
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }
static void farewell(void) { puts("atexit"); }
static jmp_buf back;

int main(int argc, char **argv) {
    atexit(farewell);
    for (int i = 1; i < argc; i++) printf("argument [%s]\n", argv[i]);
    printf("GREETING=%s\n", getenv("GREETING"));

    for (double x; scanf("%lf", &x) == 1;)
        printf("%.17g %.17g %.17g %.17g %.9g\n", sin(x), exp(x), log(fabs(x)), pow(fabs(x), 1.5), cbrtf(x));

    size_t size = 1000;
    unsigned char *grown = malloc(size);
    memset(grown, 7, size);
    for (; size < 4 << 20; size *= 3) {  // from the heap to a mapping, which then moves
        grown = realloc(grown, 3 * size);
        grown[3 * size - 1] = grown[size - 1] + 1;
    }
    printf("grown %d %d\n", grown[0], grown[size - 1]);
    free(grown);

    int *numbers = calloc(2000, sizeof *numbers);
    for (int i = 0; i < 2000; i++) numbers[i] += i * 7919 % 2003;
    qsort(numbers, 2000, sizeof *numbers, ascending);
    printf("sorted %d %d %d\n", numbers[0], numbers[1000], numbers[1999]);

    if (!setjmp(back)) longjmp(back, 1);
    fprintf(stderr, "to standard error\n");
    return 3;
}
