// A program with no C library, to link in unusual ways.
__attribute__((noipa)) static int work(int x) { return 3 * x; }
__attribute__((noipa)) static void crash(int x) { *(volatile int *)16 = x; }
void _start(void) { crash(work(1)); }
