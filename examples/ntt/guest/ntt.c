// ML-DSA's forward NTT on 16 polynomials, with the butterfly instruction (-DUNIT) or in software. It prints a checksum.
#include "cyclesweep.h"

enum { Q = 8380417, ROOT = 1753, N = 256, POLYNOMIALS = 16 };

static int32_t zetas[N], polynomials[POLYNOMIALS][N];

#ifdef UNIT
#define ZETA_SCALE 1

static inline void butterfly(int32_t *low, int32_t *high, int64_t zeta) {
    int64_t a = *low, b = *high;
    __asm__(".insn r 0x0b, 7, 0, %0, %1, %2" : "+&r"(a), "+&r"(b) : "r"(zeta));
    *low = a, *high = b;
}
#else
// Montgomery multiplication, with the sums left unreduced until the end.
#define ZETA_SCALE ((1ll << 32) % Q)
#define Q_INVERSE 58728449u

static inline void butterfly(int32_t *low, int32_t *high, int64_t zeta) {
    int64_t q = Q;
    uint32_t zeta_q_inverse = zeta * Q_INVERSE;
    __asm__("" : "+r"(q), "+r"(zeta_q_inverse)); // or the compiler turns multiplications into longer runs of shifts
    int32_t a = *low, b = *high, product = (zeta * b - (int32_t)(b * zeta_q_inverse) * q) >> 32;
    *low = a + product, *high = a - product;
}
#endif

static void ntt(int32_t *a) {
    const int32_t *zeta = zetas + 1;
    for (int half = N / 2; half > 0; half /= 2)
        for (int32_t *group = a; group < a + N; group += 2 * half) {
            int64_t z = *zeta++;
            for (int32_t *low = group; low < group + half; low++) butterfly(low, low + half, z);
        }
}

static void system_call(long number, long first, const void *second, long third) {
    register long a0 __asm__("a0") = first, a2 __asm__("a2") = third, a7 __asm__("a7") = number;
    register const void *a1 __asm__("a1") = second;
    __asm__ volatile("ecall" : "+r"(a0) : "r"(a1), "r"(a2), "r"(a7) : "memory");
}

void _start(void) {
    int64_t power = ZETA_SCALE;
    for (int i = 0; i < N; i++, power = power * ROOT % Q) {
        int reversed = 0;
        for (int bit = 0; bit < 8; bit++) reversed |= (i >> bit & 1) << (7 - bit);
        zetas[reversed] = power;
        for (int p = 0; p < POLYNOMIALS; p++) polynomials[p][i] = (i * i * 31 + p) % Q;
    }

    roi_begin();
    for (int p = 0; p < POLYNOMIALS; p++) ntt(polynomials[p]);
    roi_end();

    uint32_t checksum = 0;
    for (int p = 0; p < POLYNOMIALS; p++)
        for (int i = 0; i < N; i++) checksum = checksum * 33 + (polynomials[p][i] % Q + Q) % Q;
    char line[9] = {[8] = '\n'};
    for (int i = 0; i < 8; i++) line[i] = "0123456789abcdef"[checksum >> (28 - 4 * i) & 15];
    system_call(64, 1, line, sizeof line); // write
    system_call(93, 0, 0, 0);              // exit
}
