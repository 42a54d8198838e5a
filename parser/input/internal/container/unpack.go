package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
)

// Slack is the spare capacity past an entry's size that lets the decompressors
// take their fast path.
const Slack = 64

// An Unpacker decompresses entries, one at a time. The zero value is ready.
type Unpacker struct {
	stored []byte
	zstd   *zstd.Decoder
}

// Text returns a PTX entry's text without its padding. It uses buffer, whose
// length must be the entry's Size.
func (u *Unpacker) Text(file io.ReaderAt, entry Entry, buffer []byte) ([]byte, error) {
	const mostKept = 8 << 20
	text, err := u.unpack(file, entry, buffer)
	if cap(u.stored) > mostKept {
		u.stored = nil
	}
	return bytes.TrimRight(text, "\x00"), err
}

func (u *Unpacker) unpack(file io.ReaderAt, entry Entry, buffer []byte) ([]byte, error) {
	if entry.flags&(flagLZ4|flagZstd) == 0 {
		return buffer, readAt(file, buffer, entry.Offset)
	}
	// Neither format makes text much larger.
	if entry.Stored > entry.Size+entry.Size/64+1024 {
		return nil, fmt.Errorf("its header is damaged: %d compressed bytes cannot hold only %d", entry.Stored, entry.Size)
	}
	u.stored = slices.Grow(u.stored[:0], int(entry.Stored))[:entry.Stored]
	if err := readAt(file, u.stored, entry.Offset); err != nil {
		return nil, err
	}
	format, decompress := "LZ4", u.fromLZ4
	if entry.flags&flagZstd != 0 {
		format, decompress = "zstd", u.fromZstd
	}
	text, err := decompress(buffer)
	switch {
	case errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return nil, fmt.Errorf("it holds more than the %d bytes that its header claims", entry.Size)
	case err != nil:
		return nil, fmt.Errorf("its %s data is damaged: %w", format, err)
	case len(text) != len(buffer):
		return nil, fmt.Errorf("it holds %d bytes, but its header claims %d", len(text), entry.Size)
	}
	return text, nil
}

func (u *Unpacker) fromLZ4(buffer []byte) ([]byte, error) {
	n, err := lz4.UncompressBlock(u.stored, buffer)
	if err != nil {
		return nil, err
	}
	return buffer[:n], nil
}

func (u *Unpacker) fromZstd(buffer []byte) (text []byte, err error) {
	if u.zstd == nil {
		// With no stream to read, the decoder starts no goroutine and needs no Close.
		if u.zstd, err = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)); err != nil {
			return nil, err
		}
	}
	return u.zstd.DecodeAll(u.stored, buffer[:0])
}
