package ptxas

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/sass"
)

// Request says what to learn of a module.
type Request struct {
	// Functions are those to give figures for, or nil for all. One kernel of a large module
	// takes a fraction of the time, and has the same figures.
	Functions []*model.Function
	Detail    Detail
}

// Detail is how much to learn. Each takes in those before it.
type Detail uint8

// The details.
const (
	ResourcesOnly Detail = iota
	WithTally            // needs nvdisasm, which takes about as long as ptxas
	WithCode
	WithLives // runs nvdisasm twice
)

// Result is what ptxas made of a module. It does not keep the module.
type Result struct {
	Arch string // the GPU that the figures are for
	// Flags are all that shaped the code: "-arch=sm_80", those that the module records,
	// "-c" when it was needed, and the user's.
	Flags []string
	// Notes say how the run may differ from the build, or from what was asked for.
	Notes []string
	// LeftOut, unless it is "", says which of the recorded options were not passed on.
	LeftOut  string
	Messages []Message // in file order
	// Unlinked says that the figures are those before linking, as with -c.
	Unlinked bool
	// NoSASS says why there is no machine code, if it was asked for.
	NoSASS error

	figures map[string]*Figures
	code    map[string]*sass.Code
}

// TakeCode returns the machine code of the functions that were asked for, by their names, and
// forgets it: the figures keep the result, and must stay small. A device function that has a
// [Figures.Host] has that kernel's code.
func (r *Result) TakeCode() map[string]*sass.Code {
	code := r.code
	r.code = nil
	return code
}

// Figures returns those of a function that was asked for, or nil if they could not be had.
func (r *Result) Figures(f *model.Function) *Figures { return r.figures[f.Name] }

// Caveats returns all that must be said beside the figures.
func (r *Result) Caveats() []string {
	caveats := slices.Clone(r.Notes)
	if r.LeftOut != "" {
		caveats = append(caveats, r.LeftOut)
	}
	return caveats
}

// ErrRejected means that ptxas found errors. They are in the [Result].
var ErrRejected = errors.New("ptxas rejected the module")

// Assemble assembles a module as it was built: with the options that it records, and the
// assembler's own on top. With [ErrRejected] the result is not nil; every other error says
// what to do.
func (a *Assembler) Assemble(ctx context.Context, m *model.Module, request Request) (*Result, error) {
	j, err := a.newJob(ctx, m)
	if err != nil {
		return nil, err
	}
	defer j.close()
	functions := request.Functions
	if functions == nil {
		functions = m.Functions
	}
	functions = slices.DeleteFunc(slices.Clone(functions), func(f *model.Function) bool { return !f.Defined })

	result, err := j.assemble(ctx, functions, request.Detail)
	if err != nil {
		return result, err
	}
	// ptxas drops a function that no kernel calls. Unless the build did too, it is for linking.
	uncalled := slices.DeleteFunc(functions, func(f *model.Function) bool { return result.Figures(f) != nil })
	if len(uncalled) > 0 && m.Build == nil && !j.uses(compileOnly) && !j.assembleApart(ctx, result, uncalled, request.Detail) {
		return result, ctx.Err()
	}
	for _, f := range uncalled {
		if result.Figures(f) == nil {
			result.figures[strings.Clone(f.Name)] = &Figures{Form: Dropped, Result: result}
		}
	}
	return result, ctx.Err()
}

func (j *job) assemble(ctx context.Context, functions []*model.Function, detail Detail) (*Result, error) {
	kernels := j.calls.kernelsFor(functions)
	var extra []string
	if len(kernels) < len(kernelsAmong(j.module.Functions)) {
		extra = entryFlags(kernels)
	}
	if detail > ResourcesOnly && !j.uses(deviceDebug) {
		// It leaves the code as it is. A debug build has the lines already.
		extra = append(extra, "-lineinfo")
	}
	r, err := j.compile(ctx, extra)
	if r == nil {
		return nil, err
	}
	result := j.newResult(ctx, r)
	if err != nil {
		return result, err
	}

	p := newProgram(j, r, result)
	for _, kernel := range kernels {
		if p.own[kernel.Name] == nil {
			const text = "%s gave no figures for %s with %s: is it ptxas, and does a flag keep it from making code?"
			return nil, fmt.Errorf(text, j.path, kernel.Names().Plain, strings.Join(result.Flags, " "))
		}
	}
	if detail > ResourcesOnly && len(p.own) > 0 {
		result.NoSASS = j.disassemble(ctx, p, detail)
	}
	for _, f := range functions {
		if figures := p.figuresOf(f); figures != nil {
			result.figures[strings.Clone(f.Name)] = figures
			if code := p.own[cmp.Or(figures.Host, f.Name)].code; code != nil {
				result.code[f.Name] = code
			}
		}
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return result, nil
}

func (j *job) newResult(ctx context.Context, r *report) *Result {
	result := &Result{
		Arch: j.target.String(), Flags: j.shapingFlags(), Notes: slices.Clone(j.notes),
		Unlinked: j.uses(compileOnly), Messages: j.place(ctx, r),
		figures: map[string]*Figures{}, code: map[string]*sass.Code{},
	}
	if r.arch != "" {
		result.Arch = r.arch
	}
	if len(j.leftOut) > 0 {
		const text = "left out `%.200s` of the options that the build records, so the figures may not be its own: " +
			"only those known to be safe, which this ptxas takes, are passed on; --ptxas-flag passes any"
		result.LeftOut = fmt.Sprintf(text, strings.Join(j.leftOut, " "))
	}
	return result
}

// assembleApart adds the figures that -c gives for some device functions. It reports whether that ran.
func (j *job) assembleApart(ctx context.Context, result *Result, functions []*model.Function, detail Detail) bool {
	j.relocatable = true
	apart, err := j.assemble(ctx, functions, detail)
	if err != nil {
		return false
	}
	maps.Copy(result.figures, apart.figures)
	maps.Copy(result.code, apart.TakeCode())
	if len(apart.figures) > 0 {
		result.Notes = append(result.Notes, "the functions that no kernel calls were assembled apart, with -c")
	}
	if result.NoSASS == nil {
		result.NoSASS = apart.NoSASS
	}
	return true
}
