// Command-line options, read a byte at a time from the host.
#include <ctype.h>
#include <stdlib.h>

#include "guest.h"

// A bit for each argument that some option has claimed.
static uint32_t claimed;

static bool message_is_spelt;

static void complain(PGM_P text) {
    for (char c; (c = pgm_read_byte(text++));) HOST_ERROR = c;
}

// Reports whether an argument is the named option, and if so leaves HOST_ARGUMENT at the start of its value.
static bool select_value(uint8_t index, PGM_P name) {
    HOST_ARGUMENT = index;
    for (PGM_P letter = name; pgm_read_byte(letter); letter++)
        if (HOST_ARGUMENT != pgm_read_byte(letter)) return false;
    char next = HOST_ARGUMENT;
    if (next && next != '=') return false;
    claimed |= (uint32_t)(next ? 1 : 3) << index;
    if (!next && index + 1 == HOST_ARGUMENT_COUNT) fail_P(name, PSTR(" needs a value"));
    if (!next) HOST_ARGUMENT = index + 1;
    return true;
}

// If the option is given, HOST_ARGUMENT is left at the start of its value.
bool option_given_P(PGM_P name) {
    uint8_t count = HOST_ARGUMENT_COUNT, found = count;
    if (count > 8 * sizeof claimed) fail("there are more than 32 arguments");
    for (uint8_t index = 0; index < count; index++) {
        if (!select_value(index, name)) continue;
        if (found < count) fail_P(name, PSTR(" is given twice"));
        found = index;
    }
    return found < count && select_value(found, name);
}

static void complain_of_number(uint32_t number) {
    char digits[11];
    for (const char *digit = ultoa(number, digits, 10); *digit; digit++) HOST_ERROR = *digit;
}

uint32_t option_number_P(PGM_P name, uint32_t fallback, uint32_t least, uint32_t most) {
    if (!option_given_P(name)) return fallback;
    uint32_t number = 0;
    char digit = HOST_ARGUMENT;
    bool valid = digit;
    for (; digit && valid; digit = HOST_ARGUMENT) {
        valid = isdigit(digit) && number <= most / 10;
        number = 10 * number + (digit - '0');
    }
    if (valid && number >= least && number <= most) return number;
    complain(name);
    complain(PSTR(" must be a whole number from "));
    complain_of_number(least);
    complain(PSTR(" to "));
    complain_of_number(most);
    fail("");
}

unsigned option_choice_P(PGM_P name, const char *const choices[], unsigned fallback) {
    for (unsigned i = 0; choices[i]; i++) {
        if (!option_given_P(name)) return fallback;
        for (const char *letter = choices[i]; HOST_ARGUMENT == *letter; letter++)
            if (!*letter) return i;
    }
    complain(name);
    complain(PSTR(" must be one of"));
    for (unsigned i = 0; choices[i]; i++) {
        complain(i ? PSTR(", ") : PSTR(" "));
        for (const char *letter = choices[i]; *letter; letter++) HOST_ERROR = *letter;
    }
    fail("");
}

// Checks an option's hex, and returns its size in bytes.
static uint32_t hex_size(PGM_P name) {
    if (!option_given_P(name)) return 0;
    uint32_t digits = 0;
    for (uint8_t digit; (digit = HOST_ARGUMENT); digits++)
        if (!isxdigit(digit)) fail_P(name, PSTR(" takes only the digits 0-9 and a-f"));
    if (digits % 2) fail_P(name, PSTR(" needs two digits for each byte"));
    option_given_P(name);
    return digits / 2;
}

static uint8_t read_digit(void) {
    uint8_t digit = HOST_ARGUMENT;
    return isdigit(digit) ? digit - '0' : tolower(digit) - 'a' + 10;
}

static void read_hex(uint8_t *data, size_t size) {
    for (; size--; data++) {
        *data = read_digit() << 4;
        *data |= read_digit();
    }
}

bytes option_hex_P(PGM_P name) {
    bytes value = allocate(hex_size(name));
    read_hex(value.data, value.size);
    return value;
}

uint32_t option_message(uint32_t fallback_size) {
    message_is_spelt = option_given("--hex");
    if (option_given("--bytes") && message_is_spelt) fail("give --hex or --bytes, not both");
    return message_is_spelt ? hex_size(PSTR("--hex")) : option_number("--bytes", fallback_size, 0, MAX_BYTES);
}

void read_message(uint8_t *part, size_t size) {
    if (message_is_spelt) read_hex(part, size);
    else draw_into(part, size);
}

void options_done(void) {
    for (uint8_t index = 0; index < HOST_ARGUMENT_COUNT; index++) {
        if (claimed >> index & 1) continue;
        complain(PSTR("unexpected argument \""));
        HOST_ARGUMENT = index;
        for (char c; (c = HOST_ARGUMENT);) HOST_ERROR = c;
        fail("\"");
    }
    if (message_is_spelt) option_given("--hex"); // back to its first digit, for read_message
}
