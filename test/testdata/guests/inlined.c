// One slow instruction, in a function that is inlined.
static inline unsigned long shrink(unsigned long value, unsigned long by) {
    return value / by; // costliest
}

__attribute__((noipa)) unsigned long work(unsigned long value, unsigned long by) {
    for (int i = 0; i < 1000; i++) {
        value = shrink(value, by); // its call
        value ^= by << 40;
    }
    return value;
}

int main(void) { return work(12345, 3) == 0; }
