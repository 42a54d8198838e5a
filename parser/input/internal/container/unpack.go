package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// slack is the spare capacity past an entry's size that lets the decompressors
// take their fast path.
const slack = 64

// Text returns an entry's text without its padding. The caller must have held
// the entry's Size to its limits.
func Text(file io.ReaderAt, entry Entry) ([]byte, error) {
	text, err := unpack(file, entry)
	return bytes.TrimRight(text, "\x00"), err
}

// Head returns at least the start of an entry's text, if it can be read. That saves
// time only under zstd: LZ4 cannot stop early, and is fast anyway.
func Head(file io.ReaderAt, entry Entry) []byte {
	const size = 4 << 10
	if entry.flags&flagZstd == 0 {
		text, _ := Text(file, entry)
		return text
	}
	decoder, isDecoder := headDecoders.Get().(*zstd.Decoder)
	if !isDecoder || decoder.Reset(io.NewSectionReader(file, entry.Offset, int64(entry.Stored))) != nil {
		return nil
	}
	defer headDecoders.Put(decoder)
	head, _ := io.ReadAll(io.LimitReader(decoder, size))
	return head
}

// A decoder without concurrency starts no goroutine and needs no Close.
var headDecoders = sync.Pool{New: func() any {
	const maxWindow = 16 << 20 // An entry that asks for more is decompressed whole.
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	return decoder
}}

// Open returns an entry's bytes. The caller must have held the Size of a compressed one
// to its limits.
func Open(file io.ReaderAt, entry Entry) (*io.SectionReader, error) {
	if !entry.Compressed() {
		return io.NewSectionReader(file, entry.Offset, int64(entry.Stored)), nil
	}
	data, err := unpack(file, entry)
	return io.NewSectionReader(bytes.NewReader(data), 0, int64(len(data))), err
}

func unpack(file io.ReaderAt, entry Entry) ([]byte, error) {
	// Neither format makes text much larger.
	if entry.Stored > entry.Size+entry.Size/64+1024 {
		return nil, fmt.Errorf("its header is damaged: %d compressed bytes cannot hold only %d", entry.Stored, entry.Size)
	}
	stored := make([]byte, entry.Stored)
	err := readAt(file, stored, entry.Offset)
	if err != nil || !entry.Compressed() {
		return stored, err
	}
	format, decompress := "LZ4", fromLZ4
	if entry.flags&flagZstd != 0 {
		format, decompress = "zstd", fromZstd
	}
	text, err := decompress(stored, make([]byte, entry.Size, entry.Size+slack))
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded) || uint64(len(text)) > entry.Size:
		return nil, fmt.Errorf("it holds more than the %d bytes that its header claims", entry.Size)
	case err != nil:
		return nil, fmt.Errorf("its %s data is damaged: %w", format, err)
	case uint64(len(text)) != entry.Size:
		return nil, fmt.Errorf("it holds %d bytes, but its header claims %d", len(text), entry.Size)
	}
	return text, nil
}

func fromLZ4(stored, buffer []byte) ([]byte, error) {
	n, err := lz4.UncompressBlock(stored, buffer)
	if err != nil {
		return nil, err
	}
	return buffer[:n], nil
}

// With no stream to read, the decoder starts no goroutine and needs no Close.
var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

func fromZstd(stored, buffer []byte) ([]byte, error) {
	decoder, err := zstdDecoder()
	if err != nil {
		return nil, err
	}
	return decoder.DecodeAll(stored, buffer[:0])
}
