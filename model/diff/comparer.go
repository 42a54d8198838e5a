package diff

import (
	"cmp"
	"errors"
	"slices"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/diff/internal/align"
)

// comparer compares one pair of functions after another.
type comparer struct {
	old, new encoder
	result   *align.Result
	shortcut shortcut
}

func (c *comparer) load(f *Function, old, new *analysis.Function) {
	var oldHeader, newHeader header
	if x, y := f.Old.Function, f.New.Function; x != nil && y != nil {
		oldHeader.byPosition = len(x.Params) == len(y.Params)
		newHeader = oldHeader
		if x.Name != y.Name && !f.Paired {
			oldHeader.title, newHeader.title = hashText(withoutHashes(x.Names().Full)), hashText(withoutHashes(y.Names().Full))
		}
	}
	c.result = f.aligned
	c.old.ignore(f.ignore)
	c.new.ignore(f.ignore)
	c.old.encode(cmp.Or(f.Old.unit, f.New.unit).identity, old.Names(), oldHeader)
	c.new.encode(cmp.Or(f.New.unit, f.Old.unit).identity, new.Names(), newHeader)
}

// longFunction is the number of lines above which aligning again would be felt.
const longFunction = 10_000

// count settles the status and the counts of a function that both builds have.
func (c *comparer) count(f *Function) error {
	if f.Status != Same || c.shortcut.proves(f) {
		return nil
	}
	var newErr error
	oldErr := f.Old.unit.analysed.Visit(f.Old.Function, func(old *analysis.Function) {
		newErr = f.New.unit.analysed.Visit(f.New.Function, func(new *analysis.Function) {
			c.load(f, old, new)
			if c.identical() {
				for i := 0; len(f.ignore) > 0 && i < len(c.old.statements); i++ {
					f.noteIgnored(&old.Body.Statements[c.old.statements[i]], &new.Body.Statements[c.new.statements[i]])
				}
				return
			}
			tally(f, &Alignment{Old: old, New: new, Rows: c.rows()})
			if len(c.new.Lines) > longFunction {
				f.aligned = c.result
			}
		})
	})
	return errors.Join(oldErr, newErr)
}

func (c *comparer) identical() bool {
	if !c.old.Equal(&c.new.Code) {
		return false
	}
	for name := range int32(c.old.Names) {
		if c.old.width(name) != c.new.width(name) {
			return false
		}
	}
	return true
}

func tally(f *Function, a *Alignment) {
	f.kinds = map[Kind]int{}
	for _, row := range a.Rows {
		old, new := statementAt(a.Old, row.Old), statementAt(a.New, row.New)
		if row.Status == Same {
			f.noteIgnored(old, new)
			continue
		}
		f.Status = Changed
		if old != nil && old.Kind == model.Instruction {
			f.Removed++
		}
		if new != nil && new.Kind == model.Instruction {
			f.Added++
			if row.Moved {
				f.Moved++
			}
		}
		for _, kind := range kindsOf(row, old, new, f.ignore) {
			f.kinds[kind]++
		}
	}
}

func statementAt(f *analysis.Function, index int) *model.Statement {
	if index == Absent {
		return nil
	}
	return &f.Body.Statements[index]
}

// noteIgnored counts two statements that pass for the same, if only an ignored modifier lets them.
func (f *Function) noteIgnored(old, new *model.Statement) {
	if len(f.ignore) > 0 && old.Op != new.Op && old.Op != nil && new.Op != nil && len(mnemonicKinds(old.Op, new.Op, nil)) > 0 {
		f.Ignored++
	}
}

func (c *comparer) rows() []Row {
	if c.result == nil {
		c.result = align.Align(&c.old.Code, &c.new.Code)
	}
	oldMoved, newMoved := make([]bool, len(c.old.Lines)), make([]bool, len(c.new.Lines))
	for _, m := range c.result.Moved {
		oldMoved[m.Old], newMoved[m.New] = true, true
	}
	rows := make([]Row, 0, len(c.old.Lines)+len(c.new.Lines)-len(c.result.Lines))
	var next align.Match
	skipTo := func(m align.Match) {
		for ; next.Old < m.Old; next.Old++ {
			rows = append(rows, Row{Old: int(c.old.statements[next.Old]), New: Absent, Status: Removed, Moved: oldMoved[next.Old]})
		}
		for ; next.New < m.New; next.New++ {
			rows = append(rows, Row{Old: Absent, New: int(c.new.statements[next.New]), Status: Added, Moved: newMoved[next.New]})
		}
	}
	for _, m := range c.result.Lines {
		skipTo(m)
		row := Row{Old: int(c.old.statements[m.Old]), New: int(c.new.statements[m.New])}
		if !c.result.Names.Same(&c.old.Code, &c.new.Code, m) {
			row.Status = Changed
		}
		rows, next = append(rows, row), align.Match{Old: m.Old + 1, New: m.New + 1}
	}
	skipTo(align.Match{Old: int32(len(c.old.Lines)), New: int32(len(c.new.Lines))})
	if slices.ContainsFunc(rows, func(row Row) bool { return row.Status != Same }) {
		return rows
	}
	return c.withWidenedRegisters(rows)
}

// withWidenedRegisters adds the declarations of the registers whose width is
// all that changed. Along with changed instructions they would only be noise.
func (c *comparer) withWidenedRegisters(rows []Row) []Row {
	var removed, added []int
	for old, new := range c.result.Names.OfOld {
		if new == align.None || c.old.width(int32(old)) == c.new.width(new) {
			continue
		}
		removed = append(removed, int(c.old.names.Symbols[c.old.symbols[old]].Statement))
		added = append(added, int(c.new.names.Symbols[c.new.symbols[new]].Statement))
	}
	removed, added = declarationsIn(removed), declarationsIn(added)
	merged := make([]Row, 0, len(rows)+len(removed)+len(added))
	for _, row := range rows {
		for ; len(removed) > 0 && removed[0] < row.Old; removed = removed[1:] {
			merged = append(merged, Row{Old: removed[0], New: Absent, Status: Removed})
		}
		for ; len(added) > 0 && added[0] < row.New; added = added[1:] {
			merged = append(merged, Row{Old: Absent, New: added[0], Status: Added})
		}
		merged = append(merged, row)
	}
	return merged
}

func declarationsIn(statements []int) []int {
	slices.Sort(statements)
	return slices.DeleteFunc(slices.Compact(statements), func(index int) bool { return index < 0 })
}
