// Package aeskey is the AES key-expansion unit of Manoj Kumar and Karthigaikumar, with a pipelined cipher
// behind it. With any schedule but the standard one it is not AES. Importing it registers units.aeskey.
package aeskey

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/cyclesweep/cyclesweep/event"
	"github.com/cyclesweep/cyclesweep/isa"
	"github.com/cyclesweep/cyclesweep/units"
	"github.com/cyclesweep/cyclesweep/units/internal/halves"
)

func init() { units.Register("aeskey", func() units.Unit { return new(config) }) }

// config is the section units.aeskey.
type config struct {
	units.Common `yaml:",inline"`

	Schedule schedule        `yaml:"schedule" enum:"standard,pipelined,forkjoin" kind:"behaviour" help:"How subkeys are made. Only standard is AES."`
	SBox     units.Operation `yaml:"sbox" help:"Rotating and substituting a word of the key schedule, with its round constant."`
	XOR      units.Operation `yaml:"xor" help:"The XOR that makes each word of the key schedule."`
	Round    units.Operation `yaml:"round" help:"One stage of the cipher, which has one for each subkey. A block can enter every interval."`
	Transfer units.Transfer  `yaml:"transfer" help:"Moving a doubleword or a run of blocks."`
}

const (
	bufferBlocks = 16
	keySizes     = 3 // an immediate of 0, 1 or 2 stands for 128, 192 or 256 bits
)

func keyWordsOf(size uint32) int { return 4 + 2*int(size) }

// An immediate names a run of the buffer's blocks by its first and, above that, its length less one.
func runOf(imm uint32) (first, count uint32) { return imm % bufferBlocks, imm/bufferBlocks + 1 }

type state struct {
	Key     [maxKeyWords]word
	Subkeys [maxWords]word
	Buffer  [bufferBlocks * blockBytes]byte
	Size    uint32 // of the key last expanded
}

const stateBytes = 4*(maxKeyWords+maxWords+1) + bufferBlocks*blockBytes

// expansion is the schedule for one size of key.
type expansion struct {
	recipes []recipe
	ready   []event.Cycles // by word
	last    event.Cycles
}

type unit struct {
	*config
	*state
	expansions [keySizes]expansion
	loaded     [bufferBlocks * blockBytes]byte
	encrypted  *units.Counter

	port, key, entry, inCipher units.Resource
	words                      [maxWords]units.Resource
	blocks                     [bufferBlocks]units.Resource
}

// Build describes the unit.
func (c *config) Build(h *units.Hardware) {
	h.PathCycles = max(c.SBox.Latency, c.XOR.Latency, c.Round.Latency)
	if c.Schedule != standard {
		h.Caveat = "The pipelined and forkjoin schedules are not AES."
	}
	u := &unit{config: c, state: units.NewState[state](h, stateBytes, c.Transfer)}
	for size := range u.expansions {
		e, keyWords := &u.expansions[size], keyWordsOf(uint32(size))
		e.recipes = c.Schedule.recipes(keyWords)
		e.ready = readyTimes(keyWords, e.recipes, c.SBox, c.XOR)
		e.last = slices.Max(e.ready)
	}
	u.encrypted = h.Counter("blocks", "blocks encrypted")
	u.port, u.key, u.entry, u.inCipher = h.Resource("port"), h.Resource("key"), h.Resource("cipher"), h.Resource("cipher")
	for i := range u.words {
		u.words[i] = h.Resource("subkey")
	}
	for i := range u.blocks {
		u.blocks[i] = h.Resource("block")
	}
	u.addKeyInstructions(h)
	u.addCipherInstructions(h)
}

func (u *unit) addKeyInstructions(h *units.Hardware) {
	h.Add(halves.Move(h, units.Instruction{
		Name: "aeskw", Encoding: "0000000000 ii sssss 000 00000", Reads: units.Rs1, Kind: units.MoveRegister,
		Execute: func(c *units.Call) { u.Key[2*c.Imm], u.Key[2*c.Imm+1] = word(c.Rs1), word(c.Rs1>>32) },
		Time: func(p units.Plan) {
			p.Hold(u.key)
			p.Move(u.port, u.Transfer, units.RegisterBytes)
		},
	}, func(imm uint32) uint64 { return uint64(u.Key[2*imm]) | uint64(u.Key[2*imm+1])<<32 }), units.Instruction{
		Name: "aeskx", Encoding: "0000000000 ii 00000 001 00000",
		Legal:  func(imm uint32) bool { return imm < keySizes },
		Format: func(imm uint32) string { return fmt.Sprint(32 * keyWordsOf(imm)) },
		Execute: func(c *units.Call) {
			e := &u.expansions[c.Imm]
			u.Size, u.Subkeys = c.Imm, [maxWords]word{}
			copy(u.Subkeys[:], u.Key[:keyWordsOf(c.Imm)])
			expand(u.Subkeys[:len(e.ready)], e.recipes)
		},
		Time: func(p units.Plan) {
			e := &u.expansions[p.Imm()]
			p.Await(u.key, 0)
			p.Await(u.inCipher, 0)
			p.Produce(u.key, e.last)
			for i, ready := range e.ready {
				p.Produce(u.words[i], ready)
			}
		},
	}, halves.Move(h, units.Instruction{
		Name: "aeskr", Encoding: "0000000 iiiii 00000 010 ddddd", Writes: units.Rd, Kind: units.MoveRegister,
		Legal:   func(imm uint32) bool { return imm < maxWords/2 },
		Execute: func(c *units.Call) { c.Rd = uint64(u.Subkeys[2*c.Imm]) | uint64(u.Subkeys[2*c.Imm+1])<<32 },
		Time: func(p units.Plan) {
			p.Await(u.words[2*p.Imm()], 0)
			p.Await(u.words[2*p.Imm()+1], 0)
			p.Move(u.port, u.Transfer, units.RegisterBytes)
		},
	}, nil))
}

func (u *unit) addCipherInstructions(h *units.Hardware) {
	moveHalf := func(p units.Plan) {
		p.Hold(u.blocks[p.Imm()/2])
		p.Move(u.port, u.Transfer, units.RegisterBytes)
	}
	moveRun := func(p units.Plan) {
		blocks := u.blocksOf(p.Imm())
		for _, block := range blocks {
			p.Hold(block)
		}
		p.Move(u.port, u.Transfer, blockBytes*isa.Bytes(len(blocks)))
	}

	h.Add(halves.Move(h, units.Instruction{
		Name: "aesbw", Encoding: "0000000 iiiii sssss 011 00000", Reads: units.Rs1, Kind: units.MoveRegister,
		Execute: func(c *units.Call) { binary.LittleEndian.PutUint64(u.Buffer[8*c.Imm:], c.Rs1) },
		Time:    moveHalf,
	}, func(imm uint32) uint64 { return binary.LittleEndian.Uint64(u.Buffer[8*imm:]) }), halves.Move(h, units.Instruction{
		Name: "aesbr", Encoding: "0000000 iiiii 00000 100 ddddd", Writes: units.Rd, Kind: units.MoveRegister,
		Execute: func(c *units.Call) { c.Rd = binary.LittleEndian.Uint64(u.Buffer[8*c.Imm:]) },
		Time:    moveHalf,
	}, nil), units.Instruction{
		Name: "aesenc", Encoding: "0000 iiiiiiii 00000 101 00000", Legal: runFits, Format: formatRun,
		Execute: u.encryptRun,
		Time:    u.timeCipher,
	}, units.Instruction{
		Name: "aesld", Encoding: "0000 iiiiiiii sssss 110 00000", Legal: runFits, Format: formatRun,
		Reads: units.Rs1, Kind: units.MoveMemory,
		Execute: func(c *units.Call) {
			if run := u.run(c.Imm); c.Memory.Load(c.Rs1, u.loaded[:len(run)]) {
				copy(run, u.loaded[:])
			}
		},
		Time: moveRun,
	}, units.Instruction{
		Name: "aesst", Encoding: "0000 iiiiiiii sssss 111 00000", Legal: runFits, Format: formatRun,
		Reads: units.Rs1, Kind: units.MoveMemory,
		Execute: func(c *units.Call) { c.Memory.Store(c.Rs1, u.run(c.Imm)) },
		Time:    moveRun,
	})
}

func runFits(imm uint32) bool {
	first, count := runOf(imm)
	return first+count <= bufferBlocks
}

func formatRun(imm uint32) string {
	first, count := runOf(imm)
	return fmt.Sprintf("%d, %d", first, count)
}

func (u *unit) run(imm uint32) []byte {
	first, count := runOf(imm)
	return u.Buffer[blockBytes*first : blockBytes*(first+count)]
}

func (u *unit) blocksOf(imm uint32) []units.Resource {
	first, count := runOf(imm)
	return u.blocks[first : first+count]
}

func (u *unit) encryptRun(c *units.Call) {
	c.Work = len(u.expansions[u.Size].ready)
	for run := u.run(c.Imm); len(run) > 0; run = run[blockBytes:] {
		encrypt(run, u.Subkeys[:c.Work])
		u.encrypted.Value++
	}
}

// timeCipher lets the first block enter so that it meets each subkey no sooner than that exists.
// The blocks go down the pipeline in the background, and each is ready as it comes out.
func (u *unit) timeCipher(p units.Plan) {
	for i, subkeyWord := range u.words[:p.Work()] {
		p.Await(subkeyWord, event.Cycles(i/4)*u.Round.Latency)
	}
	depth := event.Cycles(p.Work()/4) * u.Round.Latency
	blocks := u.blocksOf(p.Imm())
	for i, block := range blocks {
		p.Await(block, 0)
		p.Produce(block, event.Cycles(i)*u.Round.Gap()+depth)
	}
	entering := event.Cycles(len(blocks)) * u.Round.Gap()
	p.UseFor(u.entry, 1, entering)
	p.Produce(u.inCipher, entering-u.Round.Gap()+depth)
}
