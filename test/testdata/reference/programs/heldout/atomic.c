// Atomics and fences, on one hart.
#include "rt.h"

static u64 counts[2048];

KERNEL(atomic_counters) {
    static u32 references;
    u64 sum = 0;
    for (int i = 0; i < 800; i++) {
        u64 r = next();
        sum += __atomic_fetch_add(counts + (r & 2047), i, __ATOMIC_RELAXED);
        if (r >> 62 == 0) sum ^= __atomic_fetch_or(&references, 1 << i % 31, __ATOMIC_RELAXED);
    }
    return sum;
}

// atomic_lock takes a spin lock with aq and gives it back with rl.
KERNEL(atomic_lock) {
    static u32 lock;
    u64 sum = 0;
    for (int i = 0; i < 500; i++) {
        u32 held;
        do asm volatile("amoswap.w.aq %0, %2, %1" : "=r"(held), "+A"(lock) : "r"(1) : "memory"); while (held);
        sum += counts[next() & 255] += i;
        asm volatile("amoswap.w.rl zero, zero, %0" : "+A"(lock) :: "memory");
        if (i % 4 == 0) asm volatile("amoadd.d.aqrl %0, %0, %1" : "+r"(sum), "+A"(counts[300]) :: "memory");
    }
    return sum;
}

// atomic_stack pushes and pops a lock-free stack with LR and SC.
KERNEL(atomic_stack) {
    static u64 top;
    u64 hash = 0;
    for (u64 i = 1; i < 700; i++) {
        u64 old = __atomic_load_n(&top, __ATOMIC_RELAXED);
        if (old && next() & 1) {
            while (!__atomic_compare_exchange_n(&top, &old, counts[old], 0, __ATOMIC_ACQUIRE, __ATOMIC_RELAXED)) {}
            hash = rol(hash, 3) ^ old;
        } else {
            do counts[i] = old; while (!__atomic_compare_exchange_n(&top, &old, i, 0, __ATOMIC_RELAXED, __ATOMIC_RELAXED));
        }
    }
    return hash;
}

// fenced_ring passes bursts of messages through a ring, with a fence between the data and its index.
KERNEL(fenced_ring) {
    static volatile u64 head, tail;
    u64 hash = 0;
    for (int i = 0; i < 200; i++) {
        for (int burst = next() & 3; burst >= 0; burst--) {
            counts[head % 2048] = next();
            asm volatile("fence w, w" ::: "memory");
            head++;
        }
        for (; tail != head; tail++) {
            asm volatile("fence r, rw" ::: "memory");
            hash = rol(hash, 1) ^ counts[tail % 2048];
        }
        if (i % 32 == 0) asm volatile("fence.i" ::: "memory");
    }
    return hash;
}
