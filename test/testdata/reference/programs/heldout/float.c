// Single and double precision.
#include "rt.h"

static double uniform(void) { return (long)(next() >> 44) * 0x1p-20; }
static u64 bits(double v) { union { double d; u64 u; } both = {v}; return both.u; }

KERNEL(fp_nbody) {
    static double at[8][3], speed[8][3];
    for (int i = 0; i < 24; i++) at[i / 3][i % 3] = uniform();
    for (int step = 0; step < 16; step++) {
        for (int i = 0; i < 8; i++)
            for (int j = 0; j < i; j++) {
                double d[3], square = 0.01;
                for (int k = 0; k < 3; k++) d[k] = at[i][k] - at[j][k], square += d[k] * d[k];
                double pull = 0.001 / (square * __builtin_sqrt(square));
                for (int k = 0; k < 3; k++) speed[i][k] -= d[k] * pull, speed[j][k] += d[k] * pull;
            }
        for (int i = 0; i < 8; i++) for (int k = 0; k < 3; k++) at[i][k] += speed[i][k];
    }
    return bits(at[3][1]);
}

KERNEL(fp_mandelbrot) {
    u64 total = 0;
    for (int y = 0; y < 12; y++)
        for (int x = 0; x < 24; x++) {
            float re = 0, im = 0;
            for (int n = 0; n < 32 && re * re + im * im < 4; n++, total++) {
                float t = re * re - im * im + (x - 17) * 0.11f;
                im = 2 * re * im + y * 0.1f, re = t;
            }
        }
    return total;
}

static double matrix[20][20];
SETUP(fp_elimination) { for (int i = 0; i < 400; i++) matrix[i / 20][i % 20] = uniform() - 0.5; }
KERNEL(fp_elimination) {
    double determinant = 1;
    for (int k = 0; k < 20; k++) {
        int pivot = k;
        for (int i = k; i < 20; i++) if (__builtin_fabs(matrix[i][k]) > __builtin_fabs(matrix[pivot][k])) pivot = i;
        for (int j = k; j < 20; j++) { double t = matrix[k][j]; matrix[k][j] = matrix[pivot][j], matrix[pivot][j] = t; }
        for (int i = k + 1; i < 20; i++) {
            double factor = matrix[i][k] / matrix[k][k];
            for (int j = k; j < 20; j++) matrix[i][j] -= factor * matrix[k][j];
        }
        determinant *= matrix[k][k];
    }
    return bits(determinant);
}

// fp_audio filters integer samples in single precision, levels them and converts them back.
static int16_t samples[800];
SETUP(fp_audio) { for (int i = 0; i < 800; i++) samples[i] = next(); }
KERNEL(fp_audio) {
    float a = 0, b = 0, power = 1;
    double energy = 0;
    for (int i = 0; i < 800; i++) {
        float in = samples[i], out = 0.2f * in + a;
        a = 0.4f * in + 0.37f * out + b, b = 0.2f * in - 0.19f * out;
        power = 0.9f * power + 0.1f * out * out;
        energy += power;
        samples[i] = __builtin_fminf(__builtin_fmaxf(9000 * out / __builtin_sqrtf(power), -20000), 20000);
    }
    return (u64)energy ^ *(u64 *)(samples + 400);
}

// fp_rounding bounds a sum from both sides, through the rounding mode, and reads the flags.
KERNEL(fp_rounding) {
    u64 hash = 0;
    for (int i = 0; i < 120; i++) {
        double sum = i;
        u64 flags;
        asm volatile("fsrm %1" : "+f"(sum) : "r"(2 + i % 2));
        for (int k = 1; k < 9; k++) sum += 1.0 / (i + k);
        asm volatile("fsflags %0, zero" : "=r"(flags), "+f"(sum));
        hash = rol(hash, 3) ^ bits(sum) ^ flags;
    }
    return hash;
}
