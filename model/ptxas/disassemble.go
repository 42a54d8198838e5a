package ptxas

import (
	"context"
	"fmt"
	"io"

	"ptxview/model"
	"ptxview/model/sass"
)

// disassemble gives each section of a program its machine code, or after an error none of them.
func (j *job) disassemble(ctx context.Context, p *program, detail Detail) error {
	nvdisasm, err := j.Disassembler()
	if err != nil {
		return err
	}
	lives := make(chan map[string][]sass.Life, 1)
	if detail == WithLives {
		go func() { lives <- j.readLives(ctx, nvdisasm) }()
	} else {
		lives <- nil
	}
	err = readCode(ctx, nvdisasm, j.cubin, []string{"--print-line-info-ptx"}, func(code *sass.Code) error {
		s := p.own[code.Name]
		if s == nil {
			return nil
		}
		if detail >= WithCode {
			s.code = code
		}
		return j.examine(s, code)
	})
	charts := <-lives

	for name, s := range p.own {
		if s.tally == nil && err == nil {
			err = fmt.Errorf("%s printed no code for %s", nvdisasm, model.Demangle(name))
		}
		if s.code != nil && len(charts[name]) == len(s.code.Instructions) {
			s.code.Lives = charts[name]
		}
	}
	if err != nil {
		for _, s := range p.own {
			s.code, s.tally, s.spills, s.local = nil, nil, nil, nil
		}
	}
	return err
}

// examine puts a section's code on the input's lines, and sums it up.
func (j *job) examine(s *section, code *sass.Code) error {
	for i := range code.Instructions {
		if in := &code.Instructions[i]; in.Line > 0 {
			in.Line = j.source.inputLine(in.Line)
		}
	}
	start := j.source.extent.Line
	if f := j.module.Table().Callee(code.Name); f != nil {
		start = f.Line
	}
	err := findSpills(j.module, s, code, start)
	s.tally = sass.NewTally(code, start)
	return err
}

// readLives returns what it can get: nvdisasm prints no registers for a cubin of an older
// toolkit. It cannot print them together with lines.
func (j *job) readLives(ctx context.Context, nvdisasm string) map[string][]sass.Life {
	lives := map[string][]sass.Life{}
	_ = readCode(ctx, nvdisasm, j.cubin, []string{"--life-range-mode", "narrow"}, func(code *sass.Code) error {
		lives[code.Name] = code.Lives
		return nil
	})
	return lives
}

func readCode(ctx context.Context, nvdisasm string, cubin *scratch, flags []string, take func(*sass.Code) error) error {
	args := append([]string{"--print-code", cubin.path(cubin)}, flags...)
	return stream(ctx, nvdisasm, args, cubin, func(listing io.Reader) error {
		for code, err := range sass.Read(listing) {
			if err == nil {
				err = take(code)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
