package baremetal

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa/avr"
	"github.com/cyclesweep/cyclesweep/results"
)

const awaitOverflow = "TCNT1 = 60000; TCCR1B = 1; while (!(TIFR & _BV(TOV1)))"

func TestSkippingAWaitChangesNothing(t *testing.T) {
	for _, name := range []string{
		"BAUD", "ECHO", "PERIODIC_POLL",
		"BODY=" + awaitOverflow + " {} printf(\"%u\", TCNT1)",
		"BODY=" + awaitOverflow + " ticks++; printf(\"%u\", ticks)",
		"BODY=unsigned laps = 0; " + awaitOverflow + " laps++; printf(\"%u\", laps)",
		"BODY=" + awaitOverflow + " __asm__ volatile(\"lds r24, ticks\\n inc r24\\n sts ticks, r24\\n clr r24\" ::: \"r24\"); printf(\"%u\", ticks)",
		"BODY=" + awaitOverflow + " TCNT1H = 0; printf(\"%u\", TCNT1)",
		"BODY=UBRR0L = 9; puts(\"ab\"); " + awaitOverflow + " if (UCSR0A & _BV(TXC0)) break; printf(\"%u\", TCNT1)",
		"BODY=TCCR1B = 5; while (!(TIFR & _BV(TOV1))) {}", // into the instruction limit
	} {
		job := caseJob(t, name)
		job.InstructionLimit = 300_001
		for _, waitStates := range []event.Cycles{0, 3} {
			job.Machine.AVR.FlashWaitStates = waitStates
			job.Plain, job.Stdin = false, strings.NewReader("some input.")
			printed, skipped := execute(t, job)
			job.Plain, job.Stdin = true, strings.NewReader("some input.")
			want, plain := execute(t, job)
			assert.Equal(t, want, printed, name)
			assert.Equal(t, plain, skipped, name)
		}
	}
}

func TestAWaitForAFlagIsSkipped(t *testing.T) {
	s, err := newSystem(caseJob(t, "BODY=TCCR1B = 5; while (!(TIFR & _BV(TOV1))) {}"), new(results.Run))
	require.NoError(t, err)
	most := 0
	for range 100 {
		count, _, err := s.core.Run(1e6)
		require.NoError(t, err)
		most = max(most, count)
	}
	assert.Greater(t, most, avr.MaxBatch)
}
