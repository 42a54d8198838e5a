package cubin

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"
)

// The opcodes of a DWARF line program, of version 2 to 4.
const (
	opExtended     = 0
	opCopy         = 1
	opAdvancePC    = 2
	opAdvanceLine  = 3
	opSetFile      = 4
	opSetColumn    = 5
	opConstAddPC   = 8
	opFixedAdvance = 9

	opEndSequence = 1
	opSetAddress  = 2
	// opInlinedCall is NVIDIA's. It names the row of the call by its number in the sequence, from 1.
	opInlinedCall = 0x90
)

// lineReader runs the programs of one section.
type lineReader struct {
	table    LineTable
	targets  map[int]target
	rowsLeft int

	cursor
	header lineHeader
	state  lineState
}

type lineHeader struct {
	instructionSize uint64
	lineBase        int
	lineRange       int
	operandCounts   []byte // of the standard opcodes, from 1
	paths           []string
}

// lineState is the registers of the line machine, for one sequence.
type lineState struct {
	section            int
	offset             uint64
	file, line, column int
	caller             *Position
	emitted            []*Position
}

func (r *lineReader) read(data []byte) error {
	for start := 0; start < len(data); start = r.at {
		r.cursor = cursor{data: data, at: start}
		length := int(r.fixed(4))
		if r.failed || length > len(data)-r.at {
			return errLines
		}
		r.data = data[:r.at+length]
		if length > 0 { // Otherwise it is padding.
			r.readHeader()
		}
		r.state = lineState{file: 1, line: 1}
		for !r.failed && r.at < len(r.data) {
			r.step()
		}
		if r.failed {
			return errLines
		}
	}
	return nil
}

func (r *lineReader) readHeader() {
	version := r.fixed(2)
	length := int(r.fixed(4))
	program := r.at + length
	h := lineHeader{instructionSize: r.fixed(1)}
	if version == 4 {
		r.take(1) // operations in an instruction
	}
	r.take(1) // whether a row is a statement
	h.lineBase = int(int8(r.fixed(1)))
	h.lineRange = int(r.fixed(1))
	h.operandCounts = r.take(int(r.fixed(1)) - 1)
	if version < 2 || version > 4 || h.lineRange == 0 || program > len(r.data) {
		r.failed = true
		return
	}
	folders := []string{""}
	for name := r.text(); name != "" && len(folders) < maxFiles; name = r.text() {
		folders = append(folders, name)
	}
	for name := r.text(); name != "" && len(r.table.Files) < maxFiles; name = r.text() {
		folder := r.number()
		r.number() // when it was changed
		file := SourceFile{Path: name, Size: int64(r.number())}
		if 0 < folder && folder < len(folders) && !isAbsolute(name) {
			file.Path = strings.TrimSuffix(folders[folder], "/") + "/" + name
		}
		h.paths = append(h.paths, file.Path)
		r.table.Files = append(r.table.Files, file)
	}
	r.header, r.at = h, program
}

// isAbsolute is for the paths of any system.
func isAbsolute(path string) bool { return path[0] == '/' || strings.HasPrefix(path[1:], ":") }

func (r *lineReader) step() {
	h, s := &r.header, &r.state
	firstSpecial := len(h.operandCounts) + 1
	switch op := int(r.fixed(1)); {
	case op >= firstSpecial:
		s.offset += uint64((op-firstSpecial)/h.lineRange) * h.instructionSize
		s.line += h.lineBase + (op-firstSpecial)%h.lineRange
		r.emit()
	case op == opExtended:
		r.stepExtended()
	case op == opCopy:
		r.emit()
	case op == opAdvancePC:
		s.offset += r.unsigned() * h.instructionSize
	case op == opAdvanceLine:
		s.line += int(int32(r.signed()))
	case op == opSetFile:
		s.file = r.number()
	case op == opSetColumn:
		s.column = r.number()
	case op == opConstAddPC:
		s.offset += uint64((math.MaxUint8-firstSpecial)/h.lineRange) * h.instructionSize
	case op == opFixedAdvance:
		s.offset += r.fixed(2)
	default:
		for range h.operandCounts[op-1] {
			r.unsigned()
		}
	}
}

func (r *lineReader) stepExtended() {
	s := &r.state
	length := r.number()
	start := r.at
	operands := cursor{data: r.take(length)}
	switch operands.fixed(1) {
	case opEndSequence:
		r.add(nil)
		r.state = lineState{file: 1, line: 1}
	case opSetAddress:
		to := r.targets[start+1]
		s.section, s.offset = to.section, to.offset
		addend := operands.fixed(min(length-1, 8))
		if addend >= to.applied {
			addend -= to.applied
		}
		if !to.whole {
			s.offset += addend
		}
	case opInlinedCall:
		s.caller = nil
		if row := operands.number(); 0 < row && row <= len(s.emitted) {
			s.caller = s.emitted[row-1]
		}
	}
}

func (r *lineReader) emit() {
	s := &r.state
	at := &Position{Line: max(s.line, 0), Column: s.column, Caller: s.caller}
	if 0 < s.file && s.file <= len(r.header.paths) {
		at.File = r.header.paths[s.file-1]
	}
	s.emitted = append(s.emitted, at)
	r.add(at)
}

func (r *lineReader) add(at *Position) {
	r.rowsLeft--
	r.failed = r.failed || r.rowsLeft < 0
	// Of the rows at one offset the last holds. It is the innermost of a chain of calls.
	rows := r.table.Rows[r.state.section]
	if last := len(rows) - 1; last >= 0 && rows[last].Offset == r.state.offset {
		rows = rows[:last]
	}
	r.table.Rows[r.state.section] = append(rows, Row{r.state.offset, at})
}

// cursor reads DWARF's numbers and strings. Once it has failed it gives zeros.
type cursor struct {
	data   []byte
	at     int
	failed bool
}

func (c *cursor) take(size int) []byte {
	c.failed = c.failed || size < 0 || size > len(c.data)-c.at
	if c.failed {
		return nil
	}
	c.at += size
	return c.data[c.at-size : c.at]
}

func (c *cursor) fixed(size int) uint64 {
	var wide [8]byte
	copy(wide[:], c.take(size))
	return binary.LittleEndian.Uint64(wide[:])
}

func (c *cursor) unsigned() uint64 {
	value, size := binary.Uvarint(c.data[c.at:])
	c.failed = c.failed || size <= 0
	c.take(size)
	return value
}

// number is [cursor.unsigned] for what fits an int.
func (c *cursor) number() int { return int(min(c.unsigned(), math.MaxInt32)) }

func (c *cursor) signed() int64 {
	start := c.at
	value := c.unsigned()
	spare := max(64-7*(c.at-start), 0)
	return int64(value) << spare >> spare
}

func (c *cursor) text() string {
	text := c.take(bytes.IndexByte(c.data[c.at:], 0))
	c.take(1)
	return string(text[:min(len(text), maxPath)])
}
