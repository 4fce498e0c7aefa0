package quality

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/configs"
	"github.com/cyclesweep/cyclesweep/units"
)

// An instruction executes with an immediate and rs1, and returns rd.
type instruction func(imm int, rs1 uint64) uint64

// build returns a way to look up the instructions of a bundled unit that has one key changed.
func build(unit, key, value string) (func(name string) instruction, error) {
	machine, err := configs.LoadMachine(configs.DefaultMachine, fmt.Sprintf("units.%s.%s=%s", unit, key, value))
	if err != nil {
		return nil, err
	}
	var hardware units.Hardware
	machine.Units[unit].Build(&hardware)
	return func(name string) instruction {
		i := slices.IndexFunc(hardware.Instructions, func(in units.Instruction) bool { return in.Name == name })
		execute, call := hardware.Instructions[i].Execute, new(units.Call)
		return func(imm int, rs1 uint64) uint64 {
			call.Imm, call.Rs1 = uint32(imm), rs1
			execute(call)
			return call.Rd
		}
	}, nil
}

// The sizes of what SplitSHA256 takes at most, and gives.
const (
	MessageBytes = 55
	DigestBytes  = 32
)

// SplitSHA256 hashes a message of one block on the split adder's engine, with adders of the given bits.
func SplitSHA256(bits int) (Function, error) {
	find, err := build("splitadd", "bits", fmt.Sprint(bits))
	if err != nil {
		return nil, err
	}
	writeHash, writeBlock, compress, readHash := find("shaehw"), find("shaebw"), find("shaec"), find("shaehr")
	initial := [...]uint64{0xbb67ae85_6a09e667, 0xa54ff53a_3c6ef372, 0x9b05688c_510e527f, 0x5be0cd19_1f83d9ab}
	return func(digest, message []byte) {
		var block [64]byte
		block[copy(block[:], message)] = 0x80
		binary.BigEndian.PutUint64(block[56:], 8*uint64(len(message)))
		for i, pair := range initial {
			writeHash(i, pair)
		}
		for i := range 8 {
			writeBlock(i, binary.LittleEndian.Uint64(block[8*i:]))
		}
		compress(0, 0)
		for i := range initial {
			pair := readHash(i, 0)
			binary.BigEndian.PutUint64(digest[8*i:], pair<<32|pair>>32)
		}
	}, nil
}

// BlockBytes is the size of an AES block, and of a subkey.
const BlockBytes = 16

// KeyedAES gives, for a key, its last subkey under a schedule and then the encryption of a block of zeros.
func KeyedAES(schedule string) (Function, error) {
	find, err := build("aeskey", "schedule", schedule)
	if err != nil {
		return nil, err
	}
	writeKey, expand, readSubkey := find("aeskw"), find("aeskx"), find("aeskr")
	writeBlock, encrypt, readBlock := find("aesbw"), find("aesenc"), find("aesbr")
	return func(out, key []byte) {
		for i := range len(key) / 8 {
			writeKey(i, binary.LittleEndian.Uint64(key[8*i:]))
		}
		expand(len(key)/8-2, 0)
		writeBlock(0, 0)
		writeBlock(1, 0)
		encrypt(0, 0)
		lastSubkey := len(key)/4 + 6
		for half := range 2 {
			binary.LittleEndian.PutUint64(out[8*half:], readSubkey(2*lastSubkey+half, 0))
			binary.LittleEndian.PutUint64(out[BlockBytes+8*half:], readBlock(half, 0))
		}
	}, nil
}
