package ptxas

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/isa"
)

// Resources are what one kernel needs once assembled. The stack and the spills
// are its own, without those of the functions it calls.
type Resources struct {
	Registers       int
	StackBytes      int64
	SpillStoreBytes int64
	SpillLoadBytes  int64
	SharedBytes     int64 // static only
	Barriers        int   // when HasBarriers
	HasBarriers     bool
}

// Result is what one run of ptxas made of a module.
type Result struct {
	Arch string // the GPU that the figures are for
	// Flags are all that shaped the code: "-arch=sm_80", the user's, and "-c" when
	// it was needed.
	Flags []string
	// Notes say why the run differs from what was asked for.
	Notes   []string
	Kernels map[string]Resources // by mangled name
	// Diagnostics are ptxas's errors and warnings, on the input's lines. One that
	// has no line lands on the function it names, or else on the header.
	Diagnostics []model.Diagnostic
}

// ErrRejected means that ptxas found errors. They are in the [Result].
var ErrRejected = errors.New("ptxas rejected the module")

// Assemble assembles the given kernels of a module, or with none given the whole
// module. One kernel of a large module takes a fraction of the time, and has the
// same figures. With [ErrRejected] the result is not nil; every other error says
// what to do.
func (a *Assembler) Assemble(ctx context.Context, m *model.Module, kernels ...*model.Function) (*Result, error) {
	job, err := a.newJob(m)
	if err != nil {
		return nil, err
	}
	defer job.close()
	return job.assemble(ctx, entryFlags(kernels)...)
}

var identifier = lazy.Regexp(`^[\w$%]+$`)

// entryFlags narrows a run to some kernels. Where they cannot all be named, the
// whole module is assembled.
func entryFlags(kernels []*model.Function) []string {
	const maxArgument = 24 << 10 // Windows allows 32 KiB for a whole command
	var names []string
	for _, kernel := range kernels {
		if kernel.Kind != model.Entry || !kernel.Defined || !identifier().MatchString(kernel.Name) {
			return nil
		}
		names = append(names, kernel.Name)
	}
	if list := strings.Join(names, ","); list != "" && len(list) <= maxArgument {
		return []string{"--entry=" + list}
	}
	return nil
}

// A job is one module on its way through the tools.
type job struct {
	*Assembler
	source      *source
	ptx, cubin  *scratch
	target      isa.Target
	relocatable bool
	notes       []string
}

func (a *Assembler) newJob(m *model.Module) (*job, error) {
	j := &job{Assembler: a, target: a.arch}
	own, ok := isa.ParseTarget(m.Target())
	if !ok {
		return nil, errors.New("ptxas needs a whole module, with .version and a .target such as sm_80")
	}
	if j.target == (isa.Target{}) {
		j.target = own
	}
	var err error
	if j.source, err = readSource(m); err != nil {
		return nil, err
	}
	if j.ptx, err = newScratch("module.ptx"); err == nil {
		if j.cubin, err = newScratch("module.cubin"); err == nil {
			if _, err = j.ptx.WriteString(j.source.text); err == nil {
				return j, nil
			}
			j.cubin.discard()
		}
		j.ptx.discard()
	}
	return nil, fmt.Errorf("cannot write the module for ptxas: %w", err)
}

func (j *job) close() {
	j.ptx.discard()
	j.cubin.discard()
}

func (j *job) shapingFlags() []string {
	flags := append([]string{"-arch=" + j.target.String()}, j.flags...)
	if j.relocatable {
		flags = append(flags, "-c")
	}
	return flags
}

// assemble runs ptxas, and again when a flag can cure its complaint.
func (j *job) assemble(ctx context.Context, extra ...string) (*Result, error) {
	files := []*scratch{j.ptx, j.cubin}
	for {
		flags := j.shapingFlags()
		// The user's flags come after ours, so that one which lacks its value cannot take the output's name.
		args := slices.Concat([]string{j.ptx.path(files...), "-v", "-o", j.cubin.path(files...)}, extra, flags)
		output, err := run(ctx, j.path, args, files...)
		log := output.log()
		if exited(err) && j.adapt(ctx, log) {
			continue
		}
		result := &Result{Arch: j.target.String(), Flags: flags, Notes: j.notes}
		result.read(log, j.source)
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case err == nil:
			result.countBarriers(j.cubin)
			return result, nil
		case exited(err):
			if advice := j.advise(log); advice != nil {
				return nil, advice
			}
			if slices.ContainsFunc(result.Diagnostics, func(d model.Diagnostic) bool { return d.Severity == model.Error }) {
				clear(result.Kernels)
				return result, ErrRejected
			}
		}
		return nil, output.explain(j.path, err)
	}
}

var (
	unresolved     = lazy.Regexp(`Unresolved extern function '([^']*)'`)
	unknownArch    = lazy.Regexp(`Value '([^']*)' is not defined for option 'gpu-name'`)
	unknownTarget  = lazy.Regexp(`Unsupported \.target '([^']*)'`)
	unknownVersion = lazy.Regexp(`Unsupported \.version (\S+); current version is '([^']*)'`)
	wrongArch      = lazy.Regexp(`SM version specified by \.target is higher|Program with \.target '[^']*' cannot be compiled`)
	badOption      = lazy.Regexp(`(?m)^ptxas fatal\s*: (.*(?:\b[Oo]ption\b|argument expected after).*)$`)
)

// adapt changes the job to get past a complaint, at most once for each.
func (j *job) adapt(ctx context.Context, log string) bool {
	if match := unresolved().FindStringSubmatch(log); match != nil && !j.relocatable {
		j.relocatable = true
		j.notes = append(j.notes, fmt.Sprintf("assembled with -c, since %s is defined elsewhere: the figures are before linking", model.Demangle(match[1])))
		return true
	}
	if match := unknownArch().FindStringSubmatch(log); match != nil && match[1] == j.target.String() && j.arch == (isa.Target{}) {
		if successor, ok := j.successor(ctx, j.target); ok {
			j.notes = append(j.notes, fmt.Sprintf("assembled for %s, since %s has no %s", successor, j.name(), j.target))
			j.target = successor
			return true
		}
	}
	return false
}

// advise explains the failures that lie in the tool or its flags, not the module.
func (j *job) advise(log string) error {
	const upgrade = "install a newer CUDA toolkit, or name its ptxas with --ptxas-path"
	own, _ := isa.ParseTarget(j.source.module.Target())
	if match := unknownVersion().FindStringSubmatch(log); match != nil {
		wanted, _ := isa.ParseVersion(match[1])
		if newest, _ := isa.ParseVersion(match[2]); wanted > newest {
			return fmt.Errorf("%s is too old: it reads PTX up to %s, and the module is PTX %s; %s", j.name(), match[2], match[1], upgrade)
		}
	}
	if match := unknownArch().FindStringSubmatch(log); match != nil {
		if j.arch != (isa.Target{}) {
			return fmt.Errorf("%s does not know %s: choose another --ptxas-arch, or name another ptxas with --ptxas-path", j.name(), match[1])
		}
		return fmt.Errorf("%s does not know %s: %s", j.name(), match[1], upgrade)
	}
	if match := unknownTarget().FindStringSubmatch(log); match != nil && match[1] == j.source.module.Target() && own.Known() {
		return fmt.Errorf("%s is too old for %s: %s", j.name(), own, upgrade)
	}
	if wrongArch().MatchString(log) {
		return fmt.Errorf("a module for %s cannot be assembled for %s: change --ptxas-arch, or compile it for that GPU", own, j.target)
	}
	if match := badOption().FindStringSubmatch(log); match != nil && len(j.flags) > 0 {
		return fmt.Errorf("%s refuses a --ptxas-flag: %s", j.name(), match[1])
	}
	return nil
}
