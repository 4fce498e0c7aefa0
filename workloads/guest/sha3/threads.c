// Two threads on one core, to show what the unit's state adds to a context switch. The first hashes the message.
// Its partner hashes the message with every bit flipped or, to stay off the unit, sums it with FNV-1a.
#include "algorithms.h"
#include "linux.h"

enum { STACK_SIZE = 16 << 10 };
enum { FUTEX_WAIT = 0 };
enum {
    CLONE_VM = 0x100, CLONE_FS = 0x200, CLONE_FILES = 0x400, CLONE_SIGHAND = 0x800, CLONE_THREAD = 0x10000,
    CLONE_SYSVSEM = 0x40000, CLONE_CHILD_CLEARTID = 0x200000,
    NEW_THREAD = CLONE_VM | CLONE_FS | CLONE_FILES | CLONE_SIGHAND | CLONE_THREAD | CLONE_SYSVSEM | CLONE_CHILD_CLEARTID,
};

// The kernel clears this word, and wakes its futex, when the partner exits.
static uint32_t partner_running;

// Runs the job in a new thread. That starts on a stack with no frames, so it never leaves the assembly.
static void spawn(const hash_job *job, bytes stack) {
    partner_running = 1;
    register long a0 __asm__("a0") = NEW_THREAD, a7 __asm__("a7") = SYS_CLONE;
    register void *a1 __asm__("a1") = stack.data + stack.size, *a4 __asm__("a4") = &partner_running;
    __asm__ volatile("ecall\n"
                     "bnez a0, 1f\n"
                     "mv a0, %[job]\n"
                     "jalr %[run]\n"
                     "li a0, 0\n"
                     "li a7, %[exit]\n"
                     "ecall\n"
                     "1:"
                     : "+&r"(a0)
                     : "r"(a1), "r"(a4), "r"(a7), [job] "r"(job), [run] "r"(job->run), [exit] "i"(SYS_EXIT)
                     : "memory");
    if (a0 < 0) fail("cannot start a thread");
}

static void join(void) {
    while (__atomic_load_n(&partner_running, __ATOMIC_ACQUIRE))
        linux_call(SYS_FUTEX, (long)&partner_running, FUTEX_WAIT, 1, 0, 0);
}

static void checksum(const hash_job *job) {
    uint64_t sum = 0xcbf29ce484222325;
    for (size_t i = 0; i < job->message.size; i++) sum = (sum ^ job->message.data[i]) * 0x100000001b3;
    for (size_t i = job->out.size; i--; sum >>= 8) job->out.data[i] = sum;
}

int main(void) {
    hash_job job = hash_options(), partner = job;
    bool sums = option_choice("--partner", (const char *const[]){"hash", "checksum", NULL}, 0);
    unsigned warm_ups = option_warm_ups();
    options_done();

    if (sums) partner.run = checksum;
    partner.out = allocate(sums ? sizeof(uint64_t) : job.out.size);
    partner.message = allocate(job.message.size);
    for (size_t i = 0; i < job.message.size; i++) partner.message.data[i] = ~job.message.data[i];
    bytes stack = allocate(STACK_SIZE);

    while (warm_ups--) {
        partner.run(&partner);
        job.run(&job);
    }
    roi_begin();
    spawn(&partner, stack);
    job.run(&job);
    join();
    roi_end();

    print_hex_line(job.out.data, job.out.size);
    print_hex_line(partner.out.data, partner.out.size);
    return 0;
}
