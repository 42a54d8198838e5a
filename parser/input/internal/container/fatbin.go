package container

import (
	"bytes"
	"encoding/binary"
	"strconv"
)

// A fat binary is a header and a run of entries, each a header and a payload.
// All numbers are little-endian.
const (
	fatMagic        = "\x50\xed\x55\xba\x01\x00" // with the format's version
	fatHeaderSize   = 16
	entryHeaderSize = 64 // names and options may follow
	maxName         = 4096
)

type fatHeader struct {
	_          [len(fatMagic)]byte
	HeaderSize uint16
	Size       uint64
}

type entryHeader struct {
	Kind           Kind
	_              uint16
	HeaderSize     uint32
	PaddedSize     uint64
	CompressedSize uint32
	OptionsAt      uint32 // of a {offset, size} pair
	_              uint32
	Arch           uint32
	SourceOffset   uint32
	SourceSize     uint32
	Flags          uint64
	_              uint64
	Size           uint64 // 0 unless compressed
}

const (
	flagLZ4    = 0x2000
	flagZstd   = 0x8000
	flagArch   = 0x100000
	flagFamily = 0x200000
)

// fatBinaries walks every fat binary in r. The linker pads between them.
func (w *walk) fatBinaries(r region) {
	for w.seek(&r, fatMagic) {
		r.start = w.fatBinary(r)
	}
}

// fatBinary walks the one at the start of r, and returns the offset up to which it was sound.
func (w *walk) fatBinary(r region) int64 {
	var header fatHeader
	if !w.decode(r, &header) || header.HeaderSize < fatHeaderSize || uint64(header.HeaderSize) > r.size() {
		w.claim(r)
		w.failf("the fat binary at byte %d has a damaged header", r.start)
		return r.start + int64(len(fatMagic))
	}
	body, ok := r.slice(uint64(header.HeaderSize), header.Size)
	if !ok {
		body = region{r.start + int64(header.HeaderSize), r.end}
		w.failf("the fat binary at byte %d is cut short: it claims %d bytes, and %d are there", r.start, header.Size, body.size())
	}
	w.claim(region{r.start, body.end})
	return w.entries(body)
}

// seek moves the start of r to the next magic, if there is one.
func (w *walk) seek(r *region, magic string) bool {
	for window := uint64(64); !w.stopped; window = min(2*window, 1<<16) {
		data, whole := w.read(*r, window)
		if i := bytes.Index(data, []byte(magic)); i >= 0 {
			r.start += int64(i)
			return true
		}
		if !whole {
			break
		}
		r.start += int64(len(data) - len(magic) + 1)
	}
	return false
}

// entries walks one fat binary and returns the offset up to which it was sound.
func (w *walk) entries(r region) int64 {
	w.groups++
	first, hasPTX := len(w.later), false
	for r.size() > 0 && !w.stopped {
		if next, _ := w.read(r, uint64(len(fatMagic))); string(next) == fatMagic {
			break // the fat binary's length took in its neighbour
		}
		var header entryHeader
		if !w.decode(r, &header) || header.HeaderSize < entryHeaderSize {
			w.failf("the entry at byte %d has a damaged header", r.start)
			break
		}
		payload, ok := r.slice(uint64(header.HeaderSize), header.PaddedSize)
		if !ok {
			w.failf("the %s entry at byte %d is cut short: it claims %d bytes, and %d are there",
				header.target(), r.start, header.PaddedSize, r.size()-min(r.size(), uint64(header.HeaderSize)))
			break
		}
		entry := payload.entry(min(header.Kind, unknown))
		entry.Target, entry.flags = header.target(), header.Flags
		if entry.Compressed() {
			entry.Stored, entry.Size = min(uint64(header.CompressedSize), payload.size()), header.Size
		}
		whole := region{r.start, payload.start}
		entry.Group = w.groups
		entry.Source = w.textIn(whole, header.SourceOffset, header.SourceSize)
		entry.Options = w.options(whole, &header)
		w.found(entry)
		hasPTX = hasPTX || entry.Kind == PTX
		r.start = payload.end
	}
	for i := first; i < len(w.later); i++ {
		w.later[i].besidePTX = hasPTX
	}
	return r.start
}

// textIn returns a string that an entry's header holds, or "".
func (w *walk) textIn(header region, offset, size uint32) string {
	r, ok := header.slice(uint64(offset), uint64(size))
	if !ok || size == 0 {
		return ""
	}
	text, _ := w.read(r, maxName)
	return string(bytes.TrimRight(text, "\x00 "))
}

func (w *walk) options(whole region, header *entryHeader) string {
	var place struct{ Offset, Size uint32 }
	r, ok := whole.slice(uint64(header.OptionsAt), uint64(binary.Size(place)))
	if !ok || header.Kind != PTX || header.OptionsAt < entryHeaderSize || !w.decode(r, &place) {
		return ""
	}
	return w.textIn(whole, place.Offset, place.Size)
}

// isUsual reports whether a header is one that NVIDIA's tools could have written.
func (h *entryHeader) isUsual() bool {
	return h.Kind > 0 && h.Kind <= 0xff && h.HeaderSize >= entryHeaderSize && h.HeaderSize <= 1<<16 && h.Arch < 1<<10
}

func (h *entryHeader) target() string {
	target := "sm_" + strconv.FormatUint(uint64(h.Arch), 10)
	switch {
	case h.Flags&flagArch != 0:
		return target + "a"
	case h.Flags&flagFamily != 0:
		return target + "f"
	}
	return target
}
