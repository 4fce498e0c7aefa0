// Times three delays with Timer1: at full speed, through the prescaler, and across an overflow.
#include "uart.h"

#define TIME(clock, cycles) ({ \
    TCCR1B = 0; \
    TCNT1 = 0; \
    TCCR1B = clock; \
    __builtin_avr_delay_cycles(cycles); \
    TCNT1; \
})

int main(void) {
    uint16_t fast = TIME(1, 1000), slow = TIME(3, 63999), wrapped = TIME(1, 70000);
    uint8_t flags = TIFR & _BV(TOV1);
    printf("%u %u %u %u\n", fast, slow, wrapped, flags);
    sleep_mode();
}
