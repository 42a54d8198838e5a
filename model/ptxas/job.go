package ptxas

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/isa"
)

// A job is one module on its way through the tools.
type job struct {
	*Assembler
	module *analysis.Module
	source *source
	calls  calls
	cubin  *scratch // of the last run

	target      isa.Target
	recorded    []setting
	leftOut     []string // of the recorded options
	relocatable bool     // -c had to be added
	notes       []string
}

func (a *Assembler) newJob(ctx context.Context, m *model.Module) (*job, error) {
	j := &job{Assembler: a, module: analysis.New(m)}
	var ok bool
	j.target, ok = isa.ParseTarget(m.Target())
	if !ok {
		return nil, errors.New("ptxas needs a whole module, with .version and a .target such as sm_80")
	}
	j.takeOptions()
	var err error
	j.source, err = readSource(m)
	if err != nil {
		return nil, err
	}
	j.calls, err = findCalls(ctx, j.module)
	if err != nil {
		return nil, err
	}
	if m.Embedded && m.Build == nil {
		j.notes = append(j.notes, "this binary does not record its options for ptxas: give any with --ptxas-flag")
	}
	if note := a.versionNote(m); note != "" {
		j.notes = append(j.notes, note)
	}
	return j, nil
}

func (j *job) takeOptions() {
	recorded, leftOut := takeOver(recordedOptions(j.module.Module), j.flags)
	j.leftOut = leftOut
	for _, s := range recorded {
		if s.long != gpuName {
			j.recorded = append(j.recorded, s)
		} else if target, ok := isa.ParseTarget(s.value); ok {
			j.target = target
		}
	}
	if j.arch != (isa.Target{}) {
		j.target = j.arch
	}
}

func (j *job) close() {
	if j.cubin != nil {
		j.cubin.discard()
	}
}

func (j *job) archFlag() string { return "-arch=" + j.target.String() }

func (j *job) shapingFlags() []string {
	flags := []string{j.archFlag()}
	for _, s := range j.recorded {
		flags = append(flags, s.argument)
	}
	if j.relocatable {
		flags = append(flags, "-c")
	}
	// The user's come last, so that one which lacks its value cannot take another for it.
	return append(flags, j.flags...)
}

// uses reports whether a run has the option with a long name.
func (j *job) uses(long string) bool {
	settings, _ := parseOptions(j.shapingFlags())
	return sets(settings, long)
}

var identifier = lazy.Regexp(`^[\w$%]+$`)

// entryFlags narrows a run to some kernels. Where they cannot all be named, the
// whole module is assembled.
func entryFlags(kernels []*model.Function) []string {
	const maxArgument = 24 << 10 // Windows allows 32 KiB for a whole command
	var names []string
	for _, kernel := range kernels {
		if !identifier().MatchString(kernel.Name) {
			return nil
		}
		names = append(names, kernel.Name)
	}
	if list := strings.Join(names, ","); list != "" && len(list) <= maxArgument {
		return []string{"--entry=" + list}
	}
	return nil
}

// compile runs ptxas into the job's cubin, and again when a flag can cure its complaint.
// With [ErrRejected] the report is not nil.
func (j *job) compile(ctx context.Context, extra []string) (*report, error) {
	for {
		j.close()
		var err error
		j.cubin, err = newScratch("module.cubin")
		if err != nil {
			return nil, fmt.Errorf("cannot make a file for ptxas: %w", err)
		}
		out, err := j.runOn(ctx, j.source.text, j.cubin, slices.Concat(extra, j.shapingFlags()))
		r := readLog(out.log())
		switch {
		case err == nil:
			return r, nil
		case !exited(err):
			return nil, out.explain(j.path, err)
		case j.adapt(ctx, out.log()):
			continue
		}
		if advice := j.advise(out.log()); advice != nil {
			return nil, advice
		}
		failure := r.firstError()
		switch {
		case failure == nil:
			return nil, out.explain(j.path, err)
		case failure.Line == 0 && j.dropRefusedOptions(ctx):
			continue
		case failure.Line == 0 && len(j.flags) > 0 && j.refuses(ctx, j.flags):
			return nil, j.blameFlags(ctx, failure.Text)
		}
		return r, ErrRejected
	}
}

// try runs ptxas for what it says, and drops the code.
func (j *job) try(ctx context.Context, text string, flags []string) (*output, error) {
	cubin, err := newScratch("trial.cubin")
	if err != nil {
		return new(output), err
	}
	defer cubin.discard()
	return j.runOn(ctx, text, cubin, flags)
}

func (j *job) runOn(ctx context.Context, text string, cubin *scratch, flags []string) (*output, error) {
	ptx, err := newScratch("module.ptx")
	if err != nil {
		return new(output), err
	}
	defer ptx.discard()
	_, err = ptx.WriteString(text)
	if err != nil {
		return new(output), err
	}
	files := []*scratch{ptx, cubin}
	return run(ctx, j.path, append([]string{ptx.path(files...), "-v", "-o", cubin.path(files...)}, flags...), files...)
}
