// Uses picolibc's semihosting: arguments, the console, files, the clock and an exit status.
#include <stdio.h>
#include <string.h>
#include <time.h>

int changing = 5; // it is loaded in flash, and copied to RAM

__attribute__((noinline)) int triangle(int n) { return n ? n + triangle(n - 1) : 0; }

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) printf("%s,", argv[i]);
    printf("%d %.2f %c\n", triangle(changing), changing / 4.0, getchar());
    char line[32] = "";
    FILE *file = fopen("out/note", "w");
    if (file) {
        fputs("written", file), fclose(file);
        file = fopen("out/note", "r");
        fseek(file, 2, SEEK_SET), fgets(line, sizeof line, file), fclose(file);
    }
    printf("[%s] %s %s\n", line, fopen("../../../etc/passwd", "r") ? "escaped" : "confined", clock() > 0 ? "ticking" : "stopped");
    return 3;
}
