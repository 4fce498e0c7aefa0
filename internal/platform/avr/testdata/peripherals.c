// Uses Timer0, Timer2, Timer3 and the EEPROM: their counts, flags, modes and interrupts.
#include <avr/eeprom.h>
#include <avr/interrupt.h>

#include "uart.h"

// A prescaler runs by itself on the chip, and from the timer's start on simavr. Resetting it makes the two agree.
#define TIME(control, count, clock, cycles) ({ \
    control = 0; \
    count = 0; \
    SFIOR = _BV(PSR0) | _BV(PSR321); \
    control = clock; \
    __builtin_avr_delay_cycles(cycles); \
    count; \
})

static volatile uint8_t taken[8];
#define COUNT(vector, i) ISR(vector) { taken[i]++; }
COUNT(TIMER0_OVF_vect, 0)
COUNT(TIMER0_COMP_vect, 1)
COUNT(TIMER2_OVF_vect, 2)
COUNT(TIMER2_COMP_vect, 3)
COUNT(TIMER3_OVF_vect, 4)
COUNT(TIMER3_COMPA_vect, 5)
COUNT(TIMER3_COMPC_vect, 6)
ISR(EE_READY_vect) { taken[7]++, EECR = 0; }

static void stop_timers(void) { TCCR0 = TCCR2 = TCCR3B = 0, TCNT0 = TCNT2 = 0, TCNT3 = 0; }

static void count_interrupts(void) {
    TIFR = ETIFR = 0xff;
    sei();
    while (TCNT1 < 40000) {}
    cli();
    stop_timers();
    for (uint8_t i = 0; i < 7; i++) printf("%u ", taken[i]), taken[i] = 0;
    putchar('\n');
}

static uint8_t EEMEM key[3] = {0x11, 0x22, 0x33};

int main(void) {
    printf("%u %u %u\n", TIME(TCCR0, TCNT0, 1, 150), TIME(TCCR2, TCNT2, 1, 150), TIME(TCCR3B, TCNT3, 1, 1500));
    printf("%u %u %u\n", TIME(TCCR0, TCNT0, 3, 3216), TIME(TCCR2, TCNT2, 3, 3232), TIME(TCCR3B, TCNT3, 4, 30000));
    stop_timers();
    OCR0 = OCR2 = 200, TIFR = 0xff;
    printf("%u ", TIME(TCCR0, TCNT0, 1, 300));
    printf("%x\n", TIFR);

    stop_timers();
    TIMSK = 0xc3, ETIMSK = _BV(TOIE3) | _BV(OCIE3A) | _BV(OCIE3C);
    TCNT1 = 0, TCCR1B = 2, TCCR0 = 4, TCCR2 = 4, TCCR3B = 1, OCR0 = 20, OCR2 = 240, OCR3A = 1000, OCR3C = 65000;
    count_interrupts();
    TIMSK = _BV(OCIE0) | _BV(TOIE2), ETIMSK = _BV(OCIE3A);
    OCR0 = 98, OCR3A = 6999;
    TCNT1 = 0, TCCR0 = _BV(WGM01) | 4, TCCR2 = _BV(WGM21) | _BV(WGM20) | 3, TCCR3B = _BV(WGM32) | 1;
    count_interrupts();

    eeprom_write_byte(key + 2, 0x5a);
    EECR |= _BV(EERIE);
    sei();
    while (!taken[7]) {}
    cli();
    printf("%02x %02x %02x\n", eeprom_read_byte(key), eeprom_read_byte(key + 1), eeprom_read_byte(key + 2));
    sleep_mode();
}
