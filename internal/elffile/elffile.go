// Package elffile reads the sections and symbols of a 64-bit little-endian ELF file,
// within fixed limits.
//
// It stands in for elf.NewFile, which copies every section's name and inflates their
// table, and so lets a small file ask for any amount of memory.
package elffile

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"errors"
	"io"
	"strings"
)

// HeaderSize is the size of a file's header, and of each entry of its section table.
const HeaderSize = 64

const (
	maxSections = 1 << 20
	// maxNameBytes bounds a table of names, and also the names that point into it,
	// which may overlap.
	maxNameBytes = 64 << 20
)

// ErrDamaged is for a table or a section that does not lie in the file, or passes a limit.
var ErrDamaged = errors.New("the ELF section table is damaged or cut off")

// Header is the start of a file.
type Header struct{ elf.Header64 }

// ParseHeader reports whether head starts with a whole header. Only the machine
// can be trusted unless [Header.HasSections].
func ParseHeader(head []byte) (Header, bool) {
	var h Header
	_, err := binary.Decode(head, binary.LittleEndian, &h.Header64)
	return h, err == nil && string(h.Ident[:len(elf.ELFMAG)]) == elf.ELFMAG
}

// HasSections reports whether the file has a section table of the kind that [Open] reads.
func (h *Header) HasSections() bool {
	is64 := elf.Class(h.Ident[elf.EI_CLASS]) == elf.ELFCLASS64
	return is64 && elf.Data(h.Ident[elf.EI_DATA]) == elf.ELFDATA2LSB && h.Shoff != 0
}

// TableSize returns the bytes of the section table, for a file with no more sections
// than its header can count.
func (h *Header) TableSize() uint64 { return uint64(h.Shnum) * HeaderSize }

// Size returns the size of a file that lies among other bytes, given its section table.
func (h *Header) Size(table []byte) uint64 {
	size := max(h.Shoff+h.TableSize(), h.Phoff+uint64(h.Phnum)*uint64(h.Phentsize))
	for ; len(table) >= HeaderSize; table = table[HeaderSize:] {
		if s := parseSection(table); elf.SectionType(s.Type) != elf.SHT_NOBITS {
			size = max(size, s.Off+s.Size)
		}
	}
	return size
}

// File is an ELF file whose section table has been read.
type File struct {
	Header
	Sections []Section // by their index
	data     *io.SectionReader
}

// Section is one entry of the table.
type Section struct {
	elf.Section64
	Name string
}

// Open reads the section table.
func Open(data *io.SectionReader) (*File, error) {
	f := &File{data: data}
	head, err := f.read(0, HeaderSize)
	if err != nil {
		return nil, err
	}
	var isELF bool
	f.Header, isELF = ParseHeader(head)
	if !isELF || !f.HasSections() || f.Shentsize != HeaderSize {
		return nil, ErrDamaged
	}
	namesIndex, err := f.readTable()
	if err != nil {
		return nil, err
	}
	names, err := f.names(namesIndex)
	for i := 0; i < len(f.Sections) && err == nil; i++ {
		f.Sections[i].Name, err = names.at(f.Sections[i].Section64.Name)
	}
	return f, err
}

// readTable fills in the sections, and returns the index of the one with their names.
func (f *File) readTable() (namesIndex uint32, err error) {
	entry, err := f.read(f.Shoff, HeaderSize)
	if err != nil {
		return 0, err
	}
	// Numbers too large for the header are kept in the first section.
	first := parseSection(entry)
	count := cmp.Or(uint64(f.Shnum), first.Size)
	namesIndex = uint32(f.Shstrndx)
	if namesIndex == uint32(elf.SHN_XINDEX) {
		namesIndex = first.Link
	}
	if count > maxSections {
		return 0, ErrDamaged
	}
	table, err := f.read(f.Shoff, count*HeaderSize)
	f.Sections = make([]Section, len(table)/HeaderSize)
	for i := range f.Sections {
		f.Sections[i].Section64 = parseSection(table[i*HeaderSize:])
	}
	return namesIndex, err
}

// parseSection is binary.Decode without reflection: a library has a million of them.
func parseSection(entry []byte) elf.Section64 {
	word, long := binary.LittleEndian.Uint32, binary.LittleEndian.Uint64
	return elf.Section64{
		Name: word(entry), Type: word(entry[4:]), Flags: long(entry[8:]), Addr: long(entry[16:]),
		Off: long(entry[24:]), Size: long(entry[32:]), Link: word(entry[40:]), Info: word(entry[44:]),
		Addralign: long(entry[48:]), Entsize: long(entry[56:]),
	}
}

// Read returns the bytes of a section, which are at most as many as the file has.
func (f *File) Read(s Section) ([]byte, error) { return f.read(s.Off, s.Size) }

func (f *File) read(offset, size uint64) ([]byte, error) {
	whole := uint64(f.data.Size())
	if offset > whole || size > whole-offset {
		return nil, ErrDamaged
	}
	data := make([]byte, size)
	if n, _ := f.data.ReadAt(data, int64(offset)); n < len(data) {
		return nil, ErrDamaged
	}
	return data, nil
}

// Symbol is one entry of the symbol table.
type Symbol struct {
	elf.Sym64
	Name string
}

// Symbols returns the symbols by their index.
func (f *File) Symbols() ([]Symbol, error) {
	for _, s := range f.Sections {
		if elf.SectionType(s.Type) == elf.SHT_SYMTAB && s.Size/elf.Sym64Size <= maxSections {
			return f.symbolsIn(s)
		}
	}
	return nil, ErrDamaged
}

func (f *File) symbolsIn(s Section) ([]Symbol, error) {
	names, err := f.names(s.Link)
	if err != nil {
		return nil, err
	}
	table, err := f.Read(s)
	word, long := binary.LittleEndian.Uint32, binary.LittleEndian.Uint64
	symbols := make([]Symbol, len(table)/elf.Sym64Size)
	for i := 0; i < len(symbols) && err == nil; i++ {
		entry := table[i*elf.Sym64Size:]
		symbols[i].Sym64 = elf.Sym64{
			Name: word(entry), Info: entry[4], Other: entry[5], Shndx: binary.LittleEndian.Uint16(entry[6:]),
			Value: long(entry[8:]), Size: long(entry[16:]),
		}
		symbols[i].Name, err = names.at(word(entry))
	}
	return symbols, err
}

// nameTable hands out parts of one string.
type nameTable struct {
	text  string
	given int
}

func (f *File) names(index uint32) (*nameTable, error) {
	if int64(index) >= int64(len(f.Sections)) || f.Sections[index].Size > maxNameBytes {
		return nil, ErrDamaged
	}
	text, err := f.Read(f.Sections[index])
	return &nameTable{text: string(text)}, err
}

func (t *nameTable) at(offset uint32) (string, error) {
	if int64(offset) > int64(len(t.text)) || t.given > maxNameBytes {
		return "", ErrDamaged
	}
	name, _, _ := strings.Cut(t.text[offset:], "\x00")
	t.given += len(name)
	return name, nil
}
