package studies

import _ "github.com/cyclesweep/cyclesweep/internal/studies/avr" // chained SHA-3 on the ATmega128
