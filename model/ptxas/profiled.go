package ptxas

import (
	"context"
	"fmt"
	"io"
	"strconv"

	"ptxview/internal/cudatool"
	"ptxview/model"
	"ptxview/model/profile"
	"ptxview/model/sass"
)

// DisassembleProfiled returns the machine code of a function in a profiler's report, tied to
// the lines of one module there. It is the code that ran, so it needs only nvdisasm.
func DisassembleProfiled(ctx context.Context, options Options, ptx profile.PTX, name string) (*sass.Code, error) {
	binary := ptx.Code()
	symbol, ok := binary.Symbol(profile.Function{Name: name})
	if !ok {
		return nil, fmt.Errorf("the report has no machine code of its own for %s", model.Demangle(name))
	}
	assembler, _ := cudatool.Locate("ptxas", options.Path) // It only says where to look first.
	nvdisasm, err := findDisassembler(assembler)
	if err != nil {
		return nil, err
	}
	cubin, err := newScratch("cubin")
	if err != nil {
		return nil, err
	}
	defer cubin.discard()
	_, err = io.Copy(cubin, io.NewSectionReader(ptx.Data, 0, ptx.Data.Size()))
	if err != nil {
		return nil, err
	}

	var found *sass.Code
	onlyIt := []string{"--cuda-function-index", strconv.Itoa(symbol.Index)}
	err = readCode(ctx, nvdisasm, cubin, onlyIt, func(code *sass.Code) error {
		if code.Name == name {
			found = code
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if found == nil {
		return nil, fmt.Errorf("%s printed no code for %s", nvdisasm, model.Demangle(name))
	}
	for i := range found.Instructions {
		in := &found.Instructions[i]
		if module, line := binary.PTXAt(symbol.Section, uint64(in.Address)); module == ptx.Section {
			in.Line = line
		}
	}
	return found, nil
}
