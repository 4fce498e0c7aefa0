package studies

import _ "github.com/cyclesweep/cyclesweep/internal/studies/shatr" // the Keccak-round instruction
