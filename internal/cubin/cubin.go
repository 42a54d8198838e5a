// Package cubin reads the ELF files that ptxas and nvlink write: their functions, the
// PTX that line information keeps in them, and any section by its name.
package cubin

import (
	"debug/elf"
	"fmt"
	"io"
	"slices"
	"strings"

	"ptxview/internal/elffile"
)

// File is a cubin.
type File struct{ *elffile.File }

// Open reads a cubin's section table. What is then read of it is at most its own size.
func Open(data *io.SectionReader) (File, error) {
	file, err := elffile.Open(data)
	return File{file}, err
}

// Is reports whether an ELF header is a cubin's.
func Is(h *elffile.Header) bool { return elf.Machine(h.Machine) == elf.EM_CUDA }

// Target returns the architecture of the machine code, without any suffix.
func Target(h *elffile.Header) string {
	number := h.Flags
	// Version 8 of the ABI moved it up a byte.
	if h.Ident[elf.EI_ABIVERSION] >= 8 {
		number >>= 8
	}
	return fmt.Sprint("sm_", number&0xff)
}

// Section returns the section of a name, such as ".nv_debug_line_sass".
func (f File) Section(name string) (elffile.Section, bool) {
	i := slices.IndexFunc(f.Sections, func(s elffile.Section) bool { return s.Name == name })
	if i < 0 {
		return elffile.Section{}, false
	}
	return f.Sections[i], true
}

// Place returns where a symbol is in its section. In a cubin that was copied from the GPU its
// value is an address instead. That is then returned too, and is otherwise 0.
func (f File) Place(s elffile.Symbol) (offset, address uint64) {
	if int(s.Shndx) < len(f.Sections) && s.Value > f.Sections[s.Shndx].Size {
		return 0, s.Value
	}
	return s.Value, 0
}

// kernelFlag marks a kernel in the "other" byte of its symbol.
const kernelFlag = 0x10

// Functions returns the kernels, or if there is none, the device functions that are exported.
func (f File) Functions() ([]string, error) {
	symbols, err := f.Symbols()
	var kernels, exported []string
	for _, symbol := range symbols {
		switch {
		case elf.ST_TYPE(symbol.Info) != elf.STT_FUNC || symbol.Shndx == 0:
		case symbol.Other&kernelFlag != 0:
			kernels = append(kernels, strings.Clone(symbol.Name))
		case elf.ST_BIND(symbol.Info) == elf.STB_GLOBAL:
			exported = append(exported, strings.Clone(symbol.Name))
		}
	}
	if len(kernels) == 0 {
		return exported, err
	}
	return kernels, err
}

const ptxSection = ".nv_debug_ptx_txt"

// PTX is a module that was assembled with line information. Its lines have the numbers
// that they had then, but comments, .loc, .file and debug data are blank.
type PTX struct {
	// Section names it, as the line table in .nv_debug_line_sass does.
	Section string
	Text    []byte
}

// Relocatable reports whether the module was assembled to be linked with others. Its
// section then has a number, which keeps it apart from theirs.
func (p PTX) Relocatable() bool { return p.Section != ptxSection }

func holdsPTX(s elffile.Section) bool {
	return (s.Name == ptxSection || strings.HasPrefix(s.Name, ptxSection+".")) && s.Size > 0
}

// HasPTX reports whether [File.PTX] has anything to return.
func (f File) HasPTX() bool { return slices.ContainsFunc(f.Sections, holdsPTX) }

// PTX returns the modules that the cubin was made from: none without line information,
// and several after linking.
func (f File) PTX() ([]PTX, error) {
	var modules []PTX
	var end uint64
	for _, s := range f.Sections {
		if !holdsPTX(s) {
			continue
		}
		// Sections that overlap would multiply the text.
		if s.Off < end {
			return modules, elffile.ErrDamaged
		}
		text, err := f.Read(s)
		if err != nil {
			return modules, err
		}
		for i, c := range text {
			if c == 0 {
				text[i] = '\n'
			}
		}
		modules = append(modules, PTX{strings.Clone(s.Name), text})
		end = s.Off + s.Size
	}
	return modules, nil
}
