// Package avr analyses the experiments on the chained SHA-3 of Kim, Youn and Seo, Sustainability 13(8):4324, 2021.
// Importing it registers one study for each of them.
package avr

import "github.com/cyclesweep/cyclesweep/internal/sweep"

func init() {
	sweep.RegisterStudy("avr-chaining", chaining)
	sweep.RegisterStudy("hash-drbg", drbg)
}

const algorithmKey = "vars.algorithm"
