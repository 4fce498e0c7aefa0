// Uses 32 MiB of stack. With an argument, it first raises its limit.
#include <sys/resource.h>

static int descend(int depth) {
    volatile char frame[1 << 16];
    frame[0] = 0;
    return depth ? descend(depth - 1) + frame[0] : 0;
}

int main(int argc, char **argv) {
    struct rlimit limit = {RLIM_INFINITY, RLIM_INFINITY};
    if (argc > 1 && setrlimit(RLIMIT_STACK, &limit)) return 1;
    return descend(512);
}
