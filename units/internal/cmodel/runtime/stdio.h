/* A model has no console, so the traces that a reference implementation prints go nowhere. */
#pragma once
#include <stddef.h>

typedef struct cyclesweep_file FILE;
#define stdout ((FILE *)1)
#define stderr ((FILE *)2)
#define EOF (-1)

static inline int printf(const char *format, ...) { return 0; }
static inline int fprintf(FILE *file, const char *format, ...) { return 0; }
static inline int puts(const char *text) { return 0; }
static inline int fputs(const char *text, FILE *file) { return 0; }
static inline int putchar(int character) { return character; }
static inline int fflush(FILE *file) { return 0; }

/* Only for code that no instruction reaches. */
int sprintf(char *to, const char *format, ...);
int snprintf(char *to, size_t size, const char *format, ...);
FILE *fopen(const char *path, const char *mode);
size_t fread(void *to, size_t size, size_t count, FILE *file);
size_t fwrite(const void *from, size_t size, size_t count, FILE *file);
int fclose(FILE *file);
