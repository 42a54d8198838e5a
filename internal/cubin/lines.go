package cubin

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"slices"
	"sort"
)

// The sections that hold line tables.
const (
	PTXLines    = ".nv_debug_line_sass" // from machine code to the lines of [PTX]
	SourceLines = ".debug_line"         // from machine code to source files
)

const (
	maxFiles = 1 << 16
	maxPath  = 4096
)

var errLines = errors.New("its line table is damaged, of an unknown version, or past the limit")

// Position is a place in a file.
type Position struct {
	File         string // "" in the PTX table of a cubin that was not linked
	Line, Column int
	Caller       *Position // the call that the code was inlined at, or nil
}

// SourceFile is a file that a line table names.
type SourceFile struct {
	Path string
	Size int64 // or 0
}

// Row gives a position to the code from its offset to the next row's.
type Row struct {
	Offset    uint64
	*Position // nil where the code ends
}

// LineTable ties machine code to lines. The zero LineTable is empty.
type LineTable struct {
	Files []SourceFile
	Rows  map[int][]Row // by the index of the code's section, in the order of their offsets
}

// At returns the position of the instruction at an offset in a section, or nil.
func (t *LineTable) At(section int, offset uint64) *Position {
	rows := t.Rows[section]
	after := sort.Search(len(rows), func(i int) bool { return rows[i].Offset > offset })
	if after == 0 {
		return nil
	}
	return rows[after-1].Position
}

// Lines reads the line table in a section, which is empty if there is no such section.
//
// debug/dwarf's LineReader cannot serve. It skips the extended opcodes that it does not know,
// and NVIDIA's chains of inlined calls are in one. It also gives bare addresses, while each
// function of a cubin starts at 0 in a section of its own, which only a relocation names.
func (f File) Lines(name string, mostRows int) (LineTable, error) {
	section, ok := f.Section(name)
	if !ok {
		return LineTable{}, nil
	}
	data, err := f.Read(section)
	if err != nil {
		return LineTable{}, err
	}
	targets, err := f.relocations(name, mostRows)
	if err != nil {
		return LineTable{}, err
	}
	reader := lineReader{table: LineTable{Rows: map[int][]Row{}}, targets: targets, rowsLeft: mostRows}
	err = reader.read(data)
	if err != nil {
		return LineTable{}, err
	}
	for _, rows := range reader.table.Rows {
		// Where one sequence ends and another starts, the start must come last.
		starts := func(r Row) int {
			if r.Position == nil {
				return 0
			}
			return 1
		}
		slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Or(cmp.Compare(a.Offset, b.Offset), starts(a)-starts(b)) })
	}
	return reader.table, nil
}

// target is the place in the code that a relocation stands for.
type target struct {
	section int
	offset  uint64
	// whole says that the offset has its addend. Otherwise that is in the relocated bytes.
	whole bool
	// applied is the address that was added to those bytes when the cubin was loaded, or 0.
	applied uint64
}

// relocations returns those of a section, by the offset that each applies to.
func (f File) relocations(name string, most int) (map[int]target, error) {
	const plainSize, addendSize = 16, 24
	symbols, err := f.Symbols()
	if err != nil {
		return nil, err
	}
	long := binary.LittleEndian.Uint64
	targets := map[int]target{}
	for prefix, size := range map[string]int{".rel": plainSize, ".rela": addendSize} { //nolint:misspell // ELF's name
		section, _ := f.Section(prefix + name)
		entries, err := f.Read(section)
		if err != nil || len(entries)/size > most {
			return nil, errLines
		}
		for ; len(entries) >= size; entries = entries[size:] {
			index := elf.R_SYM64(long(entries[8:]))
			if int64(index) >= int64(len(symbols)) {
				return nil, errLines
			}
			to := target{section: int(symbols[index].Shndx)}
			to.offset, to.applied = f.Place(symbols[index])
			if size == addendSize {
				to.offset += long(entries[16:])
				to.whole = true
			}
			targets[int(long(entries))] = to
		}
	}
	return targets, nil
}
