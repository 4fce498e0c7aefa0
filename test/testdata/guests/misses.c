// One load and one store, each reached from a caller whose lines are all new and from one whose line is cached.
static volatile char loaded[4096][64], stored[4096][64], hot[64];

__attribute__((noipa)) void load(volatile char *line) { *line; }
__attribute__((noipa)) void store(volatile char *line) { *line = 1; }
__attribute__((noipa)) void cold(int i) { load(loaded[i]), store(stored[i]), hot[0]; }
__attribute__((noipa)) void warm(void) {
    for (int i = 0; i < 40; i++) __asm__ volatile("fence");
    load(hot), store(hot), hot[0];
    for (int i = 0; i < 40; i++) __asm__ volatile("fence");
}

int main(void) {
    for (int i = 0; i < 500; i++) cold(2 * i + 64), warm();
}
