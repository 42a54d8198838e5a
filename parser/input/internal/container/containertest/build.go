// Package containertest builds containers, sound and otherwise, for tests.
package containertest

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// The flags of an entry's compression.
const (
	Plain = 0
	LZ4   = 0x2000
	Zstd  = 0x8000
)

// Where the lengths lie in what [Entry] returns.
const (
	HeaderSizeAt = 4
	PaddedSizeAt = 8
	SizeAt       = 56
)

var (
	order      = binary.LittleEndian
	encoder, _ = zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1))
)

// Entry returns a fat binary's entry that holds text as PTX.
func Entry(arch uint32, compression uint64, source, text string) []byte {
	payload := append([]byte(text), 0)
	header := make([]byte, 64)
	order.PutUint64(header[SizeAt:], uint64(len(payload)))
	switch compression {
	case LZ4:
		block := make([]byte, lz4.CompressBlockBound(len(payload)))
		n, _ := lz4.CompressBlock(payload, block, nil)
		payload = block[:n]
	case Zstd:
		payload = encoder.EncodeAll(payload, nil)
	}
	order.PutUint32(header[16:], uint32(len(payload)))
	payload = append(payload, make([]byte, -len(payload)&7)...)
	order.PutUint16(header, 1)
	order.PutUint32(header[HeaderSizeAt:], uint32(64+len(source)))
	order.PutUint64(header[PaddedSizeAt:], uint64(len(payload)))
	order.PutUint32(header[28:], arch)
	order.PutUint32(header[32:], 64)
	order.PutUint32(header[36:], uint32(len(source)))
	order.PutUint64(header[40:], compression)
	return append(append(header, source...), payload...)
}

// Lie returns a copy of data with another 64-bit number at offset.
func Lie(data []byte, offset int, value uint64) []byte {
	data = bytes.Clone(data)
	order.PutUint64(data[offset:], value)
	return data
}

// Fat returns a fat binary.
func Fat(entries ...[]byte) []byte {
	body := bytes.Join(entries, nil)
	return append(order.AppendUint64([]byte("\x50\xed\x55\xba\x01\x00\x10\x00"), uint64(len(body))), body...)
}

// ELF returns an object with some .nv_fatbin sections that all cover content.
func ELF(content []byte, sections int) []byte {
	const names, headerSize = "\x00.nv_fatbin\x00", 64
	header := elf.Header64{
		Machine: uint16(elf.EM_X86_64), Shentsize: 64, Shstrndx: uint16(elf.SHN_XINDEX),
		Shoff: uint64(headerSize + len(names) + len(content)),
	}
	copy(header.Ident[:], elf.ELFMAG+"\x02\x01\x01")
	table := []elf.Section64{
		{Size: uint64(2 + sections), Link: 1},
		{Type: uint32(elf.SHT_STRTAB), Off: headerSize, Size: uint64(len(names))},
	}
	for range sections {
		table = append(table, elf.Section64{Name: 1, Type: uint32(elf.SHT_PROGBITS), Off: uint64(headerSize + len(names)), Size: uint64(len(content))})
	}
	file, _ := binary.Append(nil, order, header)
	file, _ = binary.Append(append(append(file, names...), content...), order, table)
	return file
}

// Member returns one member of an archive, under the name that its header gives.
func Member(name string, body []byte) []byte {
	member := append(fmt.Appendf(nil, "%-48s%-10d`\n", name, len(body)), body...)
	return append(member, "\n"[:len(body)%2]...)
}

// Archive returns an ar archive.
func Archive(members ...[]byte) []byte {
	return append([]byte("!<arch>\n"), bytes.Join(members, nil)...)
}
