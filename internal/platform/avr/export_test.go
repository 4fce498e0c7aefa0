package avr

import "github.com/cyclesweep/cyclesweep/cpu/atmega"

func (b *Board) Core() *atmega.Core { return b.core }
