// Indirect jumps, recursion and large code.
#include "rt.h"

enum { PUSH, LOAD, STORE, ADD, MUL, HALVE, ODD, LESS, JUMP, UNLESS, HALT };

// collatz counts in variable 2 the steps that take each of 2 to 14 to 1.
static const u8 collatz[] = {
    PUSH, 2, STORE, 0,
    /* 4 */ LOAD, 0, STORE, 1,
    /* 8 */ PUSH, 1, LOAD, 1, LESS, UNLESS, 46,
    LOAD, 2, PUSH, 1, ADD, STORE, 2, LOAD, 1, ODD, UNLESS, 39,
    LOAD, 1, PUSH, 3, MUL, PUSH, 1, ADD, STORE, 1, JUMP, 8,
    /* 39 */ LOAD, 1, HALVE, STORE, 1, JUMP, 8,
    /* 46 */ LOAD, 0, PUSH, 1, ADD, STORE, 0, PUSH, 14, LOAD, 0, LESS, UNLESS, 4, HALT};
static const u8 *volatile bytecode = collatz;

KERNEL(switch_interpreter) {
    u64 values[8], variable[3] = {0}, *top = values;
    for (const u8 *code = bytecode, *pc = code;;)
        switch (*pc++) {
        case PUSH: *++top = *pc++; break;
        case LOAD: *++top = variable[*pc++]; break;
        case STORE: variable[*pc++] = *top--; break;
        case ADD: top--, *top += top[1]; break;
        case MUL: top--, *top *= top[1]; break;
        case HALVE: *top /= 2; break;
        case ODD: *top &= 1; break;
        case LESS: top--, *top = *top < top[1]; break;
        case JUMP: pc = code + *pc; break;
        case UNLESS: pc = *top-- ? pc + 1 : code + *pc; break;
        default: return variable[2];
        }
}

KERNEL(threaded_interpreter) {
    static void *const handler[] = {&&push, &&load, &&store, &&add, &&mul, &&halve, &&odd, &&less, &&jump, &&unless, &&halt};
    u64 values[8], variable[3] = {0}, *top = values;
    const u8 *code = bytecode, *pc = code;
#define NEXT goto *handler[*pc++]
    NEXT;
push: *++top = *pc++; NEXT;
load: *++top = variable[*pc++]; NEXT;
store: variable[*pc++] = *top--; NEXT;
add: top--, *top += top[1]; NEXT;
mul: top--, *top *= top[1]; NEXT;
halve: *top /= 2; NEXT;
odd: *top &= 1; NEXT;
less: top--, *top = *top < top[1]; NEXT;
jump: pc = code + *pc; NEXT;
unless: pc = *top-- ? pc + 1 : code + *pc; NEXT;
halt: return variable[2];
}

// syntax_tree evaluates an expression through a method in each node.
typedef struct term { u64 (*value)(struct term *, u64); struct term *a, *b; } term;
static u64 unknown(term *t, u64 x) { return x; }
static u64 sum(term *t, u64 x) { return t->a->value(t->a, x) + t->b->value(t->b, x); }
static u64 product(term *t, u64 x) { return t->a->value(t->a, x) * t->b->value(t->b, x + 1); }
static u64 either(term *t, u64 x) { return t->a->value(t->a, x) & 2 ? t->b->value(t->b, x) : x; }
static term terms[256], *unused = terms;
static term *grow(int size) {
    term *t = unused++;
    u32 r = next();
    t->value = !size ? unknown : r % 3 == 0 ? sum : r % 3 == 1 ? product : either;
    if (size) t->a = grow((r >> 8) % size), t->b = grow(size - 1 - (r >> 8) % size);
    return t;
}
SETUP(syntax_tree) { grow(100); }
KERNEL(syntax_tree) {
    u64 hash = 0;
    for (int x = 0; x < 30; x++) hash = rol(hash, 9) ^ terms->value(terms, x);
    return hash;
}

static u64 ackermann_of(u64 m, u64 n) { return !m ? n + 1 : ackermann_of(m - 1, n ? ackermann_of(m, n - 1) : 1); }
KERNEL(ackermann) { return ackermann_of(3, 3); }

static u64 place(int row, u8 *column) {
    if (row == 6) return 1;
    u64 ways = 0;
    for (int c = 0; c < 6; c++) {
        int r = 0;
        while (r < row && column[r] != c && column[r] - c != row - r && c - column[r] != row - r) r++;
        if (r == row) column[row] = c, ways += place(row + 1, column);
    }
    return ways;
}
KERNEL(queens) { u8 column[6]; return place(0, column); }

// many_handlers calls 512 different functions at random, which together outgrow the instruction cache.
static u64 state[64];
#define HANDLER(n) static u64 handler##n(u64 x) { \
    if (x >> 0##n % 23 & 1) state[0##n % 64] += x ^ 0##n; else x = rol(x, 0##n % 61 + 1) - state[0##n % 59]; \
    for (int i = x & 3; i--;) x = x * (2 * 0##n + 3) + state[(x >> 9) % 64]; \
    return x ^ x >> (0##n % 31 + 1); }
#define ENTRY(n) handler##n,
#define EIGHT(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7)
#define SIXTY_FOUR(f, n) EIGHT(f, n##0) EIGHT(f, n##1) EIGHT(f, n##2) EIGHT(f, n##3) EIGHT(f, n##4) EIGHT(f, n##5) EIGHT(f, n##6) EIGHT(f, n##7)
#define ALL(f) SIXTY_FOUR(f, 0) SIXTY_FOUR(f, 1) SIXTY_FOUR(f, 2) SIXTY_FOUR(f, 3) SIXTY_FOUR(f, 4) SIXTY_FOUR(f, 5) SIXTY_FOUR(f, 6) SIXTY_FOUR(f, 7)
ALL(HANDLER)
KERNEL(many_handlers) {
    static u64 (*const handlers[])(u64) = {ALL(ENTRY)};
    u64 x = 1;
    for (int i = 0; i < 1200; i++) x = handlers[next() & 511](x + i);
    return x;
}
