// Package ncurep reads the reports of Nsight Compute, in one pass.
//
// A report is "NVR\0", a file header, and blocks. A block is a header and a payload: its
// sources, and then its results of each kind. Each of these is a protobuf message after
// its length. The headers carry one table of the metrics' names, in parts.
package ncurep

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"iter"

	"ptxview/model/profile"
)

const (
	magic        = "NVR\x00"
	knownVersion = 7
)

// The limits on one report.
const (
	maxMessage   = 256 << 20 // one launch, or one cubin with its source files
	maxLaunches  = 1 << 18
	maxBinaries  = 1 << 16
	maxFunctions = 1 << 20 // in all of its binaries, and again in all of its launches
	maxSources   = 1 << 16
	maxNameBytes = 64 << 20 // of all distinct names and paths
)

// Recognize reports whether a file that starts with head is a report.
func Recognize(head []byte) bool { return bytes.HasPrefix(head, []byte(magic)) }

// Item is one thing in a report: a binary, or a launch, which comes after its binaries.
type Item struct {
	Binary *profile.Binary
	Launch *profile.Launch
}

// Read yields a report's items in order. It passes over a damaged entry, and stops
// where the blocks cannot be told apart. The first such error comes last.
// memory is as in [profile.Report].
func Read(input *bufio.Reader, memory int64) iter.Seq2[Item, error] {
	return func(yield func(Item, error) bool) {
		r := &reader{input: input, yield: yield, report: &profile.Report{Memory: memory}}
		r.loads, r.binaries, r.names = map[loadKey]*load{}, map[digest]*profile.Binary{}, map[string]string{}
		r.note(r.readBlocks())
		r.release(true)
		if r.damage != nil && !r.stopped {
			yield(Item{}, r.damage)
		}
	}
}

type reader struct {
	input   *bufio.Reader
	offset  int64 // in the report, of what is read next
	message bytes.Buffer
	yield   func(Item, error) bool
	stopped bool
	damage  error

	report       *profile.Report
	store        store
	metrics      metricTable
	process      uint64 // of the block
	loads        map[loadKey]*load
	binaries     map[digest]*profile.Binary
	names        map[string]string
	nameBytes    int
	packer       profile.Packer
	measurements []measurement // of the result that is being read
	waiting      []*result
	// The rest count towards limits.
	launches, placed, launched, sources int
}

var (
	errCut     = errors.New("the report is cut short")
	errDamaged = errors.New("the report is damaged")
)

func tooMany(limit int, what string) error {
	return fmt.Errorf("the report passes the limit of %d %s", limit, what)
}

// note keeps the first error, with its place.
func (r *reader) note(err error) {
	if err != nil && r.damage == nil {
		r.damage = fmt.Errorf("%w, at byte %d; launches read before that: %d", err, r.offset, r.launches)
	}
}

func (r *reader) readBlocks() error {
	const versionField = 1
	err := r.skip(int64(len(magic)))
	if err != nil {
		return err
	}
	header, err := r.next()
	if err != nil {
		return err
	}
	if version := numberIn(header, versionField); version != knownVersion {
		return fmt.Errorf("the report's format has version %d, and ptxview knows only %d", version, knownVersion)
	}
	for !r.stopped {
		_, err = r.input.Peek(1)
		if errors.Is(err, io.EOF) {
			break
		}
		err = r.readBlock()
		if err != nil {
			return err
		}
	}
	return nil
}

// next reads a message, which is good until the next call. A false length allocates nothing.
func (r *reader) next() ([]byte, error) {
	var prefix [4]byte
	_, err := io.ReadFull(r.input, prefix[:])
	if err != nil {
		return nil, cutShort(err)
	}
	size := int64(binary.LittleEndian.Uint32(prefix[:]))
	if limit := r.report.Limit(maxMessage, 1); size > int64(limit) {
		return nil, fmt.Errorf("%w, or has an entry past the limit of %d MiB", errDamaged, limit>>20)
	}
	r.message.Reset()
	_, err = io.CopyN(&r.message, r.input, size)
	if err != nil {
		return nil, cutShort(err)
	}
	r.offset += int64(len(prefix)) + size
	return r.message.Bytes(), nil
}

func (r *reader) skip(size int64) error {
	_, err := io.CopyN(io.Discard, r.input, size)
	if err != nil {
		return cutShort(err)
	}
	r.offset += size
	return nil
}

func cutShort(err error) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errCut
	}
	return err
}

// blockHeader says what follows it.
type blockHeader struct {
	sources uint64
	results [profile.Graph + 1]uint64 // by kind
	size    int64
}

func (r *reader) readBlockHeader() (h blockHeader, err error) {
	const (
		sources, kernels, stringTable, payloadSize, process = 1, 2, 4, 5, 6
		ranges, commandLists, graphs                        = 7, 8, 9
		processID                                           = 1
	)
	message, err := r.next()
	if err != nil {
		return h, err
	}
	r.process = 0
	f := fields{rest: message}
	for f.next() {
		switch f.number {
		case sources:
			h.sources = f.value
		case kernels:
			h.results[profile.Kernel] = f.value
		case ranges:
			h.results[profile.Range] = f.value
		case commandLists:
			h.results[profile.CommandList] = f.value
		case graphs:
			h.results[profile.Graph] = f.value
		case payloadSize:
			h.size = int64(uint32(f.value))
		case process:
			r.process = numberIn(f.bytes, processID)
		case stringTable:
			f.damaged = !r.metrics.extend(f.bytes)
		}
	}
	// A real header is never empty, so this is a run of zeros.
	if f.damaged || len(message) == 0 {
		return h, errDamaged
	}
	return h, nil
}

func (r *reader) readBlock() error {
	h, err := r.readBlockHeader()
	if err != nil {
		return err
	}
	end := r.offset + h.size
	err = r.readEntries(h.sources, end, r.readSource)
	for kind := profile.Kernel; kind <= profile.Graph && err == nil; kind++ {
		err = r.readEntries(h.results[kind], end, func(message []byte) error { return r.readResult(kind, message) })
	}
	if err != nil || r.stopped {
		return err
	}
	return r.skip(end - r.offset) // A later version may add more.
}

func (r *reader) readEntries(count uint64, end int64, read func(message []byte) error) error {
	for ; count > 0 && !r.stopped; count-- {
		message, err := r.next()
		if err != nil {
			return err
		}
		if r.offset > end {
			return errDamaged
		}
		err = read(message)
		if err != nil && !errors.Is(err, errDamaged) {
			return err
		}
		r.note(err)
		r.release(false)
	}
	return nil
}

func (r *reader) emit(item Item) {
	r.stopped = r.stopped || !r.yield(item, nil)
}

// name returns one string for all equal names.
func (r *reader) name(text []byte) (string, error) {
	name, known := r.names[string(text)]
	if known {
		return name, nil
	}
	r.nameBytes += len(text)
	if r.nameBytes > maxNameBytes {
		return "", tooMany(maxNameBytes>>20, "MiB of names")
	}
	name = string(text)
	r.names[name] = name
	return name, nil
}
