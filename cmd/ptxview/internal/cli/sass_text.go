package cli

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/model/sass"
	"ptxview/model/source"
	"ptxview/views/style"
)

func (d *disassembly) print(l machineListing) {
	const longest = 200
	m := l.origins.Module.Module
	if d.shown > 0 {
		d.printf("\n")
	}
	d.printf("%s  %s\n", d.Paint(d.name(l.function), style.Bold), d.Paint(placeOf(m, l.function.Line), style.Dim))
	d.printf("%s\n", d.Paint(strings.Join(factsOf(l.Figures), ", ")))
	d.printf("%s\n", d.Paint(d.assemblies.command(l.Result), style.Dim))

	digits := len(strconv.Itoa(m.Extent().EndLine))
	ptxLine, sourceLine := 0, ""
	for i, in := range l.instructions() {
		d.printLabels(in)
		if in.Line != ptxLine && in.Line != 0 {
			text, from := l.origins.At(in.Line)
			if from != nil && from.Number > 0 && from.Brief() != sourceLine {
				sourceLine = from.Brief()
				d.printSource(m, from)
			}
			text = style.Clip(style.Printable(cmp.Or(text, "(set-up)")), longest)
			d.printf("%s\n", d.Paint(fmt.Sprintf("  %*d  %s", digits, in.Line, text), style.Dim))
		}
		ptxLine = in.Line
		d.printf("%*s%s\n", digits+6, "", d.machineLine(l.Code, i))
	}
}

func factsOf(f *ptxas.Figures) []string {
	facts := []string{style.Plural(f.SASS.Count(), "machine instruction")}
	switch f.Form {
	case ptxas.Kernel:
		facts = append(facts, style.Plural(f.Registers, "register"))
	case ptxas.Copied:
		facts = append(facts, "as copied into "+model.Demangle(f.Host))
	case ptxas.Inlined:
		facts = append(facts, "as inlined into "+model.Demangle(f.Host))
	}
	if f.TotalSpillStoreBytes+f.TotalSpillLoadBytes > 0 {
		facts = append(facts, fmt.Sprintf("spills %s out and %s in", style.Bytes(f.TotalSpillStoreBytes), style.Bytes(f.TotalSpillLoadBytes)))
	}
	return facts
}

func (d *disassembly) printLabels(in *sass.Instruction) {
	for i, label := range in.Labels {
		if i == 0 && in.Routine != "" {
			d.printf("\n%s  %s\n", d.Paint(label+":", style.Bold), d.Paint(model.Demangle(in.Routine), style.Dim))
		} else {
			d.printf("%s\n", d.Paint(label+":", style.Yellow))
		}
	}
}

func (d *disassembly) printSource(m *model.Module, at *source.Location) {
	const longest = 200
	text := style.Clip(style.Printable(d.sources.text(m, at.Own().Line, at.Outermost().Line)), longest)
	d.printf("%s\n", d.Paint(strings.TrimSpace(at.Brief()+"  "+text), style.Green))
}

func (d *disassembly) machineLine(code *sass.Code, index int) string {
	in := &code.Instructions[index]
	line := d.Paint(fmt.Sprintf("%04x  ", in.Address), style.Dim)
	if code.Lives != nil {
		line += d.Paint(fmt.Sprintf("%3d live  ", code.Lives[index].Live.Count()), style.Dim)
	}
	line += d.Paint(in.String())
	if in.Spill {
		line += d.Paint("  // "+sass.SpillWord(in.Opcode), style.Yellow)
	}
	return line
}
