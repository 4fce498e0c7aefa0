// Regions for the check for leaks that need an operating system, floating point or a unit. The first argument picks one.
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define NAMED __attribute__((noipa))

uint8_t key[8] = {0x35, 0x9c, 0x41, 0x07, 0xe2, 0x58, 0xbd, 0x16}, guess[8] = "password";
volatile uint8_t table[256], sink;
volatile double real = 3;
__thread int own_key;

// The test's unit: steps takes a cycle for each bit that is set, and fetch reads the byte at rs1 + rs2.
#define UNIT(funct3, a, b) ({ uint64_t rd; __asm__ volatile(".insn r 0x0b, " #funct3 ", 0, %0, %1, %z2" : "=r"(rd) : "r"(a), "rJ"(b) : "memory"); rd; })
#define steps(value) UNIT(0, value, 0)
#define fetch(base, offset) UNIT(1, base, offset)

NAMED void unit_work(void) { sink = steps(key[0]); }
NAMED void unit_address(void) { sink = fetch(table, key[0]); }
NAMED void unit_result(void) { sink = table[fetch(key, 0)]; }

NAMED void unit_after_parting(void) {
    for (int i = 0; i < 8; i++)
        if (key[i] & 1) sink = fetch(key, i) + steps(i);
}

// The same unit as a device. The program waits for it, for as long as its work takes.
NAMED void device(void) {
    enum { RS1, COMMAND = 3, RESULT, PENDING };
    volatile uint64_t *registers = (uint64_t *)0x40000000;
    if (key[1] & 1) sink = 1;
    registers[RS1] = key[0];
    registers[COMMAND] = 0x0b;
    while (registers[PENDING]) {}
    registers[RS1] = (uintptr_t)key + 2;
    registers[COMMAND] = 0x100b;
    sink = table[registers[RESULT]];
}

NAMED void work(volatile uint8_t *data, size_t size) { while (size--) sink = data[size]; }
NAMED void secret_length(void) { work(table, key[0]); }

NAMED void float_division(void) { real = real / key[0]; }
NAMED void library(void) { sink = strncmp((char *)key, (char *)guess, sizeof key); }

NAMED void through_a_pipe(void) {
    int ends[2];
    uint8_t copy = key[1];
    if (pipe(ends) || write(ends[1], key, 1) != 1 || read(ends[0], guess, 1) != 1) exit(2);
    sink = table[guess[0]] + copy;
}

NAMED void *worker(void *byte) { return (void *)(uintptr_t)table[*(uint8_t *)byte]; }

NAMED void in_a_thread(void) {
    pthread_t thread;
    pthread_create(&thread, NULL, worker, key);
    pthread_join(thread, NULL);
}

NAMED int tested(int late) { return late ? table[key[0]] : key[0]; }
NAMED void endless(void) { for (volatile uint64_t n = *(uint64_t *)key ^ 0x16bd58e207419c35; n; n--) {} }
NAMED void crashes(void) { sink = ((volatile uint8_t *)table)[*(uint64_t *)key ^ 0x16bd58e207419c35]; }
static __attribute__((noinline)) void cloned(int unused, const uint8_t *bytes, int n) { while (n--) sink = bytes[n]; }
NAMED void counted(int n) { sink = key[n % 2]; }

int main(int, char **arguments) {
    static const struct { const char *name; void (*run)(void); } regions[] = {
#define ROW(name) {#name, name}
        ROW(unit_work), ROW(unit_address), ROW(unit_result), ROW(unit_after_parting), ROW(float_division), ROW(library),
        ROW(through_a_pipe), ROW(in_a_thread), ROW(endless), ROW(crashes), ROW(device), ROW(secret_length),
    };
    for (size_t i = 0; i < sizeof regions / sizeof *regions; i++)
        if (!strcmp(arguments[1], regions[i].name)) regions[i].run();
    if (!strcmp(arguments[1], "cloned")) cloned(0, (uint8_t *)arguments[1], sink + 1);
    if (!strcmp(arguments[1], "tested")) return tested(0) != 0x35 || tested(1);
    if (!strcmp(arguments[1], "counted")) { // by how long a file is, which grows with each run; or else by its input
        FILE *log = fopen("log", "a");
        counted(log && fputc('x', log) ? ftell(log) : getchar());
    }
    return own_key;
}
