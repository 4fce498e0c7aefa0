#include <dlfcn.h>
#include <stdio.h>

long sum(long n);

static long twice(long n) { return 2 * n; }
static void *choose(void) { return twice; }
long chosen(long n) __attribute__((ifunc("choose")));

int main(void) {
    void *plugin = dlopen("libplugin.so", RTLD_NOW);
    long (*late_sum)(long) = dlsym(plugin, "late_sum");
    printf("%ld %ld %ld %ld\n", sum(1000), sum(10), late_sum(100), chosen(1) + chosen(2) + chosen(3));
    return dlclose(plugin);
}
