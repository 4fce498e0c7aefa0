// Small programs, of which -D picks one.
#include "uart.h"

#include "cyclesweep_avr.h"

volatile uint16_t ticks;

__attribute__((noinline, noclone)) unsigned descend(unsigned depth) {
    volatile unsigned here = depth;
    return depth ? descend(depth - 1) + here : 0;
}

#if defined(PERIODIC_SLEEP) || defined(PERIODIC_SPIN) || defined(PERIODIC_BUSY) || defined(PERIODIC_POLL)
ISR(TIMER1_COMPA_vect) {
    if (++ticks == 1) roi_begin();
    if (ticks == 11) { roi_end(); exit(0); }
}
int main(void) {
    OCR1A = 999;
    TIMSK = _BV(OCIE1A);
    TCCR1B = _BV(WGM12) | _BV(CS11);
    sei();
#if defined(PERIODIC_SLEEP)
    for (;;) sleep_mode();
#elif defined(PERIODIC_SPIN)
    for (;;) {}
#elif defined(PERIODIC_POLL)
    UBRR0L = 103;
    for (;;) putchar('0' + ticks);
#else
    for (;;) descend(9);
#endif
}
#elif defined(STOPWATCH)
ISR(TIMER1_OVF_vect, ISR_NAKED) { __asm__("inc r2\n reti"); }
int main(void) {
    uint8_t overflows;
    __asm__ volatile("clr r2");
    TIMSK = _BV(TOIE1);
    sei();
    TCCR1B = 1;
    __builtin_avr_delay_cycles(1000000);
    TCCR1B = 0;
    __asm__ volatile("mov %0, r2" : "=r"(overflows));
    printf("%lu", (uint32_t)overflows << 16 | TCNT1);
}
#elif defined(ECHO)
int main(void) {
    for (char c; (c = getchar()) != '.';) putchar(c ^ ' ');
}
#elif defined(ECHO_BY_INTERRUPT)
volatile char waiting;
ISR(USART0_RX_vect) { waiting = UDR0; UCSR0B |= _BV(UDRIE0); }
ISR(USART0_UDRE_vect) { UDR0 = waiting; UCSR0B &= ~_BV(UDRIE0); }
int main(void) {
    UCSR0B |= _BV(RXCIE0);
    sei();
    for (;;) {}
}
#elif defined(BAUD)
int main(void) {
    UBRR0L = 103;
    roi_begin();
    fputs("0123456789", stdout);
    loop_until_bit_is_set(UCSR0A, TXC0);
    roi_end();
}
#elif defined(REGIONS)
int main(void) {
    descend(3);
    work_begin(7);
    __builtin_avr_delay_cycles(100);
    work_end(7);
    descend(3);
}
#elif defined(BOOT)
#include <avr/boot.h>
__attribute__((noinline)) BOOTLOADER_SECTION void program(uint8_t value) {
    boot_page_erase(0x10000);
    boot_page_fill(0x10000, 0xe080 | value); // ldi r24, value
    boot_page_fill(0x10002, 0x9508);         // ret
    boot_page_write(0x10000);
    boot_rww_enable();
}
int main(void) {
    for (uint8_t value = 5; value < 7; value++) {
        program(value);
        putchar('0' + ((uint8_t (*)(void))0x8000)());
    }
}
#else
int main(void) { BODY; }
#endif
