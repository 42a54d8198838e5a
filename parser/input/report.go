package input

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"

	"ptxview/internal/cubin"
	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/profile"
	"ptxview/parser/input/internal/ncurep"
)

// Launch is one in a profiler's report.
type Launch struct {
	model.Origin // of the report
	*profile.Launch
}

// reportReading is the reading of one of Nsight Compute's reports.
type reportReading struct {
	*intake
	file     file
	held     []*profile.Binary // whose modules wait for the last launch
	launches int
	// bare holds the kernels that have no PTX, and true for those whose cubin is there.
	bare   map[string]bool
	hasPTX map[*profile.Binary]bool
}

// report yields the modules in a report's cubins. Unless [Options.Launched] is set they
// come at the end, when they know all their launches.
func (in *intake) report(f file, stream *bufio.Reader) {
	r := &reportReading{intake: in, file: f, bare: map[string]bool{}, hasPTX: map[*profile.Binary]bool{}}
	before := in.modules + in.failures
	var damage error
	for item, err := range ncurep.Read(stream, in.Memory) {
		switch {
		case err != nil:
			damage = err
		case item.Launch != nil:
			r.launch(item.Launch)
		default:
			r.take(item.Binary)
		}
		if !in.running() {
			return
		}
	}
	for _, binary := range r.held {
		r.binary(binary)
	}
	if damage != nil {
		in.fail(f.origin, damage)
	}
	r.explainMissing(in.modules+in.failures == before && !f.optional)
}

func (r *reportReading) launch(l *profile.Launch) {
	r.launches++
	binary := l.Binary()
	if binary != nil && !r.wants(binary.Target) && !r.wants(binary.Target+"a") || r.Picks != nil && !r.Picks(l.Name) {
		return
	}
	if l.Kind == profile.Kernel && !r.hasPTX[binary] {
		r.bare[l.Name] = binary != nil
	}
	if r.Launched != nil {
		r.answered = r.answered || r.file.origin.Folder != ""
		r.stopped = !r.Launched(Launch{r.file.origin, l})
	}
}

func (r *reportReading) take(binary *profile.Binary) {
	opened, err := cubin.Open(binary.Data)
	r.hasPTX[binary] = err == nil && opened.HasPTX()
	if r.Launched != nil {
		r.binary(binary)
	} else {
		r.held = append(r.held, binary)
	}
}

// headerBytes is more than compilers write above a .target.
const headerBytes = 4 << 10

var debugTarget = lazy.Regexp(`(?m)^\.target .*\bdebug\b`)

// binary numbers the modules in a cubin, and yields them.
func (r *reportReading) binary(binary *profile.Binary) {
	var modules []module
	opened, err := cubin.Open(binary.Data)
	sound := err == nil
	if sound {
		modules, sound = modulesIn(&opened)
	}
	binary.Modules = map[string]int{}
	for i, m := range modules {
		binary.Modules[m.section] = r.modules + i
		binary.IsDebug = binary.IsDebug || debugTarget().Match(m.text[:min(len(m.text), headerBytes)])
	}
	for _, m := range modules {
		text := r.file.textOf(piece{}, m)
		text.Profile = profile.PTX{Binary: binary, Section: m.section}
		if r.OnlyLaunches {
			r.modules++
		} else {
			r.module(text, m.text)
		}
	}
	if !sound {
		r.fail(r.file.origin, fmt.Errorf("the report is damaged: %w", errCubin))
	}
}

// explainMissing says which kernels have no PTX. That is an error if nothing else was found.
func (r *reportReading) explainMissing(foundNothing bool) {
	origin := r.file.origin
	switch {
	case r.launches == 0 && foundNothing:
		r.fail(origin, noPTX("the report holds no launch"))
	case r.OnlyLaunches:
	case foundNothing && r.Launched == nil:
		r.fail(origin, noPTX("%s; `ptxview hot` shows what the report has", cmp.Or(r.missing(), "no cubin in the report has any")))
	case len(r.bare) > 0:
		r.fail(origin, &model.Gap{Origin: origin, Reason: r.missing()})
	}
}

func (r *reportReading) missing() string {
	var names []string
	hasCubin := false
	for name, isThere := range r.bare {
		names = append(names, name)
		hasCubin = hasCubin || isThere
	}
	if len(names) == 0 {
		return ""
	}
	kernels := (&model.Function{Name: slices.Min(names)}).Names().Plain
	if len(names) > 1 {
		kernels += fmt.Sprintf(" and %d more", len(names)-1)
	}
	if !hasCubin {
		return fmt.Sprintf("the report has no code for %s: profile with ncu --import-sass yes", kernels)
	}
	return fmt.Sprintf("the report has no PTX for %s: compile with nvcc -lineinfo", kernels)
}
