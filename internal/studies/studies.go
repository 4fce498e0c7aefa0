// Package studies links in the analyses that belong to one paper. Each registers itself with sweep.RegisterStudy,
// and an experiment asks for it with `study: NAME`.
package studies

import (
	_ "github.com/cyclesweep/cyclesweep/internal/studies/aeskey"     // the AES key schedules
	_ "github.com/cyclesweep/cyclesweep/internal/studies/avr"        // chained SHA-3 on the ATmega128
	_ "github.com/cyclesweep/cyclesweep/internal/studies/pipelining" // the two-stage Keccak round
	_ "github.com/cyclesweep/cyclesweep/internal/studies/placement"  // where SHA-3 hardware should sit
	_ "github.com/cyclesweep/cyclesweep/internal/studies/shatr"      // the Keccak-round instruction
	_ "github.com/cyclesweep/cyclesweep/internal/studies/splitadd"   // the split adder
)
