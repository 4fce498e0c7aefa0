// Calls a stand-in for a cipher once for each argument, which is a length, in one region. Then it reads the output.
// It needs no library, so it runs on every preset. Before a length, "s" takes a null source, and "d" the code as output.
// The arguments "w w" first make two calls outside the region.
#include "../../../workloads/guest/include/cyclesweep.h"

enum { MOST = 16384 };
static _Alignas(4096) unsigned char input[MOST], output[MOST];

__attribute__((noipa)) void cipher(unsigned char *to, const unsigned char *from, unsigned long length) {
    if (from && to == output && length <= MOST)
        for (unsigned long i = 0; i < length; i++) to[i] = from[i] + 1;
}

__attribute__((noipa)) unsigned consume(const unsigned char *from) {
    unsigned sum = 0;
#pragma GCC unroll 16 // or a wrong path would read a line more
    for (int line = 0; line < 16; line++) sum += from[64 * line];
    return sum;
}

__attribute__((used)) static void start(long *stack) {
    char **arguments = (char **)stack + 2;
    for (int warm_up = 0; warm_up < 2 && **arguments == 'w'; warm_up++, arguments++) cipher(output, input, 1000 * warm_up);
    roi_begin();
    for (; *arguments; arguments++) {
        const char *text = *arguments;
        char kind = *text > '9' ? *text++ : 0;
        unsigned long length = 0;
        while (*text) length = 10 * length + *text++ - '0';
        cipher(kind == 'd' ? (unsigned char *)consume : output, kind == 's' ? 0 : input, length);
    }
    roi_end();
    consume(output);
    __asm__ volatile("li a0, 0; li a7, 93; ecall");
}

__asm__(".globl _start\n_start: mv a0, sp\nj start");
