// A shared library. Its function is linked to, and a copy under another name is opened while the program runs.
long NAME(long n) {
    long total = 0;
    for (long i = 1; i <= n; i++) {
        asm volatile("" : "+r"(total));
        total += i * SCALE;
    }
    return total;
}
