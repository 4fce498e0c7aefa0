// Standard output and error messages.
#include "guest.h"
#include "linux.h"

enum { STANDARD_OUTPUT = 1, STANDARD_ERROR = 2 };
enum { STATUS_UNWRITTEN = 1, STATUS_USAGE = 2 };

static char buffer[1024];
static size_t buffered;
static int stream = STANDARD_OUTPUT;

void flush_output(void) {
    for (size_t done = 0; done < buffered;) {
        long written = linux_call(SYS_WRITE, stream, (long)(buffer + done), buffered - done, 0, 0);
        if (written <= 0) linux_call(SYS_EXIT_GROUP, STATUS_UNWRITTEN, 0, 0, 0, 0);
        done += written;
    }
    buffered = 0;
}

static void put(char character) {
    if (buffered == sizeof buffer) flush_output();
    buffer[buffered++] = character;
}

void print(const char *text) {
    while (*text) put(*text++);
}

void print_hex(const void *data, size_t size) {
    static const char digits[] = "0123456789abcdef";
    for (const uint8_t *byte = data; size--; byte++) {
        put(digits[*byte >> 4]);
        put(digits[*byte & 15]);
    }
}

void print_hex_line(const void *data, size_t size) {
    print_hex(data, size);
    put('\n');
}

void fail_with(const char *const parts[]) {
    flush_output();
    stream = STANDARD_ERROR;
    print(process.arguments[0]);
    print(": ");
    while (*parts) print(*parts++);
    put('\n');
    flush_output();
    linux_call(SYS_EXIT_GROUP, STATUS_USAGE, 0, 0, 0, 0);
    __builtin_unreachable();
}
