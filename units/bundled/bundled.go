// Package bundled registers the units that the presets list.
package bundled

import (
	_ "github.com/cyclesweep/cyclesweep/units/aeskey"   // units.aeskey
	_ "github.com/cyclesweep/cyclesweep/units/keccak"   // units.keccak
	_ "github.com/cyclesweep/cyclesweep/units/splitadd" // units.splitadd
)
