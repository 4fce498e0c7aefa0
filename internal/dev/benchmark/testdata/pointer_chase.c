// Hard on the simulator: every third instruction is a load that misses, mostly all the way to DRAM.
#include <stdint.h>
#include <stdio.h>

enum { LINES = 1 << 14 };
static struct line { _Alignas(64) struct line *next; } ring[LINES];

int main(void) {
    uint64_t random = 88172645463325252;
    for (int i = 0; i < LINES; i++) ring[i].next = &ring[i];
    for (int i = LINES - 1; i > 0; i--) { // Sattolo's shuffle leaves one cycle
        random ^= random << 13, random ^= random >> 7, random ^= random << 17;
        struct line *other = &ring[random % i], *next = ring[i].next;
        ring[i].next = other->next, other->next = next;
    }
    struct line *at = ring;
    for (int i = 0; i < 5000000; i++) at = at->next;
    printf("%td\n", at - ring);
}
