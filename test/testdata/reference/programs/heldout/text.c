// Strings, parsing and compression: short loops that end on the data.
#include "rt.h"

static char text[4096], out[8192];

// prose fills text with words, the early ones more often.
static void prose(int length) {
    static const char *const words[] = {"the ", "of ", "a ", "cache ", "line ", "is ", "fetched ", "when ", "its ",
        "branch ", "42 ", "retires, ", "(not ", "before) ", "1024 ", "cycles.\n"};
    for (char *p = text; p < text + length;) {
        u64 r = next();
        for (const char *w = words[r & (r >> 4 | r >> 8) & 15]; *w;) *p++ = *w++;
    }
}

__attribute__((noipa)) static u64 length(const char *s) { const char *p = s; while (*p) p++; return p - s; }
__attribute__((noipa)) static int compare(const char *a, const char *b) { while (*a && *a == *b) a++, b++; return *a - *b; }
__attribute__((noipa)) static char *append(char *to, const char *s) { while ((*to = *s++)) to++; return to; }

SETUP(word_sort) { prose(500); }
KERNEL(word_sort) {
    static char *word[256];
    int n = 0;
    for (char *p = text; *p; n++) {
        char *fresh = p;
        while (*p > ' ') p++;
        *p++ = 0;
        int at = n;
        for (; at && compare(word[at - 1], fresh) > 0; at--) word[at] = word[at - 1];
        word[at] = fresh;
    }
    char *end = out;
    for (int i = 0; i < n; i++) end = append(end, word[i]);
    return length(out) << 8 | out[100];
}

SETUP(tokenize) { prose(3000); }
KERNEL(tokenize) {
    u64 hash = 0, depth = 0;
    for (const char *p = text; *p;) {
        u64 v = 0;
        switch (*p) {
        case '0' ... '9': while (*p >= '0' && *p <= '9') v = 10 * v + *p++ - '0'; break;
        case 'a' ... 'z': while (*p >= 'a' && *p <= 'z') v = 33 * v ^ *p++; break;
        case '(': v = ++depth, p++; break;
        case ')': v = depth--, p++; break;
        case ',': v = 1, p++; break;
        case '.': v = 2, p++; break;
        default: p++; continue;
        }
        hash = rol(hash, 7) + v;
    }
    return hash;
}

SETUP(lz_compress) { prose(3000); }
KERNEL(lz_compress) {
    static uint16_t last[1024];
    char *end = out;
    for (int at = 1; at < 2990;) {
        u32 hash = (text[at] | text[at + 1] << 8 | text[at + 2] << 16) * 2654435761u >> 22;
        int from = last[hash], run = 0;
        last[hash] = at;
        while (from && run < 60 && text[from + run] == text[at + run]) run++;
        if (run < 3) { *end++ = text[at++]; continue; }
        *end++ = 128 | run, *end++ = at - from, *end++ = (at - from) >> 8;
        at += run;
    }
    return end - out;
}

// huffman_decode walks a canonical code one bit at a time.
SETUP(huffman_decode) { for (int i = 0; i < 512; i++) text[i] = next(); }
KERNEL(huffman_decode) {
    static const u8 count[] = {0, 0, 1, 2, 3, 4, 5, 14};
    u64 symbols = 0, hash = 0;
    for (u32 bit = 0; bit < 4000;)
        for (int size = 1, code = 0, first = 0, index = 0; size < 8; size++) {
            code |= text[bit / 8] >> bit % 8 & 1, bit++;
            if (code - first < count[size]) { hash = 31 * hash + (out[symbols++] = index + code - first); break; }
            index += count[size], first = (first + count[size]) * 2, code *= 2;
        }
    return hash;
}

SETUP(edit_distance) { prose(200); }
KERNEL(edit_distance) {
    static int row[41];
    for (int j = 0; j <= 40; j++) row[j] = j;
    for (int i = 1; i <= 30; i++) {
        int diagonal = row[0]++;
        for (int j = 1; j <= 40; j++) {
            int best = diagonal + (text[i] != text[100 + j]);
            diagonal = row[j];
            if (row[j] + 1 < best) best = row[j] + 1;
            if (row[j - 1] + 1 < best) best = row[j - 1] + 1;
            row[j] = best;
        }
    }
    return row[40];
}

static int matches(const char *pattern, const char *s) {
    if (!*pattern) return 1;
    if (*pattern != '*') return *s && (*pattern == '?' || *pattern == *s) && matches(pattern + 1, s + 1);
    do if (matches(pattern + 1, s)) return 1; while (*s && *s++ != '\n');
    return 0;
}
SETUP(wildcard) { prose(200); }
KERNEL(wildcard) {
    u64 hits = 0;
    for (const char *s = text; *s; s++) hits += matches("c*e ?i*s", s) + 256 * matches("?he *42", s);
    return hits;
}

// base64 is short, and runs cold.
SETUP(base64) { prose(720); }
KERNEL(base64) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    char *end = out;
    for (const char *p = text; p < text + 720; p += 3) {
        u32 v = p[0] << 16 | p[1] << 8 | p[2];
        for (int shift = 18; shift >= 0; shift -= 6) *end++ = digits[v >> shift & 63];
    }
    return *(u64 *)(out + 400);
}
