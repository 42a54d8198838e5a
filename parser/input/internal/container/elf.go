package container

import (
	"cmp"
	"debug/elf"
	"io"
	"slices"

	"ptxview/internal/cubin"
	"ptxview/internal/elffile"
)

const elfMagic = elf.ELFMAG

// elf walks the sections that are for fat binaries.
func (w *walk) elf(file region) {
	head, _ := w.read(file, elffile.HeaderSize)
	header, complete := elffile.ParseHeader(head)
	switch {
	case !complete:
		w.failf("the ELF header is cut short")
	case cubin.Is(&header):
		w.claim(file)
		w.cubin(file, &header)
	case !header.HasSections():
		// Stripped of its sections, or for a host that CUDA has long dropped.
		w.fatBinaries(file)
	default:
		sections, ok := w.elfSections(file)
		if !ok {
			w.failf("%v, so the whole file is searched instead", elffile.ErrDamaged)
			sections = []region{file}
		}
		w.sections(sections)
	}
}

func (w *walk) cubin(r region, header *elffile.Header) {
	entry := r.entry(SASS)
	entry.Target = cubin.Target(header)
	w.found(entry)
}

func (w *walk) elfSections(file region) (found []region, ok bool) {
	object, err := elffile.Open(io.NewSectionReader(w.file, file.start, int64(file.size())))
	if err != nil {
		return nil, false
	}
	for _, s := range object.Sections {
		isData := elf.SectionType(s.Type) == elf.SHT_PROGBITS && elf.SectionFlag(s.Flags)&elf.SHF_EXECINSTR == 0
		if isData && (s.Name == ".nv_fatbin" || s.Name == "__nv_relfatbin") {
			data, ok := file.slice(s.Off, s.Size)
			if !ok {
				return nil, false
			}
			found = append(found, data)
		}
	}
	return found, true
}

// sections walks the fat binaries in some sections, in file order.
func (w *walk) sections(sections []region) {
	slices.SortFunc(sections, func(a, b region) int { return cmp.Compare(a.start, b.start) })
	var done int64
	for _, section := range sections {
		// Sections that overlap would multiply the work.
		if section.end > done {
			w.fatBinaries(region{max(section.start, done), section.end})
			done = section.end
		}
	}
}
