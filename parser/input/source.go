package input

import (
	"ptxview/model"
	"ptxview/parser/compile"
	"ptxview/parser/input/internal/ptxtext"
)

// isSource reports whether a file is to be compiled. Compiling can read any file that the
// user can, so that is only done to one which the user has named.
func (f file) isSource(options Options) bool {
	return options.Compiler != nil && f.origin.Folder == "" && f.regular() && compile.IsSource(f.path)
}

// source yields the modules that a CUDA file compiles to.
func (in *intake) source(f file) {
	modules, err := in.Compiler.Compile(in.ctx, f.path)
	if err != nil {
		in.fail(f.origin, err)
	}
	for _, m := range modules {
		if m.Err != nil {
			in.fail(f.origin, m.Err)
			in.modules++
			continue
		}
		text := &Text{Origin: f.origin, Target: ptxtext.Target(m.PTX), File: f.path}
		text.Embedded, text.Unpacked, text.Compiled = true, true, true
		text.Build = &model.Build{Options: in.Compiler.AssemblerOptions()}
		in.module(text, m.PTX)
	}
}
