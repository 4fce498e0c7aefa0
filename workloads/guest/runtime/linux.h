// Raw Linux system calls, and what the kernel leaves on the first stack.
#ifndef LINUX_H
#define LINUX_H

#include <stdint.h>

enum { SYS_WRITE = 64, SYS_EXIT = 93, SYS_EXIT_GROUP = 94, SYS_FUTEX = 98, SYS_BRK = 214, SYS_CLONE = 220, SYS_MMAP = 222 };

static inline long linux_call(long number, long first, long second, long third, long fourth, long fifth) {
    register long a0 __asm__("a0") = first, a1 __asm__("a1") = second, a2 __asm__("a2") = third,
                  a3 __asm__("a3") = fourth, a4 __asm__("a4") = fifth, a5 __asm__("a5") = 0, a7 __asm__("a7") = number;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a3), "r"(a4), "r"(a5), "r"(a7) : "memory");
    return a0;
}

extern struct process {
    char **arguments;      // argv, which ends with NULL
    const uint8_t *random; // the 16 bytes of AT_RANDOM
} process;

void flush_output(void);

#endif
