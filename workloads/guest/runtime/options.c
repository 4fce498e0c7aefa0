// Command-line options. The guest asks for each one by name, and options_done refuses the rest.
#include "guest.h"
#include "linux.h"

enum { MAX_OPTIONS = 24 };

// Every name asked for so far, which makes the list that an error offers. It ends with NULL.
static const char *known[MAX_OPTIONS + 1];

// Returns what follows prefix in text, or NULL if text starts otherwise.
static const char *after(const char *text, const char *prefix) {
    for (; *prefix; prefix++, text++)
        if (*text != *prefix) return NULL;
    return text;
}

static bool equal(const char *a, const char *b) {
    const char *rest = after(a, b);
    return rest && !*rest;
}

static bool is_option(const char *argument, const char *name) {
    const char *rest = after(argument, name);
    return rest && (!*rest || *rest == '=');
}

static void remember(const char *name) {
    unsigned i = 0;
    while (known[i] && !equal(known[i], name)) i++;
    if (i == MAX_OPTIONS) fail("the guest has more options than its runtime holds");
    known[i] = name;
}

// Returns an option's value, or NULL if it is absent. No value starts with "--".
static const char *option(const char *name) {
    remember(name);
    const char *value = NULL;
    for (char **argument = process.arguments + 1; *argument; argument++) {
        if (!is_option(*argument, name)) continue;
        if (value) fail(name, " is given twice");
        const char *rest = after(*argument, name);
        if (!*rest && (!argument[1] || after(argument[1], "--"))) fail(name, " needs a value");
        value = *rest ? rest + 1 : argument[1];
    }
    return value;
}

static const char *decimal(size_t number) {
    enum { MAX_DIGITS = 20 };
    char *text = (char *)allocate(MAX_DIGITS + 1).data + MAX_DIGITS;
    do *--text = '0' + number % 10;
    while (number /= 10);
    return text;
}

static const char *joined(const char *const words[]) {
    size_t size = 1;
    for (unsigned i = 0; words[i]; i++) size += strlen(words[i]) + 2;
    char *text = (char *)allocate(size).data, *end = text;
    for (unsigned i = 0; words[i]; i++) {
        for (const char *from = i ? ", " : ""; *from;) *end++ = *from++;
        for (const char *from = words[i]; *from;) *end++ = *from++;
    }
    return text;
}

bool option_given(const char *name) { return option(name) != NULL; }

size_t option_number(const char *name, size_t fallback, size_t least, size_t most) {
    const char *text = option(name);
    if (!text) return fallback;
    size_t number = 0;
    bool valid = *text;
    for (const char *digit = text; valid && *digit; digit++) {
        unsigned value = *digit - '0';
        valid = value < 10 && number <= (SIZE_MAX - value) / 10;
        number = number * 10 + value;
    }
    if (!valid || number < least || number > most)
        fail(name, " must be a whole number from ", decimal(least), " to ", decimal(most), ", not \"", text, "\"");
    return number;
}

unsigned option_choice(const char *name, const char *const choices[], unsigned fallback) {
    const char *text = option(name);
    if (!text) return fallback;
    for (unsigned i = 0; choices[i]; i++)
        if (equal(text, choices[i])) return i;
    fail(name, " must be one of ", joined(choices), ", not \"", text, "\"");
}

static unsigned hex_digit(const char *name, const char *text, size_t at) {
    unsigned digit = text[at] - '0', letter = (text[at] | 0x20) - 'a';
    if (digit < 10) return digit;
    if (letter < 6) return letter + 10;
    fail(name, " takes only the digits 0-9 and a-f, and character ", decimal(at + 1), " is not one");
}

bytes option_hex(const char *name) {
    const char *text = option(name);
    size_t digits = text ? strlen(text) : 0;
    bytes value = allocate((digits + 1) / 2);
    for (size_t at = 0; at < digits; at++) value.data[at / 2] = value.data[at / 2] << 4 | hex_digit(name, text, at);
    if (digits % 2) fail(name, " needs two digits for each byte, and has ", decimal(digits));
    return value;
}

bytes option_message(size_t fallback_size) {
    bool spelt = option_given("--hex");
    if (option_given("--bytes") && spelt) fail("give --hex or --bytes, not both");
    return spelt ? option_hex("--hex") : draw(option_number("--bytes", fallback_size, 0, MAX_BYTES));
}

void options_done(void) {
    for (char **argument = process.arguments + 1; *argument; argument++) {
        const char **name = known;
        while (*name && !is_option(*argument, *name)) name++;
        if (!*name) fail("unexpected argument \"", *argument, "\"; the options here are ", joined(known));
        if (equal(*argument, *name)) argument++; // its value
    }
}
