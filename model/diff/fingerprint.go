package diff

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"ptxview/internal/ordered"
	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/diff/internal/align"
)

// fingerprints holds a hash of some functions that is equal for those with the same
// meaning. It is taken only of namesakes, to tell which is which.
type fingerprints map[*model.Function]uint64

// take adds the fingerprints of some functions, on all cores.
func (prints fingerprints) take(ctx context.Context, sides []Side) error {
	type result struct {
		function *model.Function
		hash     uint64
		err      error
	}
	pool := ordered.Pool[Side, result]{AheadPerCore: 64, Work: func(s Side) result {
		r := result{function: s.Function}
		r.err = s.unit.analysed.Visit(s.Function, func(f *analysis.Function) { r.hash = fingerprint(f) })
		return r
	}}
	missing := slices.DeleteFunc(slices.Clone(sides), func(s Side) bool { return prints[s.Function] != 0 })
	for r := range pool.Map(ctx, slices.Values(missing)) {
		if r.err != nil {
			return r.err
		}
		prints[r.function] = r.hash
	}
	return ctx.Err()
}

func fingerprint(f *analysis.Function) uint64 {
	var e encoder
	e.encode(stableName, f.Names(), header{})
	var hash uint64
	for _, line := range e.Lines {
		hash = align.Mix(hash, line.Shape)
	}
	for _, use := range e.Uses {
		hash = align.Mix(hash, uint64(use.Name)<<16|uint64(e.width(use.Name)))
	}
	return hash | 1
}

// stableName drops the parts of a symbol that change from one build to the next.
func stableName(name string) string {
	if strings.Contains(name, "_INTERNAL_") || strings.Contains(name, "_GLOBAL__N") || strings.HasPrefix(name, "__nv_static_") {
		return withoutHashes(model.Demangle(name))
	}
	if strings.HasPrefix(name, "_Z") || strings.HasPrefix(name, "%") {
		return name
	}
	return numbered().ReplaceAllString(name, "$1")
}

// content hashes all that is compared of a module, whatever its order. Its functions'
// fingerprints must have been taken.
func (u *unit) content(prints fingerprints) (uint64, error) {
	entries, err := u.entries(true)
	hash := hashText(fmt.Sprint(u.settings))
	for _, e := range entries {
		if !e.minor {
			hash += bind(e.name, e.digest(stableName))
		}
	}
	for _, f := range u.Module.Functions {
		if f.Defined {
			hash += bind(f.Name, prints[f])
		}
	}
	return hash, err
}

// bind hashes a name with its content. Mix only adds its last word, so without
// another round a sum of these would be the same when two names swap their contents.
func bind(name string, content uint64) uint64 {
	return align.Mix(align.Mix(hashText(stableName(name)), content), 0)
}
