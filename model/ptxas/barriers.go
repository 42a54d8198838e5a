package ptxas

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"io"
	"strings"
)

// countBarriers fills in what early CUDA 12 does not print. Its cubins keep the
// number in the flags of each kernel's section.
func (r *Result) countBarriers(cubin io.ReaderAt) {
	const (
		oldABI      = 0x33
		versionAt   = 20
		shift, mask = 20, 0x7f
	)
	header := make([]byte, versionAt+4)
	if _, err := cubin.ReadAt(header, 0); err != nil || header[elf.EI_OSABI] != oldABI {
		return
	}
	data, err := io.ReadAll(io.NewSectionReader(cubin, 0, maxOutput))
	if err != nil {
		return
	}
	// In place of ELF's version they have CUDA's, which debug/elf refuses.
	binary.LittleEndian.PutUint32(data[versionAt:], uint32(elf.EV_CURRENT))
	file, err := elf.NewFile(bytes.NewReader(data))
	if err != nil {
		return
	}
	for _, section := range file.Sections {
		name, isCode := strings.CutPrefix(section.Name, ".text.")
		if resources, ok := r.Kernels[name]; ok && isCode && !resources.HasBarriers {
			resources.Barriers, resources.HasBarriers = int(section.Flags>>shift&mask), true
			r.Kernels[name] = resources
		}
	}
}
