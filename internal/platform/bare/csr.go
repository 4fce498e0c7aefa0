package bare

import (
	"errors"
	"fmt"
)

// The CSRs that hold something.
const (
	mstatus       = 0x300
	misa          = 0x301
	mie           = 0x304
	mtvec         = 0x305
	mcounteren    = 0x306
	mcountinhibit = 0x320
	mscratch      = 0x340
	mepc          = 0x341
	mcause        = 0x342
	mtval         = 0x343
	mip           = 0x344
	mseccfg       = 0x747
	mcycle        = 0xb00
	minstret      = 0xb02
	cycle         = 0xc00
	time          = 0xc01
	instret       = 0xc02
	seed          = 0x015

	upperHalf = 0x80 // of a counter on RV32, is this much further on
)

// csrRanges lists every CSR. Those that are not named above read as zero and ignore writes, which is how the
// specification has a hart say that it has no such counter, PMP entry or trigger.
var csrRanges = []struct {
	first, last uint16
	onlyRV32    bool
}{
	{first: mstatus, last: misa}, {first: mie, last: mcounteren}, {first: mscratch, last: mip}, {first: seed, last: seed},
	{first: mcountinhibit, last: mcountinhibit}, {first: mseccfg, last: mseccfg},
	{first: mcycle, last: mcycle}, {first: minstret, last: 0xb1f}, {first: cycle, last: 0xc1f},
	{first: 0x30a, last: 0x30a},                                      // menvcfg
	{first: 0x323, last: 0x33f},                                      // mhpmevent
	{first: 0x3a0, last: 0x3ef},                                      // pmpcfg and pmpaddr
	{first: 0x7a0, last: 0x7a5},                                      // the triggers
	{first: 0xf11, last: 0xf15},                                      // mvendorid to mconfigptr
	{0x310, 0x310, true}, {0x31a, 0x31a, true}, {0x757, 0x757, true}, // mstatush, menvcfgh and mseccfgh
	{mcycle + upperHalf, mcycle + upperHalf, true}, {minstret + upperHalf, 0xb9f, true}, {cycle + upperHalf, 0xc9f, true},
}

// The fields of mstatus, and one of mseccfg.
const (
	statusMIE   = 1 << 3
	statusMPIE  = 1 << 7
	statusMPP   = 3 << 11
	statusFS    = 3 << 13
	statusMPRV  = 1 << 17
	statusTW    = 1 << 21
	statusUXL64 = 2 << 32

	userSeed = 1 << 8
)

// The privileges.
const (
	userMode    = 0
	machineMode = 3
)

// registers is the privileged state of the hart.
type registers struct {
	privilege                                      uint8
	status, enabled, vector, scratch, epc          uint64
	cause, value, userCounters, securityProperties uint64
	hasVector                                      bool       // the program has set one
	cleanFloat                                     floatState // when mstatus was last written
}

type floatState struct {
	f    [32]uint64
	fcsr uint32
}

func (b *Board) reset() {
	b.privilege = machineMode
	b.writeStatus(0)
	b.hart.AllowFloat(b.options.Hosted)
}

// Privilege implements riscv.MachineMode, as do the other methods that take a CSR's number.
func (b *Board) Privilege() uint8 { return b.privilege }

// CheckCSR says why an access is illegal.
func (b *Board) CheckCSR(number uint16, writes bool) error {
	exists := false
	for _, r := range csrRanges {
		exists = exists || number >= r.first && number <= r.last && (!r.onlyRV32 || b.isRV32())
	}
	switch {
	case !exists:
		return fmt.Errorf("this hart has no CSR %#x", number)
	case writes && number>>10 == 3:
		return errors.New("that CSR is read-only")
	case b.privilege == machineMode:
		return nil
	case number>>8&3 != userMode:
		return errors.New("only machine mode may reach that CSR")
	case number == seed && b.securityProperties&userSeed == 0:
		return errors.New("mseccfg.USEED keeps user mode from the seed")
	case number != seed && b.userCounters>>(number&31)&1 == 0:
		return errors.New("mcounteren keeps user mode from that counter")
	}
	return nil
}

// plain returns the register behind a CSR that only holds what is written, and the bits that it has; or nil.
func (b *Board) plain(number uint16) (register *uint64, mask uint64) {
	const all = ^uint64(0)
	switch number {
	case mie:
		return &b.enabled, 1<<softwareInterrupt | 1<<timerInterrupt | 1<<externalInterrupt
	case mtvec:
		return &b.vector, all &^ 2
	case mcounteren:
		return &b.userCounters, 7
	case mscratch:
		return &b.scratch, all
	case mepc:
		if b.has('c') {
			return &b.epc, all &^ 1
		}
		return &b.epc, all &^ 3
	case mcause:
		return &b.cause, all
	case mtval:
		return &b.value, all
	case mseccfg:
		return &b.securityProperties, userSeed
	}
	return nil, 0
}

// ReadCSR returns the value of one that exists.
func (b *Board) ReadCSR(number uint16) uint64 {
	if register, _ := b.plain(number); register != nil {
		return *register
	}
	switch number {
	case mstatus:
		return b.readStatus()
	case misa:
		return b.wordSize()/4<<(8*b.wordSize()-2) | b.hart.Extensions().Letters() | 1<<('u'-'a')
	case mip:
		return b.pending()
	}
	return b.readCounter(number)
}

// WriteCSR keeps as much of a value as the CSR can hold.
func (b *Board) WriteCSR(number uint16, value uint64) {
	if number == mtvec && !b.hasVector { // from here on the host stands in for no operating system
		b.hasVector = true
		b.hart.AllowFloat(b.status&statusFS != 0)
	}
	switch register, mask := b.plain(number); {
	case register != nil:
		*register = value & mask
	case number == mstatus:
		b.writeStatus(value)
	default:
		b.writeCounter(number, value)
	}
}

// readStatus finds floating point dirty by looking at it, which costs the hart nothing.
func (b *Board) readStatus() uint64 {
	if b.status&statusFS != 0 && b.cleanFloat != (floatState{b.hart.F, b.hart.FCSR}) {
		b.status |= statusFS
	}
	status := b.status
	if status&statusFS == statusFS {
		status |= 1 << (8*b.wordSize() - 1)
	}
	return b.hart.Unsigned(status | statusUXL64)
}

func (b *Board) writeStatus(value uint64) {
	if value&statusMPP != statusMPP { // there is no supervisor mode
		value &^= statusMPP
	}
	if !b.has('f') {
		value &^= statusFS
	}
	b.status = value & (statusMIE | statusMPIE | statusMPP | statusFS | statusMPRV | statusTW)
	b.cleanFloat = floatState{b.hart.F, b.hart.FCSR}
	b.hart.AllowFloat(b.status&statusFS != 0)
}
