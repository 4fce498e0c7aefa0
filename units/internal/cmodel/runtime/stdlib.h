#pragma once
#include <stddef.h>

#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define alloca __builtin_alloca

__attribute__((noreturn)) static inline void abort(void) { __builtin_trap(); }
__attribute__((noreturn)) static inline void exit(int status) { __builtin_trap(); }
static inline int abs(int n) { return n < 0 ? -n : n; }

void *malloc(size_t size);
void *calloc(size_t count, size_t size);
void free(void *memory);

/* Only for code that no instruction reaches. */
void *realloc(void *memory, size_t size);
int atoi(const char *text);
int rand(void);
void srand(unsigned seed);
