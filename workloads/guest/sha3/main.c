// Hashes one message. Which sponge and permutation it uses is settled by linking: see programs.txt.
#include "algorithms.h"

// The warm-ups take the same path as the timed run, so that they leave none of its code cold.
static NAMED void hash(const hash_job *job, bool timed) {
    if (timed) roi_begin();
    job->run(job);
    if (timed) roi_end();
}

int main(void) {
    hash_job job = hash_options();
    unsigned warm_ups = option_warm_ups();
    options_done();

    do hash(&job, warm_ups == 0);
    while (warm_ups--);

    print_hex_line(job.out.data, job.out.size);
    return 0;
}
