package avr_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/sim"
)

const awaitOverflow = "TCNT1 = 60000; TCCR1B = 1; while (!(TIFR & _BV(TOV1)))"

// waits are the programs of testdata/waits.c.
var waits = []string{
	"slow_count", "fast_count", "overflow_flag", "flag_with_timeout", "slow_printing", "fast_printing",
	"printing_by_interrupt", "sleeping", "many_interrupts", "atomic_blocks", "port_bits",
}

func TestSkippingAWaitChangesNothing(t *testing.T) {
	jobs := map[string]sim.Job{}
	for _, name := range waits {
		jobs[name] = newJob(t, compile(t, "waits.c", "-D"+name, "-DLAPS=3"))
	}
	for _, name := range []string{
		"ECHO_BY_INTERRUPT", "BAUD", "ECHO", "PERIODIC_POLL",
		"BODY=" + awaitOverflow + " {} printf(\"%u\", TCNT1)",
		"BODY=" + awaitOverflow + " ticks++; printf(\"%u\", ticks)",
		"BODY=unsigned laps = 0; " + awaitOverflow + " laps++; printf(\"%u\", laps)",
		"BODY=" + awaitOverflow + " __asm__ volatile(\"lds r24, ticks\\n inc r24\\n sts ticks, r24\\n clr r24\" ::: \"r24\"); printf(\"%u\", ticks)",
		"BODY=" + awaitOverflow + " TCNT1H = 0; printf(\"%u\", TCNT1)",
		"BODY=UBRR0L = 9; puts(\"ab\"); " + awaitOverflow + " if (UCSR0A & _BV(TXC0)) break; printf(\"%u\", TCNT1)",
		"BODY=TCCR1B = 5; while (!(TIFR & _BV(TOV1))) {}",                         // into the instruction limit
		"BODY=TCCR1B = 4; while (TCNT1H < 1) (void)TCNT1L; printf(\"%u\", TCNT1)", // the latch of the lap before
		"BODY=TCCR1B = 5; while (TCNT1 < 9) {} while (!ticks) {}",
		"BODY=TCCR1B = 4; while (TCNT1 < 9) SFIOR = 1",
		"BODY=OCR1A = 9000; TIMSK = _BV(OCIE1A); TCCR1B = 1; sei(); while (!PINA) {}",
		"BODY=UBRR0L = 50; puts(\"a\"); while (!PINA) (void)UCSR0B",
	} {
		jobs[name] = caseJob(t, name)
	}
	for name, job := range jobs {
		job.InstructionLimit = 300_001
		for _, waitStates := range []event.Cycles{0, 3} {
			job.Machine.AVR.FlashWaitStates = waitStates
			job.NoShortcuts, job.Stdin = false, strings.NewReader("some input.")
			printed, skipped := execute(t, job)
			job.NoShortcuts, job.Stdin = true, strings.NewReader("some input.")
			want, plain := execute(t, job)
			assert.Equal(t, want, printed, name)
			assert.Equal(t, plain, skipped, name)
		}
	}
}

func TestWaitsAreSkipped(t *testing.T) {
	for _, name := range []string{"slow_count", "overflow_flag", "slow_printing"} {
		core := open(t, compile(t, "waits.c", "-D"+name, "-DLAPS=100"), nil, io.Discard, nil).Core()
		counted, executed := 0, 0
		for counted < 1e6 {
			count, _, err := core.Run(1e6)
			require.NoError(t, err)
			counted, executed = counted+count, executed+len(core.Hart.Batch())
		}
		assert.Less(t, executed, counted/5, name)
	}
}
