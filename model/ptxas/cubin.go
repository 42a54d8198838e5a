package ptxas

import (
	"debug/elf"
	"encoding/binary"
	"io"
	"iter"
	"strings"

	"ptxview/internal/elffile"
)

// cubin is what ptxas writes and does not print, by the name of a function with a section of its own.
type cubin map[string]*cubinFunction

type cubinFunction struct {
	registers int
	// barriers is known only in early CUDA 12, which does not print it.
	barriers    int
	hasBarriers bool
	// marked holds the addresses that newer versions mark as spilling. They leave out the
	// registers that a function saves for its caller, and all of a debug build's.
	marked map[int]bool
}

// readCubin returns nothing for a file that it cannot read: the log has the rest.
func readCubin(file *scratch) cubin {
	const (
		oldABI                    = 0x33
		barrierShift, barrierMask = 20, 0x7f
	)
	info, err := file.Stat()
	if err != nil {
		return nil
	}
	object, err := elffile.Open(io.NewSectionReader(file, 0, info.Size()))
	if err != nil {
		return nil
	}
	c := cubin{}
	for _, section := range object.Sections {
		if name, isCode := strings.CutPrefix(section.Name, ".text."); isCode {
			c[name] = &cubinFunction{
				barriers:    int(section.Flags >> barrierShift & barrierMask),
				hasBarriers: object.Ident[elf.EI_OSABI] == oldABI,
				marked:      map[int]bool{},
			}
		}
	}
	c.readAttributes(object)
	return c
}

func (c cubin) readAttributes(object *elffile.File) {
	const (
		registerCount = 0x2f // a symbol's index, and its registers
		annotations   = 0x55 // a kind, and an address
		spillOrRefill = 1
	)
	symbols, _ := object.Symbols()
	for _, section := range object.Sections {
		name, isInfo := strings.CutPrefix(section.Name+".", ".nv.info.")
		if !isInfo {
			continue
		}
		data, _ := object.Read(section)
		own := c[strings.TrimSuffix(name, ".")]
		for attribute, value := range attributes(data) {
			for ; len(value) >= 8; value = value[8:] {
				first, second := int(binary.LittleEndian.Uint32(value)), int(binary.LittleEndian.Uint32(value[4:]))
				switch {
				case attribute == annotations && first == spillOrRefill && own != nil:
					own.marked[second] = true
				case attribute == registerCount && first < len(symbols) && c[symbols[first].Name] != nil:
					c[symbols[first].Name].registers = second
				}
			}
		}
	}
}

// attributes yields those that have a sized value. Each attribute starts with a byte for its
// format, a byte for its number, and two that hold a small value or the size of what follows.
func attributes(data []byte) iter.Seq2[byte, []byte] {
	const sized, headerBytes = 4, 4
	return func(yield func(byte, []byte) bool) {
		for len(data) >= headerBytes {
			end := headerBytes
			if data[0] == sized {
				end += int(binary.LittleEndian.Uint16(data[2:]))
			}
			if end > len(data) || !yield(data[1], data[headerBytes:end]) {
				return
			}
			data = data[end:]
		}
	}
}
