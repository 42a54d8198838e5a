// Package container finds the GPU code in fat binaries, cubins, ar archives, and the
// objects, libraries and programs of Linux, Windows and macOS.
//
// Every length in a file is checked against the bytes that are there, so time
// and memory follow the file's real size.
package container

import (
	"bytes"
	"fmt"
	"io"
	"iter"
)

// Kind is the sort of code that an [Entry] holds.
type Kind uint16

// The kinds. A fat binary numbers the first three.
const (
	PTX  Kind = 1
	SASS Kind = 2
	LTO  Kind = 8
	// unknown stands for every kind from here up in a file, so that none passes for the next two.
	unknown Kind = 1<<15 + iota
	// Strings is a run of text among a program's data, with a .version in it.
	Strings
	// Foreign is an archive's member that is no object: text, say, or another archive.
	Foreign
)

// Entry is one piece of GPU code.
type Entry struct {
	Kind   Kind
	Target string // "sm_90a", as the header claims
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

	flags     uint64
	besidePTX bool // its fat binary has a PTX entry
}

// Compressed reports whether [Open] has to hold the entry in memory.
func (e Entry) Compressed() bool { return e.flags&(flagLZ4|flagZstd) != 0 }

// MayHoldPTX reports whether machine code is worth searching for the PTX that line
// information keeps. Decompressing all of a library's takes ten times as long as its
// PTX does. So that is spared where a fat binary has PTX of its own, and names no
// source file, as nvcc does with line information.
func (e Entry) MayHoldPTX() bool {
	return e.Kind == SASS && (!e.Compressed() || !e.besidePTX || e.Source != "")
}

// headSize is how many bytes tell the formats apart.
const headSize = 64

// Recognize reports whether a file that starts with head is a container.
func Recognize(head []byte) bool { return walkerFor(head) != nil || hasPrefix(head, archiveMagic) }

// walkerFor returns what walks the places where a format keeps its fat binaries.
func walkerFor(head []byte) func(*walk, region) {
	switch {
	case hasPrefix(head, elfMagic):
		return (*walk).elf
	case hasPrefix(head, fatMagic):
		return (*walk).fatBinaries
	case isWindows(head):
		return (*walk).windows
	case hasPrefix(head, machMagic):
		return func(*walk, region) {} // CUDA has left macOS, so the search will do.
	}
	return nil
}

const machMagic = "\xcf\xfa\xed\xfe"

func hasPrefix(head []byte, magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }

// Entries yields the entries of a container in three rounds, each in file order:
//
//  1. the PTX in the sections for fat binaries, which is what cuobjdump lists;
//  2. the PTX of fat binaries anywhere else;
//  3. all other entries, which may repeat that PTX.
//
// Damage comes as an error in its place, with only Member set, and the rest follow.
func Entries(file io.ReaderAt, size int64) iter.Seq2[Entry, error] {
	return func(yield func(Entry, error) bool) {
		w := &walk{file: file, yield: yield}
		whole := region{0, size}
		head, _ := w.read(whole, headSize)
		if hasPrefix(head, archiveMagic) {
			w.archive(whole)
		} else if walker := walkerFor(head); walker != nil {
			w.object(whole, walker)
		}
		for _, part := range w.unclaimed {
			w.member = part.member
			w.search(part.region)
		}
		for _, entry := range w.later {
			w.stopped = w.stopped || !yield(entry, nil)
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

// entry returns an entry for bytes that are stored as they are.
func (r region) entry(kind Kind) Entry {
	return Entry{Kind: kind, Offset: r.start, Stored: r.size(), Size: r.size()}
}

const (
	// maxErrors ends the walk through a file that is damaged throughout.
	maxErrors = 100
	// maxPieces bounds what is remembered from round to round. cuFFT 11.8 has 22,000.
	maxPieces = 1 << 18
)

// walk is the state of one call of [Entries].
type walk struct {
	file    io.ReaderAt
	ahead   window
	yield   func(Entry, error) bool
	member  string
	groups  int
	errors  int
	stopped bool

	rest      region  // of the current object, after its last claim
	unclaimed []part  // for the second round
	later     []Entry // for the third
	pieces    int
}

type part struct {
	region
	member string
}

// object walks one object, and leaves what that does not claim to the search.
func (w *walk) object(r region, walker func(*walk, region)) {
	w.rest = r
	walker(w, r)
	w.claim(region{r.end, r.end})
}

// claim keeps the search out of r. Claims come in file order.
func (w *walk) claim(r region) {
	before := region{w.rest.start, min(r.start, w.rest.end)}
	if before.end-before.start >= smallestFind && w.remember() {
		w.unclaimed = append(w.unclaimed, part{before, w.member})
	}
	w.rest.start = max(w.rest.start, r.end)
}

// remember reports whether there is room for one more piece.
func (w *walk) remember() bool {
	w.pieces++
	if w.pieces > maxPieces {
		w.fail(fmt.Errorf("the binary has more than %d parts, which is the limit", maxPieces))
		w.stopped = true
	}
	return !w.stopped
}

func (w *walk) found(entry Entry) {
	entry.Member = w.member
	if entry.Kind == PTX {
		w.stopped = w.stopped || !w.yield(entry, nil)
	} else if w.remember() {
		w.later = append(w.later, entry)
	}
}

func (w *walk) fail(err error) {
	w.stopped = w.stopped || !w.yield(Entry{Member: w.member}, err)
}

func (w *walk) failf(format string, args ...any) {
	w.fail(fmt.Errorf(format, args...))
	w.errors++
	if w.errors == maxErrors {
		w.fail(fmt.Errorf("gave up after %d errors", maxErrors))
		w.stopped = true
	}
}
