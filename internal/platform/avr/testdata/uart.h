// Standard input and output on UART0, as a stock avr-libc program sets them up.
#include <avr/interrupt.h>
#include <avr/io.h>
#include <avr/sleep.h>
#include <stdio.h>
#include <stdlib.h>

static int put(char c, FILE *unused) {
    loop_until_bit_is_set(UCSR0A, UDRE0);
    UDR0 = c;
    return 0;
}

static int get(FILE *unused) {
    loop_until_bit_is_set(UCSR0A, RXC0);
    return UDR0;
}

static FILE uart = FDEV_SETUP_STREAM(put, get, _FDEV_SETUP_RW);

__attribute__((constructor)) static void start_uart(void) {
    UCSR0B = _BV(TXEN0) | _BV(RXEN0);
    stdin = stdout = &uart;
}
