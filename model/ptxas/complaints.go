package ptxas

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/isa"
)

var (
	unresolved     = lazy.Regexp(`(?:error|fatal)\s*: Unresolved extern \w+ '([^']*)'`)
	unknownArch    = lazy.Regexp(`Value '([^']*)' is not defined for option 'gpu-name'`)
	unknownTarget  = lazy.Regexp(`Unsupported \.target '([^']*)'`)
	unknownVersion = lazy.Regexp(`Unsupported \.version (\S+); current version is '([^']*)'`)
	wrongArch      = lazy.Regexp(`SM version specified by \.target is higher|Program with \.target '[^']*' cannot be compiled`)
)

// adapt changes the job to get past a complaint, at most once for each.
func (j *job) adapt(ctx context.Context, log string) bool {
	if match := unresolved().FindStringSubmatch(log); match != nil && !j.relocatable {
		j.relocatable = true
		const note = "assembled with -c, since %s is defined elsewhere: the figures are before linking"
		j.notes = append(j.notes, fmt.Sprintf(note, model.Demangle(match[1])))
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

// advise explains the failures that lie in the tool or the GPU, not the module.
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
	return nil
}

// refuses reports whether some flags alone make ptxas fail, by trying them on an empty kernel.
func (j *job) refuses(ctx context.Context, flags []string) bool {
	text := fmt.Sprintf(".version %s\n.target %s\n.address_size 64\n.entry k() { ret; }\n", j.module.Version, j.module.Target())
	_, with := j.try(ctx, text, append([]string{j.archFlag()}, flags...))
	if !exited(with) {
		return false
	}
	_, without := j.try(ctx, text, []string{j.archFlag()})
	return without == nil
}

// dropRefusedOptions leaves out the recorded options that this ptxas does not take, as an
// older one may not. It reports whether there were any.
func (j *job) dropRefusedOptions(ctx context.Context) bool {
	before := len(j.recorded)
	j.recorded = slices.DeleteFunc(j.recorded, func(s setting) bool {
		refused := j.refuses(ctx, []string{s.argument})
		if refused {
			j.leftOut = append(j.leftOut, s.argument)
		}
		return refused
	})
	return len(j.recorded) < before
}

// blameFlags names the user's flag that ptxas refuses: the last one without which it runs.
func (j *job) blameFlags(ctx context.Context, complaint string) error {
	culprits := j.flags
	for i := len(j.flags) - 1; i >= 0 && len(culprits) > 1; i-- {
		if !j.refuses(ctx, slices.Concat(j.flags[:i], j.flags[i+1:])) {
			culprits = j.flags[i : i+1]
		}
	}
	if slices.ContainsFunc(culprits, func(flag string) bool { return strings.Contains(flag, " ") }) {
		complaint += "; each argument needs a --ptxas-flag of its own"
	}
	return fmt.Errorf("%s refuses --ptxas-flag `%s`: %s", j.name(), strings.Join(culprits, "` or `"), complaint)
}
