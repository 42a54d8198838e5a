package load

import (
	"context"
	"errors"
	"iter"

	"ptxview/model"
	"ptxview/parser/input"
)

var errNoReport = errors.New("it is no report of Nsight Compute; `ncu --set full -o run ./program` makes one")

// Launches yields the selected launches in a profiler's reports, as they are read, and
// parses no PTX. Errors come as in [Request.Modules]. An input that is no report is one.
func (r Request) Launches(ctx context.Context) iter.Seq2[input.Launch, error] {
	return func(yield func(input.Launch, error) bool) {
		options := r.start().options
		options.Compiler, options.OnlyLaunches = nil, true
		options.Launched = func(l input.Launch) bool { return yield(l, nil) }
		refused := ""
		for text, err := range input.Texts(ctx, r.Paths, options) {
			if err == nil && (text.Folder != "" || text.Member != "" || text.Input == refused) {
				continue
			}
			if err == nil {
				refused, err = text.Input, &input.Error{Input: text.Input, Err: errNoReport}
			}
			if ctx.Err() != nil || !yield(input.Launch{}, err) {
				return
			}
		}
	}
}

// hasKernel is [Selection.Has] for a kernel that is known only by its symbol.
func (s Selection) hasKernel(name string) bool {
	return !s.PicksFunctions() || s.Has(&model.Function{Name: name})
}

// addLineInfo gives a module from a report what its blank .file and .loc lines would have.
func addLineInfo(m *model.Module) {
	for i, file := range m.Profile.Code().Files() {
		m.Files = append(m.Files, model.SourceFile{Index: i + 1, Path: file.Path, Size: file.Size})
	}
	for _, f := range m.Functions {
		f.HasLineInfo = f.Defined && len(m.Files) > 0
	}
}
