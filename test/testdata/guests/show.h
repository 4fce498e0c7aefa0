#define _GNU_SOURCE
#include <errno.h>
#include <stdio.h>
#include <string.h>

// SHOW prints a call with its result, and with its error if it has failed.
#define SHOW(call) do { long r = (call); printf("%s: %ld %s\n", #call, r, r < 0 ? strerror(errno) : ""); } while (0)
