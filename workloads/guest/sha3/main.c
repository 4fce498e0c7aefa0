// Hashes one message. Which sponge and permutation it uses is settled by linking: see programs.txt.
#include "algorithms.h"

int main(void) {
    hash_job job = hash_options();
    unsigned warm_ups = option_warm_ups();
    options_done();

    while (warm_ups--) job.run(&job);
    roi_begin();
    job.run(&job);
    roi_end();

    print_hex_line(job.out.data, job.out.size);
    return 0;
}
