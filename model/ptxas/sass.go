package ptxas

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
)

// SASS is the machine code of one function.
type SASS struct {
	Result
	// Rows include the functions that ptxas compiled into a kernel's own code.
	Rows []Row
}

// Row is a machine instruction or a label.
type Row struct {
	Text    string // "@!P0 EXIT", or a label without its colon
	Label   bool
	Address int // in bytes from the function's start; a label has the next instruction's
	Line    int // of the PTX that it came from, in the input; 0 when there is none
}

// Disassemble assembles a function and reads it back with nvdisasm. A device
// function is assembled apart from its callers, as -c does. With [ErrRejected]
// the result holds the diagnostics.
func (a *Assembler) Disassemble(ctx context.Context, m *model.Module, f *model.Function) (*SASS, error) {
	nvdisasm, err := a.disassembler()
	if err != nil {
		return nil, err
	}
	if !f.Defined {
		return nil, fmt.Errorf("%s is only declared here, so it has no machine code", f.Names().Plain)
	}
	job, err := a.newJob(m)
	if err != nil {
		return nil, err
	}
	defer job.close()
	if job.relocatable = f.Kind != model.Entry; job.relocatable {
		job.notes = []string{"assembled on its own with -c: a kernel that calls it may get other code"}
	}
	// Unlike -g, -lineinfo leaves the code as it is.
	result, err := job.assemble(ctx, append(entryFlags([]*model.Function{f}), "-lineinfo")...)
	if result == nil {
		return nil, err
	}
	sass := &SASS{Result: *result}
	if err != nil {
		return sass, err
	}
	output, err := run(ctx, nvdisasm, []string{"--print-code", "--print-line-info-ptx", job.cubin.path(job.cubin)}, job.cubin)
	if err != nil {
		return nil, output.explain(nvdisasm, err)
	}
	if sass.Rows = readRows(output.stdout.text.String(), f.Name, job.source); len(sass.Rows) == 0 {
		return nil, fmt.Errorf("ptxas made no code for %s: it is inlined into its callers, or has none", f.Names().Plain)
	}
	return sass, nil
}

var (
	sassInstruction = lazy.Regexp(`^/\*([0-9a-f]+)\*/\s*(.*?)\s*;?$`)
	sassLine        = lazy.Regexp(`^//## File "\.nv_debug_ptx_txt[.\d]*", line (\d+)`)
)

// readRows reads the section of one function from nvdisasm's listing.
func readRows(listing, function string, source *source) []Row {
	var rows []Row
	inside, line, labels := false, 0, 0
	for text := range strings.Lines(listing) {
		text = strings.TrimSpace(text)
		if words := strings.Fields(text); len(words) > 1 && words[0] == ".section" {
			inside = strings.HasPrefix(words[1], ".text."+function+",")
		} else if !inside {
			continue
		} else if match := sassLine().FindStringSubmatch(text); match != nil {
			if line, _ = strconv.Atoi(match[1]); line > 0 {
				line = source.inputLine(line)
			}
		} else if match := sassInstruction().FindStringSubmatch(text); match != nil {
			address, _ := strconv.ParseInt(match[1], 16, 0)
			for ; labels > 0; labels-- {
				rows[len(rows)-labels].Address, rows[len(rows)-labels].Line = int(address), line
			}
			rows = append(rows, Row{Text: strings.Join(strings.Fields(match[2]), " "), Address: int(address), Line: line})
		} else if label, ok := strings.CutSuffix(text, ":"); ok && len(rows) > 0 {
			rows, labels = append(rows, Row{Text: strings.Clone(label), Label: true}), labels+1
			if strings.HasPrefix(label, "$") {
				line = 0 // a callee starts, and ptxas's own, such as division, have no lines
			}
		}
	}
	return withoutPadding(rows[:len(rows)-labels])
}

// withoutPadding drops the NOPs that fill a function up to its alignment.
func withoutPadding(rows []Row) []Row {
	for len(rows) > 0 && rows[len(rows)-1].Text == "NOP" {
		rows = rows[:len(rows)-1]
	}
	return rows
}
