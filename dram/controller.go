package dram

import "github.com/cyclesweep/cyclesweep/event"

func newController(Config, *event.Queue, uint64) Memory { panic("dram: DDR3 is not built yet") }
