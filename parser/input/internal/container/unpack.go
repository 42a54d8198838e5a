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

// Text returns a PTX entry's text without its padding. The caller must have held
// the entry's Size to its limits.
func Text(file io.ReaderAt, entry Entry) ([]byte, error) {
	text, err := unpack(file, entry)
	return bytes.TrimRight(text, "\x00"), err
}

func unpack(file io.ReaderAt, entry Entry) ([]byte, error) {
	// Neither format makes text much larger.
	if entry.Stored > entry.Size+entry.Size/64+1024 {
		return nil, fmt.Errorf("its header is damaged: %d compressed bytes cannot hold only %d", entry.Stored, entry.Size)
	}
	stored := make([]byte, entry.Stored)
	err := readAt(file, stored, entry.Offset)
	if err != nil || entry.flags&(flagLZ4|flagZstd) == 0 {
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
