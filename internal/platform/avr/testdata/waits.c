// Programs that spend their time on peripherals and interrupts, of which -D picks one. LAPS scales each.
#include "uart.h"

#include <avr/pgmspace.h>
#include <util/atomic.h>

volatile uint32_t ticks;

ISR(TIMER1_COMPA_vect) { ticks++; }

static void tick_every(uint16_t cycles) {
    OCR1A = cycles - 1;
    TIMSK = _BV(OCIE1A);
    TCCR1B = _BV(WGM12) | 1;
    sei();
}

static uint32_t read_ticks(void) {
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) { return ticks; }
    return 0;
}

static PGM_P volatile unsent;

ISR(USART0_UDRE_vect) {
    char c = pgm_read_byte(unsent++);
    if (c) UDR0 = c;
    else UCSR0B &= ~_BV(UDRIE0);
}

static void lap(void) {
#if defined(slow_count)
    TCNT1 = 0, TCCR1B = 5;
    while (TCNT1 < 60) {}
#elif defined(fast_count)
    TCNT1 = 0, TCCR1B = 1;
    while (TCNT1 < 60000) {}
#elif defined(overflow_flag)
    TIFR = _BV(TOV1), TCCR1B = 1;
    loop_until_bit_is_set(TIFR, TOV1);
#elif defined(flag_with_timeout)
    TIFR = _BV(TOV1), TCCR1B = 1;
    for (uint16_t patience = 60000; patience && bit_is_clear(TIFR, TOV1); patience--) {}
#elif defined(slow_printing)
    UBRR0L = 103;
    puts_P(PSTR("abc"));
#elif defined(fast_printing)
    for (uint8_t i = 0; i < 30; i++) printf_P(PSTR("%9u\n"), i);
#elif defined(printing_by_interrupt)
    for (uint8_t i = 0; i < 30; i++) {
        unsent = PSTR("0123456789\n");
        UCSR0B |= _BV(UDRIE0);
        sei();
        loop_until_bit_is_clear(UCSR0B, UDRIE0);
    }
#elif defined(sleeping)
    tick_every(200);
    for (uint16_t i = 0; i < 300; i++) sleep_mode();
#elif defined(many_interrupts)
    tick_every(100);
    for (uint8_t start = ticks; (uint8_t)(ticks - start) < 250;) {}
#elif defined(atomic_blocks)
    tick_every(16000);
    for (uint32_t start = read_ticks(); read_ticks() - start < 4;) {}
#elif defined(port_bits)
    for (uint16_t i = 0; i < 6000; i++) PORTB |= 1, PORTB = PINA, PORTB &= ~1;
#endif
}

int main(void) {
    for (uint16_t i = 0; i < LAPS; i++) lap();
    cli();
    sleep_mode();
}
