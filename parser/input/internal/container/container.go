// Package container finds the GPU code in fat binaries, ELF files and archives.
//
// Every length in a file is checked against the bytes that are there, so time
// and memory follow the file's real size.
package container

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"iter"
)

// Kind is the sort of code that an [Entry] holds.
type Kind uint16

// The kinds, as a fat binary numbers them.
const (
	PTX  Kind = 1
	SASS Kind = 2
	LTO  Kind = 8
	// Foreign is an archive's member of a format that this package does not know.
	Foreign Kind = 1 << 15
)

// Entry is one piece of GPU code.
type Entry struct {
	Kind   Kind
	Target string // "sm_90a"
	Member string // of an archive
	Source string // the file it was compiled from, when the compiler recorded that
	// Options are those that the compiler recorded for ptxas.
	Options string
	// Group is shared by the entries of one fat binary, which were built from one source.
	// It is 0 for code that stands in none, as a cubin does.
	Group  int
	Offset int64  // of the stored bytes
	Stored uint64 // their number
	Size   uint64 // once decompressed, as the header claims

	flags uint64
}

// ErrWindows is for an archive that turns out to be a Windows library.
var ErrWindows = errors.New("Windows binaries are not read directly: run cuobjdump -ptx FILE | ptxview -") //nolint:staticcheck // a proper noun

// IsWindows reports whether head starts a Windows program, library or object.
func IsWindows(head []byte) bool {
	// A label may start with MZ, but no NUL follows it.
	return hasPrefix(head, "MZ") && bytes.IndexByte(head[:min(len(head), HeadSize)], 0) >= 0 ||
		hasPrefix(head, "\x64\x86") || hasPrefix(head, "\x00\x00\xff\xff\x02")
}

// HeadSize is how many bytes [Recognize] needs.
const HeadSize = 8

// Recognize reports whether a file that starts with head is a container.
func Recognize(head []byte) bool { return walkerFor(head) != nil || hasPrefix(head, archiveMagic) }

// walkerFor knows the formats that an archive's member can have.
func walkerFor(head []byte) func(*walk, region) {
	switch {
	case hasPrefix(head, elfMagic):
		return (*walk).elf
	case hasPrefix(head, fatMagic):
		return (*walk).fatBinaries
	}
	return nil
}

func hasPrefix(head []byte, magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }

// Entries yields the entries of a container in file order. Damage comes as an
// error in its place, with only Member set, and the rest follow.
func Entries(file io.ReaderAt, size int64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		w, whole := &walk{file: file, yield: yield}, region{0, size}
		head, _ := w.read(whole, HeadSize)
		if hasPrefix(head, archiveMagic) {
			w.archive(whole)
		} else if walker := walkerFor(head); walker != nil {
			walker(w, whole)
		}
	}
}

// A region is a range of the file.
type region struct{ start, end int64 }

func (r region) size() uint64 { return uint64(r.end - r.start) }

// slice returns the part of r that a header describes, if it lies inside r.
func (r region) slice(offset, size uint64) (region, bool) {
	if offset > r.size() || size > r.size()-offset {
		return region{}, false
	}
	return region{r.start + int64(offset), r.start + int64(offset+size)}, true
}

// maxErrors ends the walk through a file that is damaged throughout.
const maxErrors = 100

type walk struct {
	file    io.ReaderAt
	yield   func(Entry, error) bool
	member  string
	groups  int
	errors  int
	stopped bool
}

func (w *walk) emit(entry Entry, err error) {
	entry.Member = w.member
	w.stopped = w.stopped || !w.yield(entry, err)
}

func (w *walk) failf(format string, args ...any) {
	w.emit(Entry{}, fmt.Errorf(format, args...))
	if w.errors++; w.errors == maxErrors {
		w.emit(Entry{}, fmt.Errorf("gave up after %d errors", maxErrors))
		w.stopped = true
	}
}

// read returns the first n bytes of r, and false if r is shorter. A file that
// can no longer be read ends the walk.
func (w *walk) read(r region, n uint64) ([]byte, bool) {
	data := make([]byte, min(n, r.size()))
	if err := readAt(w.file, data, r.start); err != nil {
		w.emit(Entry{}, err)
		w.stopped = true
		return nil, false
	}
	return data, uint64(len(data)) == n
}

func readAt(file io.ReaderAt, data []byte, offset int64) error {
	n, err := file.ReadAt(data, offset)
	switch {
	case n == len(data):
		return nil
	case errors.Is(err, io.EOF):
		return errors.New("the file shrank while it was being read")
	}
	return err
}
