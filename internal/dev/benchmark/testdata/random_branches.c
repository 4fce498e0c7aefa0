// Hard on the replayer: a loop of 4,000 branches that go either way at random, so few paths ever come again.
#include <stdint.h>
#include <stdio.h>

#define TEN(x) x x x x x x x x x x

int main(void) {
    uint64_t random = 88172645463325252, taken = 0;
    for (int pass = 0; pass < 300; pass++) {
#define BRANCH                                                                  \
    random = random * 6364136223846793005 + 1;                                  \
    __asm__("bltz %1, 1f\n addi %0, %0, 1\n1:" : "+r"(taken) : "r"(random));
        TEN(TEN(TEN(BRANCH BRANCH BRANCH BRANCH)))
    }
    printf("%lu\n", taken);
}
