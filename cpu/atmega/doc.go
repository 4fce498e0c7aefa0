// Package atmega times an ATmega128: the cycles of each instruction, its interrupts, Timer1 and UART0.
package atmega
