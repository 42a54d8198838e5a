package container

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
)

// cubinTarget reads the architecture from a cubin's flags. Version 8 of the ABI moved it up a byte.
func cubinTarget(header *elf.Header64) string {
	number := header.Flags
	if header.Ident[elf.EI_ABIVERSION] >= 8 {
		number >>= 8
	}
	return fmt.Sprint("sm_", number&0xff)
}

// kernelFlag marks a kernel in the "other" byte of its symbol.
const kernelFlag = 0x10

// maxNameBytes bounds the names of one cubin, since symbols may share their bytes.
const maxNameBytes = 64 << 20

var errNoSymbols = errors.New("its symbols cannot be read")

// Functions returns the kernels of a [SASS] entry, or if it has none, the device
// functions that it exports.
func Functions(file io.ReaderAt, entry Entry) ([]string, error) {
	cubin, err := unpack(file, entry)
	if err != nil {
		return nil, err
	}
	symbols, names, ok := symbolsOf(cubin)
	if !ok {
		return nil, errNoSymbols
	}
	var kernels, exported []string
	total := 0
	for _, symbol := range symbols {
		if elf.ST_TYPE(symbol.Info) != elf.STT_FUNC || symbol.Shndx == 0 {
			continue
		}
		name, _, _ := bytes.Cut(names[min(int64(symbol.Name), int64(len(names))):], []byte{0})
		total += len(name)
		switch {
		case total > maxNameBytes:
			return nil, errNoSymbols
		case symbol.Other&kernelFlag != 0:
			kernels = append(kernels, string(name))
		case elf.ST_BIND(symbol.Info) == elf.STB_GLOBAL:
			exported = append(exported, string(name))
		}
	}
	if len(kernels) == 0 {
		return exported, nil
	}
	return kernels, nil
}

func symbolsOf(cubin []byte) (symbols []elf.Sym64, names []byte, ok bool) {
	w := &walk{file: bytes.NewReader(cubin), yield: func(Entry, error) bool { return false }}
	whole := region{0, int64(len(cubin))}
	var header elf.Header64
	if !hasPrefix(cubin, elfMagic) || !w.decode(whole, binary.LittleEndian, &header) {
		return nil, nil, false
	}
	sections, _, ok := w.sectionTable(whole, &header)
	index := slices.IndexFunc(sections, func(s elf.Section64) bool { return elf.SectionType(s.Type) == elf.SHT_SYMTAB })
	if !ok || index < 0 || int64(sections[index].Link) >= int64(len(sections)) {
		return nil, nil, false
	}
	table, hasTable := whole.slice(sections[index].Off, sections[index].Size)
	linked := sections[sections[index].Link]
	text, hasText := whole.slice(linked.Off, linked.Size)
	symbols = make([]elf.Sym64, table.size()/elf.Sym64Size)
	ok = hasTable && hasText && w.decode(table, binary.LittleEndian, symbols)
	return symbols, cubin[text.start:text.end], ok
}
