package atmega

import (
	"strconv"
	"strings"
)

// The simulated registers, by their address in the data space. A 16-bit one has its high byte one above.
const (
	ubrr0l = 0x29
	ucsr0b = 0x2a
	ucsr0a = 0x2b
	udr0   = 0x2c
	eecr   = 0x3c
	eedr   = 0x3d
	eear   = 0x3e
	sfior  = 0x40
	ocr2   = 0x43 // then TCNT2 and TCCR2
	icr1   = 0x46
	ocr1b  = 0x48
	ocr1a  = 0x4a
	tcnt1  = 0x4c
	tccr1b = 0x4e
	tccr1a = 0x4f
	assr   = 0x50
	ocr0   = 0x51 // then TCNT0 and TCCR0
	mcucr  = 0x55
	tifr   = 0x56
	timsk  = 0x57
	ocr1c  = 0x78
	tccr1c = 0x7a
	etifr  = 0x7c
	etimsk = 0x7d
	icr3   = 0x80
	ocr3c  = 0x82
	ocr3b  = 0x84
	ocr3a  = 0x86
	tcnt3  = 0x88
	tccr3b = 0x8a
	tccr3c = 0x8c
	ubrr0h = 0x90
	ucsr0c = 0x95

	tccrNarrow = 0x100 // stands for TCCR0 or TCCR2, which Timer1 has no like of
)

// registerMap is the data sheet's register summary: runs of registers, from their first address.
var registerMap = []struct {
	first             uint16
	peripheral, names string
}{
	{0x20, "port F", "PINF"},
	{0x21, "port E", "PINE DDRE PORTE"},
	{0x24, "the ADC", "ADCL ADCH ADCSRA ADMUX"},
	{0x28, "the analog comparator", "ACSR"},
	{0x29, "UART0", "UBRR0L UCSR0B UCSR0A UDR0"},
	{0x2d, "SPI", "SPCR SPSR SPDR"},
	{0x30, "port D", "PIND DDRD PORTD"},
	{0x33, "port C", "PINC DDRC PORTC"},
	{0x36, "port B", "PINB DDRB PORTB"},
	{0x39, "port A", "PINA DDRA PORTA"},
	{0x3c, "the EEPROM", "EECR EEDR EEARL EEARH"},
	{0x40, "Timer1", "SFIOR"},
	{0x41, "the watchdog", "WDTCR"},
	{0x42, "the on-chip debugger", "OCDR"},
	{0x43, "Timer2", "OCR2 TCNT2 TCCR2"},
	{0x46, "Timer1", "ICR1L ICR1H OCR1BL OCR1BH OCR1AL OCR1AH TCNT1L TCNT1H TCCR1B TCCR1A"},
	{0x50, "Timer0", "ASSR OCR0 TCNT0 TCCR0"},
	{0x54, "reset control", "MCUCSR"},
	{0x55, "Timer1", "MCUCR TIFR TIMSK"},
	{0x58, "the external interrupt unit", "EIFR EIMSK EICRB"},
	{0x5c, "the clock divider", "XDIV"},
	{0x61, "port F", "DDRF PORTF"},
	{0x63, "port G", "PING DDRG PORTG"},
	{0x68, "the time that flash programming takes", "SPMCSR"},
	{0x6a, "the external interrupt unit", "EICRA"},
	{0x6c, "external memory", "XMCRB XMCRA"},
	{0x6f, "oscillator calibration", "OSCCAL"},
	{0x70, "TWI", "TWBR TWSR TWAR TWDR TWCR"},
	{0x78, "Timer1", "OCR1CL OCR1CH TCCR1C"},
	{0x7c, "Timer1", "ETIFR ETIMSK"},
	{0x80, "Timer3", "ICR3L ICR3H OCR3CL OCR3CH OCR3BL OCR3BH OCR3AL OCR3AH TCNT3L TCNT3H TCCR3B TCCR3A TCCR3C"},
	{0x90, "UART0", "UBRR0H"},
	{0x95, "UART0", "UCSR0C"},
	{0x98, "UART1", "UBRR1H UBRR1L UCSR1B UCSR1A UDR1 UCSR1C"},
}

// sharedRegisters are the bits of simulated registers that belong to something that is not.
var sharedRegisters = []struct {
	address    uint16
	bits       byte
	peripheral string
}{
	{assr, 0x08, "the watch crystal of Timer0"},
	{ocr0 + 2, narrowOutputs, "the waveform output of Timer0"},
	{ocr2 + 2, narrowOutputs, "the waveform output of Timer2"},
	{tccr3b + 1, 0xfc, "the waveform output of Timer3"},
	{tccr1a, 0xfc, "the waveform output of Timer1"},
	{sfior, 0x80, "timer synchronisation"},
	{sfior, 0x08, "the analog comparator"},
	{mcucr, 0xc0, "external memory"},
	{mcucr, 0x03, "moving the interrupt vectors"},
}

// register describes an address for a message.
type register struct{ peripheral, name string }

var registers = func() (all [HostPort]register) {
	for address := range all {
		all[address] = register{"the reserved I/O space", "address 0x" + strconv.FormatInt(int64(address), 16)}
	}
	for _, run := range registerMap {
		for i, name := range strings.Fields(run.names) {
			all[int(run.first)+i] = register{run.peripheral, name}
		}
	}
	return all
}()
