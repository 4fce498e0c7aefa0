// Package pprof writes profiles for go tool pprof. It streams them, where pprof's own library would first
// need every sample's whole stack in memory.
package pprof

import (
	"compress/gzip"
	"encoding/binary"
	"io"
	"math"
)

// Frame is a line of source. Only Function is required.
type Frame struct {
	Function, Symbol, File string
	Line                   int
}

// Location is an address that has been written.
type Location uint64

// Writer writes one profile. Its first error comes from Close.
type Writer struct {
	out       *gzip.Writer
	pending   message
	sample    message
	strings   map[string]uint64
	functions map[Frame]uint64 // without their lines
	locations Location
}

// The fields of profile.proto's Profile.
const sampleTypeField, sampleField, mappingField, locationField, functionField, stringField = 1, 2, 3, 4, 5, 6

// NewWriter starts a profile whose samples each have a count of every named kind. pprof shows the last.
func NewWriter(out io.Writer, program string, kinds ...string) *Writer {
	w := &Writer{strings: map[string]uint64{}, functions: map[Frame]uint64{}}
	w.out, _ = gzip.NewWriterLevel(out, gzip.BestSpeed) // the level is valid
	w.text("")
	for _, kind := range kinds {
		w.add(sampleTypeField, numbers(w.text(kind), w.text("count")))
	}
	// One mapping covers every address, and says that functions, files, lines and inlined frames need no looking up.
	w.add(mappingField, numbers(1, 0, math.MaxUint64, 0, w.text(program), 0, 1, 1, 1, 1))
	return w
}

// Location writes an address, with its own line first and then each call that it was inlined at.
func (w *Writer) Location(address uint64, frames []Frame) Location {
	const lineField = 4
	w.locations++
	location := numbers(uint64(w.locations), 1, address)
	for _, frame := range frames {
		location = location.with(lineField, numbers(w.function(frame), uint64(frame.Line)))
	}
	w.add(locationField, location)
	return w.locations
}

func (w *Writer) function(frame Frame) uint64 {
	frame.Line = 0
	if w.functions[frame] == 0 {
		w.functions[frame] = uint64(len(w.functions) + 1)
		w.add(functionField, numbers(w.functions[frame], w.text(frame.Function), w.text(frame.Symbol), w.text(frame.File)))
	}
	return w.functions[frame]
}

// Sample writes counts for a stack, whose innermost location comes first, under one label.
func (w *Writer) Sample(stack []Location, counts []uint64, key, value string) {
	const stackField, countsField, labelField = 1, 2, 3
	var buffer [256]byte
	w.sample = w.sample[:0].with(stackField, packed(buffer[:0], stack)).with(countsField, packed(buffer[:0], counts))
	w.sample = w.sample.with(labelField, numbers(w.text(key), w.text(value)))
	w.add(sampleField, w.sample)
}

// Close finishes the file.
func (w *Writer) Close() error {
	_, _ = w.out.Write(w.pending) // gzip keeps its first error
	return w.out.Close()
}

// text returns a string's place in the table, which grows between the other fields.
func (w *Writer) text(s string) uint64 {
	place, known := w.strings[s]
	if !known {
		place = uint64(len(w.strings))
		w.strings[s] = place
		w.add(stringField, message(s))
	}
	return place
}

func (w *Writer) add(field byte, content message) {
	const worthWriting = 64 << 10
	if w.pending = w.pending.with(field, content); len(w.pending) > worthWriting {
		_, _ = w.out.Write(w.pending) // gzip keeps its first error
		w.pending = w.pending[:0]
	}
}

// message is in the wire format of protocol buffers.
type message []byte

func (m message) with(field byte, content message) message {
	const hasLength = 2
	return append(binary.AppendUvarint(append(m, field<<3|hasLength), uint64(len(content))), content...)
}

// numbers returns a message whose fields, from the first on, have these values.
func numbers(values ...uint64) message {
	m := make(message, 0, 16)
	for i, value := range values {
		m = binary.AppendUvarint(append(m, byte(i+1)<<3), value)
	}
	return m
}

func packed[T ~uint64](m message, values []T) message {
	for _, value := range values {
		m = binary.AppendUvarint(m, uint64(value))
	}
	return m
}
