package container

import (
	"bytes"
	"debug/pe"
	"encoding/binary"
)

const (
	// An object with no machine is a record of an import library, or by its next
	// number one with many sections or for link-time optimisation.
	anonymousMagic = "\x00\x00\xff\xff"
	importMagic    = anonymousMagic + "\x00\x00"
	bigObjectMagic = anonymousMagic + "\x02\x00"

	bigSymbolSize = pe.COFFSymbolSize + 2
)

// isWindows reports whether head starts a Windows program, library or object.
func isWindows(head []byte) bool {
	var header pe.FileHeader
	if _, err := binary.Decode(head, binary.LittleEndian, &header); err != nil {
		return false
	}
	switch header.Machine {
	case pe.IMAGE_FILE_MACHINE_AMD64, pe.IMAGE_FILE_MACHINE_ARM64, pe.IMAGE_FILE_MACHINE_I386:
		return header.SizeOfOptionalHeader == 0
	}
	// A label may start with MZ, but no NUL follows it.
	isProgram := hasPrefix(head, "MZ") && bytes.IndexByte(head[:8], 0) >= 0
	return isProgram || hasPrefix(head, anonymousMagic)
}

type bigObjectHeader struct {
	_                                             [44]byte
	Sections, PointerToSymbolTable, NumberSymbols uint32
}

// coffLayout says where the tables of a file lie.
type coffLayout struct{ sectionsAt, sections, namesAt uint64 }

// windows walks the sections that are for fat binaries. If their table is damaged, the
// search finds them all the same. pe.NewFile would copy every symbol, and refuses an
// object with many sections.
func (w *walk) windows(file region) {
	layout := w.coffLayout(file)
	var found []region
	for i := range layout.sections {
		var section pe.SectionHeader32
		size := uint64(binary.Size(section))
		at, ok := file.slice(layout.sectionsAt+i*size, size)
		if !ok || !w.decode(at, &section) {
			break
		}
		// A program keeps only the first eight letters of a name.
		if name := w.coffName(file, layout, section.Name[:]); name != ".nv_fatb" && name != "__nv_rel" {
			continue
		}
		start := min(uint64(section.PointerToRawData), file.size())
		data, _ := file.slice(start, min(uint64(section.SizeOfRawData), file.size()-start))
		if data.size() < uint64(section.SizeOfRawData) {
			w.failf("the file is cut short: a section of GPU code claims %d bytes, and %d are there",
				section.SizeOfRawData, data.size())
		}
		found = append(found, data)
	}
	w.sections(found)
}

func (w *walk) coffLayout(file region) coffLayout {
	const signatureOffsetAt, signatureSize = 60, 4
	head, whole := w.read(file, headSize)
	var headerAt uint64
	switch {
	case !whole:
		return coffLayout{}
	case hasPrefix(head, "MZ"):
		headerAt = uint64(binary.LittleEndian.Uint32(head[signatureOffsetAt:])) + signatureSize
	case hasPrefix(head, bigObjectMagic):
		var header bigObjectHeader
		w.decode(file, &header)
		namesAt := uint64(header.PointerToSymbolTable) + uint64(header.NumberSymbols)*bigSymbolSize
		return coffLayout{uint64(binary.Size(header)), uint64(header.Sections), namesAt}
	case hasPrefix(head, anonymousMagic):
		return coffLayout{}
	}
	var header pe.FileHeader
	at, _ := file.slice(headerAt, uint64(binary.Size(header)))
	w.decode(at, &header)
	return coffLayout{
		sectionsAt: headerAt + at.size() + uint64(header.SizeOfOptionalHeader),
		sections:   uint64(header.NumberOfSections),
		namesAt:    uint64(header.PointerToSymbolTable) + uint64(header.NumberOfSymbols)*pe.COFFSymbolSize,
	}
}

// coffName returns the first eight bytes of a section's name. A longer one is in a table.
func (w *walk) coffName(file region, layout coffLayout, field []byte) string {
	offset, isLong := numberAfter(string(bytes.TrimRight(field, "\x00")), "/")
	if isLong {
		at, _ := file.slice(layout.namesAt+offset, uint64(len(field)))
		field, _ = w.read(at, at.size())
	}
	return string(field)
}
