package studies

import (
	_ "github.com/cyclesweep/cyclesweep/internal/studies/aeskey"     // the AES key schedules
	_ "github.com/cyclesweep/cyclesweep/internal/studies/pipelining" // the two-stage Keccak round
	_ "github.com/cyclesweep/cyclesweep/internal/studies/splitadd"   // the split adder
)
