package cmodel

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/isa/riscv"
)

// The words of cyclesweep_model.h's calls.
const (
	loadRequest  = 0x000b
	storeRequest = 0x100b
	workRequest  = 0x200b
)

var requestNames = map[uint32]string{loadRequest: "model_load", storeRequest: "model_store", workRequest: "model_work"}

var errGuestFault = errors.New("the guest's memory refused an access")

// requests are the private hart's custom instructions.
type requests struct{ machine *Machine }

func (r requests) Decode(word uint32) (riscv.CustomInstruction, error) {
	if requestNames[word] == "" {
		return nil, nil
	}
	return request{r.machine, word}, nil
}

type request struct {
	*Machine
	word uint32
}

func (r request) String() string { return requestNames[r.word] }

func (request) Shape() isa.Shape {
	return isa.Shape{Class: isa.IntALU, Sources: [3]isa.Reg{riscv.A0, riscv.A0 + 1, riscv.A0 + 2}}
}

func (r request) Execute(a [3]uint64, _ *riscv.Memory) (_ [2]uint64, _ uint64, err error) {
	if r.word == workRequest {
		r.Work += min(a[0], math.MaxUint64-r.Work)
	} else {
		err = r.transfer(a[0], a[1], a[2])
	}
	return
}

func (r request) transfer(own, guest, size uint64) error {
	switch {
	case r.guest == nil:
		return fmt.Errorf("it reached %v through a pointer to another instruction's function; call that function by name", r)
	case size > uint64(maxMoved-r.moved):
		return fmt.Errorf("%v of %d bytes takes one instruction past its limit of %d MiB; check the size, and the loop around it", r, size, maxMoved/isa.MiB)
	case len(r.Moves) == maxTransfers:
		return fmt.Errorf("one instruction has called %v %d times, which is the limit; look for a loop that never ends", r, maxTransfers)
	case size == 0:
		return nil
	}
	r.Moves, r.moved = append(r.Moves, isa.Bytes(size)), r.moved+isa.Bytes(size)
	r.buffer = slices.Grow(r.buffer[:0], int(size))[:size]
	if r.word == loadRequest {
		if !r.guest.Load(guest, r.buffer) {
			return errGuestFault
		}
		return r.memory.Write(own, r.buffer)
	}
	if err := r.memory.Read(own, r.buffer); err != nil {
		return err
	}
	if !r.guest.Store(guest, r.buffer) {
		return errGuestFault
	}
	return nil
}
