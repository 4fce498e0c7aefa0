// Prints what a program can learn about the machine.
#include <linux/perf_event.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

static int counter(int what, int group) {
    struct perf_event_attr attributes = {.size = sizeof attributes, .config = what, .disabled = group < 0, .read_format = PERF_FORMAT_GROUP};
    return syscall(SYS_perf_event_open, &attributes, 0, -1, group, 0);
}

// count runs a loop of two instructions, and leaves the number of counters, the cycles and the instructions.
static void count(int group, long passes, long counts[3]) {
    ioctl(group, PERF_EVENT_IOC_RESET, PERF_IOC_FLAG_GROUP);
    ioctl(group, PERF_EVENT_IOC_ENABLE, 0);
    asm volatile("1: addi %0, %0, -1; bnez %0, 1b" : "+r"(passes));
    ioctl(group, PERF_EVENT_IOC_DISABLE, 0);
    if (read(group, counts, 3 * sizeof *counts) < 0) perror("read");
}

int main(void) {
    long pairs[] = {4, 0, 9999, 0}, few[3], many[3];
    long failed = syscall(258 /* riscv_hwprobe */, pairs, 2L, 0L, 0L, 0L);
    printf("probe %ld zbb %ld zkne %ld unknown %ld\n", failed, pairs[1] >> 4 & 1, pairs[1] >> 12 & 1, pairs[2]);
    printf("l1d %ld %ld %ld l2 %ld\n", sysconf(_SC_LEVEL1_DCACHE_SIZE), sysconf(_SC_LEVEL1_DCACHE_ASSOC), sysconf(_SC_LEVEL1_DCACHE_LINESIZE),
           sysconf(_SC_LEVEL2_CACHE_SIZE));
    int group = counter(PERF_COUNT_HW_CPU_CYCLES, -1);
    counter(PERF_COUNT_HW_INSTRUCTIONS, group);
    for (int warm = 0; warm < 2; warm++) count(group, 1000, few), count(group, 11000, many);
    printf("a pass takes %ld cycles and %ld instructions\n", (many[1] - few[1] + 5000) / 10000, (many[2] - few[2] + 5000) / 10000);
}
