// Command cyclesweep simulates programs on a timed core, and sweeps the costs of custom instructions.
package main

import "github.com/cyclesweep/cyclesweep/cmd"

func main() { cmd.Execute() }
