package ncurep

import (
	"crypto/sha256"

	"ptxview/internal/cubin"
	"ptxview/internal/elffile"
	"ptxview/model/profile"
)

// load is a binary as one process loaded it. Several entries may each tell a part, before
// or after the launches that name it.
type load struct {
	binary    *profile.Binary
	functions map[uint64]string // by address
}

type loadKey struct{ process, reference uint64 }

type digest = [sha256.Size]byte

func (r *reader) loadOf(reference uint64) (*load, error) {
	key := loadKey{r.process, reference}
	if r.loads[key] == nil {
		r.loads[key] = new(load)
	}
	if len(r.loads) > maxBinaries {
		return nil, tooMany(maxBinaries, "cubins")
	}
	return r.loads[key], nil
}

// readSource reads a SourceData message, and returns nothing but an error.
func (r *reader) readSource(message []byte) error {
	_, err := r.readLoad(message)
	return err
}

// readLoad reads a SourceData message: an entry, or the part of a result that names one.
func (r *reader) readLoad(message []byte) (*load, error) {
	const reference, binary, files, relocations = 1, 4, 8, 9
	l, err := r.loadOf(numberIn(message, reference))
	var code []byte
	f := fields{rest: message}
	for err == nil && f.next() {
		switch f.number {
		case binary:
			code = f.bytes
		case files:
			err = r.readFiles(f.bytes)
		case relocations:
			err = r.readAddresses(l, f.bytes)
		}
	}
	// The binary comes last, so that its files are there when it is yielded.
	if err == nil && len(code) > 0 {
		l.binary, err = r.binaryOf(code)
	}
	if err == nil && f.damaged {
		err = errDamaged
	}
	return l, err
}

// binaryOf yields a binary the first time that the report has it.
func (r *reader) binaryOf(code []byte) (*profile.Binary, error) {
	key := sha256.Sum256(code)
	if known := r.binaries[key]; known != nil {
		return known, nil
	}
	header, isELF := elffile.ParseHeader(code)
	if !isELF {
		return nil, errDamaged
	}
	if len(r.binaries) == maxBinaries {
		return nil, tooMany(maxBinaries, "cubins")
	}
	data, err := r.store.keep(code)
	if err != nil {
		return nil, err
	}
	binary := &profile.Binary{Report: r.report, Data: data, Target: cubin.Target(&header)}
	r.binaries[key] = binary
	r.emit(Item{Binary: binary})
	return binary, nil
}

func (r *reader) readFiles(message []byte) error {
	const file, fileName, content = 1, 1, 2
	for f := (fields{rest: message}); f.next(); {
		text := bytesIn(f.bytes, content)
		if f.number != file || len(text) == 0 {
			continue
		}
		path, err := r.name(bytesIn(f.bytes, fileName))
		if err != nil {
			return err
		}
		if r.report.Source(path) != nil {
			continue
		}
		r.sources++
		if r.sources > maxSources {
			return tooMany(maxSources, "source files")
		}
		kept, err := r.store.keep(text)
		if err != nil {
			return err
		}
		r.report.AddSource(path, kept)
	}
	return nil
}

func (r *reader) readAddresses(l *load, message []byte) error {
	const function, symbolName, address = 1, 1, 2
	if l.functions == nil {
		l.functions = map[uint64]string{}
	}
	for f := (fields{rest: message}); f.next(); {
		if f.number != function {
			continue
		}
		name, err := r.name(bytesIn(f.bytes, symbolName))
		if err != nil {
			return err
		}
		before := len(l.functions)
		l.functions[numberIn(f.bytes, address)] = name
		r.placed += len(l.functions) - before
		if r.placed > maxFunctions {
			return tooMany(maxFunctions, "functions")
		}
	}
	return nil
}
