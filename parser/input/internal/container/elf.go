package container

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"slices"
)

const (
	elfMagic    = elf.ELFMAG
	maxSections = 1 << 20
)

// elf walks the sections that hold fat binaries. It reads the section table
// itself, because elf.NewFile copies every section's name and inflates their
// table, which lets a small file ask for any amount of memory.
func (w *walk) elf(file region) {
	var header elf.Header64
	complete := w.decode(file, binary.LittleEndian, &header)
	switch {
	case !complete:
		w.failf("the ELF header is cut short")
		return
	case elf.Machine(header.Machine) == elf.EM_CUDA:
		w.emit(Entry{Kind: SASS, Target: cubinTarget(&header), Offset: file.start, Stored: file.size(), Size: file.size()}, nil)
		return
	case elf.Class(header.Ident[elf.EI_CLASS]) != elf.ELFCLASS64 || elf.Data(header.Ident[elf.EI_DATA]) != elf.ELFDATA2LSB || header.Shoff == 0:
		// Stripped of its sections, or for a host that CUDA has long dropped.
		w.fatBinaries(file)
		return
	}
	sections, ok := w.fatSections(file, &header)
	if !ok {
		w.failf("the ELF section table is damaged or cut off, so the whole file is searched instead")
		sections = []region{file}
	}
	slices.SortFunc(sections, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	done := file.start
	for _, section := range sections {
		// Sections that overlap would multiply the work.
		if section.end > done {
			w.fatBinaries(region{max(section.start, done), section.end})
			done = section.end
		}
	}
}

func (w *walk) fatSections(file region, header *elf.Header64) (found []region, ok bool) {
	table, namesIndex, ok := w.sectionTable(file, header)
	if !ok || namesIndex >= uint64(len(table)) {
		return nil, false
	}
	names, ok := file.slice(table[namesIndex].Off, table[namesIndex].Size)
	if !ok {
		return nil, false
	}
	for _, section := range table {
		if elf.SectionType(section.Type) != elf.SHT_PROGBITS || elf.SectionFlag(section.Flags)&elf.SHF_EXECINSTR != 0 {
			continue
		}
		if uint64(section.Name) >= names.size() {
			return nil, false
		}
		name, _ := w.read(region{names.start + int64(section.Name), names.end}, 16)
		if hasPrefix(name, ".nv_fatbin\x00") || hasPrefix(name, "__nv_relfatbin\x00") {
			data, ok := file.slice(section.Off, section.Size)
			if !ok {
				return nil, false
			}
			found = append(found, data)
		}
	}
	return found, true
}

func (w *walk) sectionTable(file region, header *elf.Header64) (table []elf.Section64, namesIndex uint64, ok bool) {
	var first elf.Section64
	entrySize := uint64(binary.Size(first))
	at, ok := file.slice(header.Shoff, entrySize)
	if !ok || uint64(header.Shentsize) != entrySize || !w.decode(at, binary.LittleEndian, &first) {
		return nil, 0, false
	}
	// Numbers too large for the header are kept in the first section.
	count, namesIndex := cmp.Or(uint64(header.Shnum), first.Size), uint64(header.Shstrndx)
	if namesIndex == uint64(elf.SHN_XINDEX) {
		namesIndex = uint64(first.Link)
	}
	if at, ok = file.slice(header.Shoff, count*entrySize); !ok || count > maxSections {
		return nil, 0, false
	}
	table = make([]elf.Section64, count)
	return table, namesIndex, w.decode(at, binary.LittleEndian, table)
}
