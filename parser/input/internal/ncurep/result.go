package ncurep

import (
	"cmp"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"ptxview/model/profile"
)

// result is a launch whose functions are yet to be found.
type result struct {
	*profile.Launch
	loads   []*load
	entries []uint64 // the addresses of its functions
	lowest  uint64   // address that was executed, or 0
}

// measurement is a ProfileMetricResult message of a metric that we read.
type measurement struct {
	metric
	message []byte
}

// layout is the fields of one kind of result. 0 is for one that it lacks.
type layout struct{ name, grid, block, metrics, source, references protowire.Number }

var layouts = [...]layout{
	profile.Kernel:      {name: 5, grid: 10, block: 11, metrics: 13, source: 15},
	profile.Range:       {metrics: 4, references: 15},
	profile.CommandList: {name: 18, metrics: 4, references: 17},
	profile.Graph:       {metrics: 4, references: 17},
}

func (r *reader) readResult(kind profile.Kind, message []byte) (err error) {
	if r.launches == maxLaunches {
		return tooMany(maxLaunches, "launches")
	}
	found := &result{Launch: &profile.Launch{Index: r.launches, Kind: kind, Facts: profile.NoFacts()}}
	r.packer = profile.Packer{Bytes: r.packer.Bytes[:0]}
	r.measurements = r.measurements[:0]
	f := fields{rest: message}
	for err == nil && f.next() {
		err = r.readField(found, &f)
	}
	for i := 0; err == nil && i < len(r.measurements); i++ {
		err = r.readMetric(found, r.measurements[i].metric, r.measurements[i].message)
	}
	if err == nil && (f.damaged || kind == profile.Kernel && found.Name == "") {
		err = errDamaged
	}
	if err == nil {
		found.Packed, err = r.store.keep(r.packer.Bytes)
	}
	r.note(err) // before this launch counts
	r.launches++
	if err != nil {
		return err
	}
	found.Name = cmp.Or(found.Name, kind.String())
	found.Collected = r.packer.Collected
	r.waiting = append(r.waiting, found)
	return nil
}

func (r *reader) readField(found *result, f *fields) (err error) {
	var named *load
	switch layout := &layouts[found.Kind]; f.number {
	case layout.name:
		found.Name, err = r.name(f.bytes)
	case layout.grid:
		found.Grid = extentOf(f.bytes)
	case layout.block:
		found.Block = extentOf(f.bytes)
	case layout.metrics:
		err = r.noteMetric(f.bytes)
	case layout.source:
		named, err = r.readLoad(f.bytes)
	case layout.references:
		named, err = r.loadOf(f.value)
	}
	if named == nil || err != nil {
		return err
	}
	found.loads = append(found.loads, named)
	return r.countFunction()
}

func (r *reader) countFunction() error {
	r.launched++
	if r.launched > 4*maxFunctions {
		return tooMany(4*maxFunctions, "functions in all launches")
	}
	return nil
}

// extentOf reads a Uint64x3 message. The result is zero if no launch can have it.
func extentOf(message []byte) (extent [3]int) {
	for axis := range extent {
		size := numberIn(message, protowire.Number(axis+1))
		if size < 1 || size > math.MaxInt32 {
			return [3]int{}
		}
		extent[axis] = int(size)
	}
	return extent
}

// The fields of a ProfileMetricResult, and of an element of its list.
const (
	nameID, wholeValue, element = 1, 2, 3
	correlation, elementValue   = 1, 2
)

// noteMetric keeps one of ours. A result may have a metric from several passes, and the last holds.
func (r *reader) noteMetric(message []byte) error {
	name := find(message, nameID)
	m := r.metrics.byID[name.value]
	if name.number != nameID || len(r.measurements) > len(metricsByName)+maxReasons {
		return errDamaged
	}
	if m.role != 0 {
		r.measurements = slices.DeleteFunc(r.measurements, func(earlier measurement) bool { return earlier.metric == m })
		r.measurements = append(r.measurements, measurement{m, message})
	}
	return nil
}

func (r *reader) readMetric(found *result, m metric, message []byte) (err error) {
	switch m.role {
	case isGPU:
		found.GPU, err = r.name(bytesIn(bytesIn(message, wholeValue), stringValue))
	case isFact:
		found.Facts[m.fact] = realOf(bytesIn(message, wholeValue))
	case isEntries:
		err = eachElement(message, func(_, address uint64) error {
			found.entries = append(found.entries, address)
			return r.countFunction()
		})
	case isCounter:
		r.packer.Series(m.counter, m.reason)
		err = eachElement(message, func(address, value uint64) error {
			if m.counter == profile.Executed {
				found.lowest = min(cmp.Or(found.lowest, address), address)
			}
			r.packer.Add(address, int64(min(value, largest)))
			return nil
		})
	}
	return err
}

func eachElement(message []byte, visit func(id, value uint64) error) (err error) {
	list := fields{rest: message}
	for err == nil && list.next() {
		if list.number != element {
			continue
		}
		var id, value uint64
		f := fields{rest: list.bytes}
		for f.next() {
			switch f.number {
			case correlation:
				id = wholeOf(f.bytes)
			case elementValue:
				value = wholeOf(f.bytes)
			}
		}
		list.damaged = f.damaged
		err = visit(id, value)
	}
	if list.damaged {
		return errDamaged
	}
	return err
}

// release yields the launches whose code has come, in order. A report that was saved from
// Nsight Compute's window has the code after the launch. At the end, all go as they are.
func (r *reader) release(atEnd bool) {
	for len(r.waiting) > 0 && !r.stopped {
		first := r.waiting[0]
		if !first.place() && !atEnd {
			return
		}
		r.waiting[0], r.waiting = nil, r.waiting[1:]
		r.report.Add(first.Launch)
		r.emit(Item{Launch: first.Launch})
	}
}

// place gives the launch its functions, and reports whether all were found.
func (found *result) place() bool {
	if slices.ContainsFunc(found.loads, func(l *load) bool { return l.binary == nil }) && found.Kind == profile.Kernel {
		return false
	}
	found.Functions = nil
	var nameless []uint64
	for _, address := range found.entries {
		i := slices.IndexFunc(found.loads, func(l *load) bool { return l.binary != nil && l.functions[address] != "" })
		if i < 0 {
			nameless = append(nameless, address)
			continue
		}
		l := found.loads[i]
		found.Functions = append(found.Functions, profile.Function{Binary: l.binary, Name: l.functions[address], Address: address})
	}
	if found.Kind != profile.Kernel || len(found.loads) == 0 {
		return len(nameless) == 0
	}
	i := slices.IndexFunc(found.Functions, func(f profile.Function) bool { return f.Name == found.Name })
	if i < 0 {
		// Before 2021 a report names no addresses, and has them in the cubin's symbols.
		kernel := profile.Function{Binary: found.loads[0].binary, Name: found.Name, Address: found.lowest}
		if len(nameless) > 0 {
			kernel.Address = nameless[0]
		}
		i = len(found.Functions)
		found.Functions = append(found.Functions, kernel)
	}
	found.Functions[0], found.Functions[i] = found.Functions[i], found.Functions[0]
	if len(found.entries) < 2 {
		return true
	}
	for _, address := range nameless {
		found.Functions = append(found.Functions, profile.Function{Binary: found.loads[0].binary, Address: address})
	}
	return len(nameless) == 0 || found.loads[0].functions == nil
}
