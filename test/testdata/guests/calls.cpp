// Functions to measure and to offload. Those in assembly have instruction counts that can be worked out by hand.
#include <csetjmp>
#include <cstdio>
#include <thread>

asm(R"(
    .text
    .globl leaf, forward, countdown, outer
leaf:                       # 3 instructions
    slli a0, a0, 1
    addi a0, a0, 1
    ret
forward:                    # 2, and leaf by a tail call
    addi a0, a0, 5
    j leaf
countdown:                  # 8 for each level of recursion, and 2 at the bottom
    beqz a0, 1f
    addi sp, sp, -16
    sd ra, 0(sp)
    addi a0, a0, -1
    jal countdown
    ld ra, 0(sp)
    addi sp, sp, 16
1:  ret
outer:                      # 5, and leaf twice
    mv t1, ra
    jal leaf
    jal leaf
    mv ra, t1
    ret
)");
extern "C" long leaf(long), forward(long), countdown(long), outer(long);

static volatile long sink;
static std::jmp_buf back;

extern "C" {
[[gnu::noipa]] void stream() {
    static volatile char lines[1 << 18];
    for (unsigned i = 0; i < sizeof lines; i += 64) sink = lines[i];
}
[[gnu::noipa]] void jumps() { std::longjmp(back, 1); }
[[gnu::noipa]] void spin(long n) { while (n--) sink = n; }
[[gnu::noipa]] void relay(long i) { sink = leaf(i); }
[[gnu::noipa]] void caller() { for (int i = 0; i < 100; i++) relay(i); }
[[gnu::noipa]] void unused() { sink = 0; }
}

namespace shapes {
[[gnu::noipa]] void throws(int value) { throw value; }
}

int main() {
    long total = 0;
    for (int i = 0; i < 10; i++) total += forward(i) + countdown(i) + outer(i);
    caller();
    stream();
    if (!setjmp(back)) jumps();
    try {
        shapes::throws(1);
    } catch (int) {
    }
    std::thread first(spin, 100000), second(spin, 100000);
    first.join(), second.join();
    std::printf("%ld\n", total);
}
