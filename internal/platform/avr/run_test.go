package avr_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/internal/dev/testenv"
	"github.com/cyclesweep/cyclesweep/internal/platform"
	"github.com/cyclesweep/cyclesweep/internal/platform/avr"
	"github.com/cyclesweep/cyclesweep/internal/sim"
	"github.com/cyclesweep/cyclesweep/results"
	"github.com/cyclesweep/cyclesweep/workloads"
)

func compile(t testing.TB, source string, flags ...string) []byte {
	compiler, path := testenv.Tool(t, "avr-gcc"), filepath.Join(t.TempDir(), "program.elf")
	flags = append([]string{"-Os", "-I", testenv.Path(t, "workloads/guest/include"), "-o", path, filepath.Join("testdata", source)}, flags...)
	if !strings.Contains(strings.Join(flags, " "), "-mmcu") {
		flags = append(flags, "-mmcu=atmega128")
	}
	output, err := testenv.Command(t, compiler, flags...).CombinedOutput()
	require.NoError(t, err, "%s", output)
	program, err := os.ReadFile(path)
	require.NoError(t, err)
	return program
}

type zeros struct{}

func (zeros) Read(data []byte) (int, error) {
	clear(data)
	return len(data), nil
}

func newJob(t testing.TB, program []byte, args ...string) sim.Job {
	machine, err := configs.LoadMachine("atmega128")
	require.NoError(t, err)
	return sim.Job{Machine: *machine, ELF: program, Args: args, InstructionLimit: 1e8}
}

// markerWatch is an observer that only hears of markers.
type markerWatch func()

func (w markerWatch) Begin(platform.Marker)           { w() }
func (w markerWatch) End(platform.Marker)             { w() }
func (w markerWatch) Functions() []*platform.Function { return nil }
func (w markerWatch) Measuring() bool                 { return false }

// open returns a board whose random bytes are zeros, as they are on another simulator.
func open(t testing.TB, program []byte, args []string, stdout io.Writer, atMarker markerWatch) *avr.Board {
	board, err := avr.Open(program, avr.Options{
		Queue: new(event.Queue), Clock: event.Clock{Period: 62500}, Args: args, Random: zeros{},
		Stdin: strings.NewReader(""), Stdout: stdout, Stderr: io.Discard, Observer: atMarker, Warn: func(string) {},
	})
	require.NoError(t, err)
	return board
}

func execute(t testing.TB, job sim.Job) (string, *results.Run) {
	var printed strings.Builder
	job.Stdout = &printed
	record, err := sim.Run(t.Context(), job)
	require.NoError(t, err)
	return printed.String(), record
}

func caseJob(t *testing.T, name string, flags ...string) sim.Job {
	return newJob(t, compile(t, "cases.c", append(flags, "-D"+name)...))
}

func TestHowAProgramEnds(t *testing.T) {
	for _, c := range []struct {
		body    string
		status  results.Status
		exit    int
		message string // in the reason or a warning
	}{
		{"return 0", results.OK, 0, ""},
		{"return 42", results.Exit, 42, "status 42"},
		{"abort()", results.Exit, 1, "status 1"},
		{"cli(); sleep_cpu(); return 1", results.OK, 0, ""},
		{"ticks = descend(5); cli(); for (;;) {}", results.OK, 0, ""},
		{"sei(); for (;;) sleep_mode()", results.OK, 0, ""},
		{"ADCSRA = 0xc8; sei(); while (ticks < 3) {}", results.Fault, 137, "no interrupt can come"},
		{"TCCR1B = 1; TIMSK = _BV(TOIE1); while (ticks < 3) descend(2)", results.Fault, 137, "no interrupt can come"},
		{"for (;;) ticks++", results.Limit, 124, "limit of 1000000 instructions"},
		{"descend(1000)", results.Fault, 139, "the stack ran into the program's data"},
		{"volatile char frame[4090]; frame[0] = 1", results.Fault, 139, "the stack ran into the program's data"},
		{"ticks = (int)malloc(3000); descend(300)", results.Fault, 139, "the stack ran into the program's heap"},
		{`__asm__("pop r0\n pop r0\n pop r0")`, results.Fault, 139, "stack underflow"},
		{"*(volatile char *)0x1100 = 1", results.Fault, 139, "bad address 0x1100: SRAM ends at 0x10ff, at pc 0x"},
		{`__asm__(".word 0x9419")`, results.Fault, 132, "illegal instruction 0x9419"},
		{"((void (*)(void))0x7000)()", results.Fault, 132, "erased flash"},
		{"PORTB = 7; return PORTB - 7", results.OK, 0, "port B is not simulated, and the program uses it through PORTB"},
		{"TCCR1B = 6", results.OK, 0, "the external clock of Timer1"},
		{"UCSR0B = 0; UDR0 = 1", results.OK, 0, "with the transmitter off"},
		{"UDR0 = 1; UDR0 = 2; UDR0 = 3", results.OK, 0, "while it was full"},
		{"roi_end()", results.OK, 0, "came before its begin marker"},
		{"ADCSRA = 0xc0; while (ADCSRA & 0x40) {}", results.Fault, 137, "waits for ever for a change in ADCSRA"},
		{"getchar()", results.Fault, 137, "waits for ever for a change in UCSR0A"},
		{"EIMSK = 1; sei(); for (;;) {}", results.Fault, 137, "the external interrupt unit is not simulated"},
		{"for (long i = 0; i < 5000; i++) ticks += PINA", results.OK, 0, "port A"},
	} {
		job := caseJob(t, "BODY="+c.body)
		job.InstructionLimit = 1e6
		_, record := execute(t, job)
		said := strings.Join(append(record.Warnings, record.Reason), "\n")
		assert.Equal(t, c.status, record.Status, c.body)
		assert.Equal(t, c.exit, record.ExitStatus, c.body)
		assert.Contains(t, said, c.message, c.body)
		assert.Equal(t, c.message == "", said == "", c.body)
	}
	_, stripped := execute(t, caseJob(t, "BODY=return 3", "-s"))
	assert.Equal(t, 3, stripped.ExitStatus)
}

func TestPeakStackCountsEveryByte(t *testing.T) {
	_, record := execute(t, caseJob(t, `BODY=__asm__(".rept 40\n push r0\n .endr\n .rept 40\n pop r0\n .endr")`))
	assert.EqualValues(t, 2+40, record.Counters["program.peak_stack_bytes"], "main's return address, and the pushes")
}

// Each of the 15 overflows costs 4 cycles to enter, 3 for the vector's jump, 1 to count and 4 to return.
func TestAProgramTimesItselfAcrossOverflows(t *testing.T) {
	printed, record := execute(t, caseJob(t, "STOPWATCH", "-ffixed-r2"))
	assert.Equal(t, "1000181", printed, "the delay, the OUT that started the timer, and 15 × 12")
	assert.EqualValues(t, 15, record.Counters["core.interrupts"])
}

func TestTheEEPROMTakesTheDataSheetsTime(t *testing.T) {
	_, read := execute(t, caseJob(t, "BODY=roi_begin(); EECR |= _BV(EERE); roi_end(); return EEDR != 0xff"))
	assert.Equal(t, results.OK, read.Status, "it starts erased")
	assert.EqualValues(t, 2+4+2, read.Cycles, "SBI, the halt and the end marker")
	_, write := execute(t, caseJob(t, "BODY=roi_begin(); EECR |= _BV(EEMWE); EECR |= _BV(EEWE); while (EECR & _BV(EEWE)) {} roi_end()"))
	assert.InDelta(t, 8448*16, float64(write.Cycles), 10)
	_, late := execute(t, caseJob(t, "BODY=EECR |= _BV(EEMWE); __builtin_avr_delay_cycles(5); EECR |= _BV(EEWE); return EECR"))
	assert.Equal(t, results.OK, late.Status, "the master enable lasts four cycles")
}

func TestPeriodicInterruptsComeOnTimeWhateverTheBatch(t *testing.T) {
	for name, jitter := range map[string]float64{"PERIODIC_SLEEP": 0, "PERIODIC_SPIN": 1, "PERIODIC_BUSY": 3} {
		job := caseJob(t, name)
		_, batched := execute(t, job)
		job.NoShortcuts = true
		_, plain := execute(t, job)
		assert.Equal(t, plain, batched, name)
		// The two markers lie 7 cycles apart in the handler.
		assert.InDelta(t, 10*8000+7, float64(batched.Cycles), jitter, name)
		assert.Equal(t, name == "PERIODIC_SLEEP", batched.CPIStack["idle"] > 78000, name)
	}
}

func TestUART0CarriesStandardInputAndOutput(t *testing.T) {
	for name, want := range map[string]string{"ECHO": "ABC", "ECHO_BY_INTERRUPT": "abc."} {
		job := caseJob(t, name)
		job.Stdin = strings.NewReader("abc.")
		printed, record := execute(t, job)
		assert.Equal(t, want, printed)
		assert.Equal(t, results.OK, record.Status, record.Reason)

		job.Stdin, job.NoShortcuts = strings.NewReader("abc."), true
		_, plain := execute(t, job)
		assert.Equal(t, plain, record, name)
	}

	job := caseJob(t, "BAUD")
	job.Stdin = readerFunc(func() { t.Error("a program that only prints must not wait for input") })
	_, record := execute(t, job)
	assert.InDelta(t, 10*10*16*104, float64(record.Cycles), 100, "ten frames of ten bits")
}

type readerFunc func()

func (f readerFunc) Read([]byte) (int, error) {
	f()
	return 0, io.EOF
}

func TestRegionsByFunctionAndByWorkID(t *testing.T) {
	job := caseJob(t, "REGIONS")
	job.Regions = []sim.Region{{Name: "calls", At: "descend"}, {Name: "work", At: "7"}}
	_, record := execute(t, job)
	calls, work := record.Regions[0], record.Regions[1]
	assert.EqualValues(t, 2, calls.Entries, "recursion is part of the outer call")
	assert.Equal(t, []results.Function{{Name: "descend", Cycles: calls.Cycles, Instructions: calls.Instructions}}, calls.Functions)
	assert.InDelta(t, 100+2, float64(work.Cycles), 1, "the delay and the end marker, perhaps with its LDI")
	assert.Equal(t, calls.Cycles+work.Cycles, record.Cycles)

	for at, message := range map[string]string{"8": "never ran", "300": "over 255", "descent": "near names: descend", "get": "never called"} {
		job.Regions = []sim.Region{{Name: "r", At: at}}
		_, err := sim.Run(t.Context(), job)
		assert.ErrorContains(t, err, message)
	}
}

func TestTheBootSectionCanRewriteCode(t *testing.T) {
	printed, _ := execute(t, caseJob(t, "BOOT", "-Wl,--section-start=.bootloader=0x1e000"))
	assert.Equal(t, "56", printed)
}

func TestAProgramForAnotherPartIsRefused(t *testing.T) {
	for flags, message := range map[string]string{
		"-mmcu=atmega328p":                     "another AVR (architecture avr5)",
		"-mmcu=atmega1284p":                    "built for the atmega1284p",
		"-mmcu=atmega128 -c":                   "not a linked program",
		"-Wl,-Tdata=0x8010ff,--noinhibit-exec": "4 KiB of SRAM",
	} {
		job := caseJob(t, "BODY=", strings.Fields(flags)...)
		_, err := sim.Run(t.Context(), job)
		assert.ErrorContains(t, err, message)
	}
}

func TestEachWaitStateCostsOneCycleAnAccess(t *testing.T) {
	workload, _ := workloads.Lookup("avr-sha3-chaining")
	job := newJob(t, workload.ELF(), "--bytes", "0")
	job.Regions = []sim.Region{{Name: "permutation", At: "keccak_f1600"}}
	_, before := execute(t, job)
	job.Machine.AVR.SRAMWaitStates = 3
	_, after := execute(t, job)
	// A round reads 200 bytes three times and 15 lanes of D, and writes 200 twice and 5 lanes. It stacks 7 bytes,
	// and the call 18, with the 2 of its return.
	const accesses = 24*(600+120+400+40+2*7) + 2*18 + 2
	assert.EqualValues(t, accesses, before.Counters["sram.reads"]+before.Counters["sram.writes"])
	assert.Equal(t, before.Cycles+3*accesses, after.Cycles)
	assert.Equal(t, event.Cycles(3*accesses), after.CPIStack["sram_wait"])
}

func FuzzProgram(f *testing.F) {
	workload, _ := workloads.Lookup("avr-sha3-reference")
	f.Add(workload.ELF())
	f.Add(workload.ELF()[:500])
	job := newJob(f, nil)
	job.InstructionLimit = 20_000
	f.Fuzz(func(t *testing.T, program []byte) {
		job.ELF = program
		if record, err := sim.Run(t.Context(), job); err == nil {
			assert.LessOrEqual(t, record.Instructions, job.InstructionLimit)
		}
	})
}
