package cli

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/diff"
	"ptxview/model/figure"
	"ptxview/views/style"
)

var statusColors = [...]style.Color{diff.Same: style.Dim, diff.Changed: style.Yellow, diff.Added: style.Green, diff.Removed: style.Red}

func (c *comparison) printSummary() {
	c.printTime()
	if c.summary {
		c.printOverview()
	} else {
		c.printFunctions()
	}
	c.printTotals()
}

func (c *comparison) printFunctions() {
	name := c.namer()
	for _, f := range c.report.Differing() {
		c.printf("%s %s%s\n", c.status(f), c.Paint(name(f), style.Bold), c.changeCounts(f))
		c.printCauses(f)
		c.printFigures(f)
	}
}

func (c *comparison) status(f *diff.Function) string {
	return c.Paint(fmt.Sprintf("%-7s", f.Status), statusColors[f.Status])
}

// namer returns what names a function, with its target if the report has several.
func (c *comparison) namer() func(*diff.Function) string {
	severalTargets := slices.ContainsFunc(c.report.Functions, func(f *diff.Function) bool {
		return f.Status != diff.Removed && f.New.Module.Target() != c.report.Functions[0].Latest().Module.Target()
	})
	return func(f *diff.Function) string {
		name := f.Latest().Function.Names().Short
		if f.Paired {
			old, new := f.PairNames()
			name = old + " → " + new
		}
		if severalTargets {
			name += " [" + f.Latest().Module.Target() + "]"
		}
		return name
	}
}

func (c *comparison) totals() string {
	var counts [len(statusColors)]int
	for _, f := range c.report.Functions {
		counts[f.Status]++
	}
	var totals []string
	for _, status := range []diff.Status{diff.Changed, diff.Added, diff.Removed, diff.Same} {
		if counts[status] > 0 {
			totals = append(totals, style.Count(counts[status])+" "+status.String())
		}
	}
	line := style.Plural(len(c.report.Functions), "function")
	if len(totals) > 0 {
		line += ": " + strings.Join(totals, ", ")
	}
	if n := len(slices.DeleteFunc(slices.Clone(c.report.Declarations), func(d diff.Declaration) bool { return d.Minor })); n > 0 {
		line += "; " + style.Plural(n, "change") + " outside them"
	}
	return line
}

func (c *comparison) printTotals() {
	c.printf("%s\n", c.totals())
	for _, caveat := range c.report.Caveats() {
		c.printf("%s\n", c.Paint(caveat, style.Yellow))
	}
	c.printNotes(c.assemblies.notes())
}

func (c *comparison) printNotes(notes []string) {
	slices.Sort(notes)
	for _, note := range slices.Compact(notes) {
		c.printf("%s\n", c.Paint(note, style.Dim))
	}
}

func (c *comparison) changeCounts(f *diff.Function) (text string) {
	if f.Added > 0 {
		text += " " + c.Paint("+"+style.Count(f.Added), style.Green)
	}
	if f.Removed > 0 {
		text += " " + c.Paint("-"+style.Count(f.Removed), style.Red)
	}
	if f.Moved > 0 {
		text += " (" + style.Count(f.Moved) + " only moved)"
	}
	return text
}

// indent sets a function's details under its name.
const indent = "        "

// printCauses names a function's files, if it was found in a folder, and says what
// changed besides its statements.
func (c *comparison) printCauses(f *diff.Function) {
	var files []string
	inFolder := false
	for _, m := range []*model.Module{f.Old.Module, f.New.Module} {
		if m != nil {
			files = append(files, m.Name())
			inFolder = inFolder || m.Folder != ""
		}
	}
	if inFolder {
		c.printf("%s%s\n", indent, c.Paint(strings.Join(files, " → "), style.Dim))
	}
	for _, cause := range f.Causes {
		c.printf("%s%s\n", indent, c.Paint(cause))
	}
}

// printFigures gives a line to each figure that differs, and one to all the rest.
func (c *comparison) printFigures(f *diff.Function) {
	value := func(n int64, known bool) string {
		if !known {
			return "·"
		}
		return style.Count(n)
	}
	var same []string
	for _, v := range f.Figures() {
		old, new := value(v.Old, v.HasOld), value(v.New, v.HasNew)
		switch {
		case f.Status != diff.Changed && v.Kind != figure.Assembled:
		case old == new:
			same = append(same, figureLabel(v.Column)+" "+new)
		default:
			c.printf("%s%-18s %7s → %s\n", indent, figureLabel(v.Column), old, new)
		}
	}
	if changes := f.MachineChanges(); len(changes) > 0 {
		for line := range strings.Lines(c.wrapped("in the SASS: "+changes.String(), len(indent))) {
			c.printf("%s%s\n", indent, c.Paint(strings.TrimSpace(line)))
		}
	}
	if len(same) > 0 {
		for line := range strings.Lines(c.wrapped("still "+strings.Join(same, ", "), len(indent))) {
			c.printf("%s%s\n", indent, c.Paint(strings.TrimSpace(line), style.Dim))
		}
	}
}

func figureLabel(column *figure.Column) string {
	accesses, _, _ := strings.Cut(column.Key, "_")
	switch byWidth := accesses == "loads" || accesses == "stores"; {
	case column.Key == "instruction_count":
		return "instructions"
	case column.Key == "sass_count":
		return "SASS instructions"
	case byWidth && strings.ContainsAny(column.Heading, "0123456789"):
		return column.Heading + "-bit " + accesses
	case byWidth:
		return column.Heading + " " + accesses
	}
	return strings.ReplaceAll(column.Key, "_", " ")
}
