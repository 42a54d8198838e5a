package cli

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/export"
	"ptxview/model/ncu"
	"ptxview/parser/load"
	"ptxview/views/style"
)

// noteLaunched lets --function pick a kernel that a report has without PTX.
func (c *comparison) noteLaunched(tally *load.Tally) {
	for _, name := range slices.Concat(c.oldTimes.Names, c.newTimes.Names) {
		tally.NoteFunctions([]*model.Function{{Name: name}})
	}
}

// timeChanges returns nothing unless both builds are a profiler's reports.
func (c *comparison) timeChanges() []ncu.Change {
	if len(c.oldTimes.Names) == 0 || len(c.newTimes.Names) == 0 {
		return nil
	}
	renamed := map[string]string{}
	for _, f := range c.report.Functions {
		if f.Old.Function != nil && f.New.Function != nil && (f.Paired || renamed[f.New.Function.Name] == "") {
			renamed[f.New.Function.Name] = f.Old.Function.Name
		}
	}
	return ncu.Compare(&c.oldTimes, &c.newTimes, renamed)
}

// timeRow is one kernel's time in words, or that of all.
type timeRow struct{ old, new, change, name, shifts string }

func (c *comparison) timeRows() (rows []timeRow) {
	changes := c.timeChanges()
	for _, change := range changes {
		launch := cmp.Or(change.New.Longest, change.Old.Longest)
		rows = append(rows, timeRow{
			timingWords(change.Old), timingWords(change.New), change.Words(),
			(&model.Function{Name: launch.Name}).Names().Short, strings.Join(change.Shifts(), ", "),
		})
	}
	old, new := c.oldTimes.Total(), c.newTimes.Total()
	if len(changes) > 1 && !math.IsNaN(old+new) {
		rows = append(rows, timeRow{old: ncu.Time(old), new: ncu.Time(new), change: ncu.ChangeWords(old, new), name: "all launches"})
	}
	return rows
}

func timingWords(t ncu.Timing) string {
	mean, known := t.Mean()
	switch {
	case !known:
		return "·"
	case t.Launches > 1:
		return style.Count(t.Launches) + " × " + ncu.Time(mean)
	}
	return ncu.Time(mean)
}

func (c *comparison) printTime() {
	rows := c.timeRows()
	if rows == nil {
		return
	}
	old, new, change := band{"old"}, band{"new"}, band{""}
	for _, row := range rows {
		old, new, change = append(old, row.old), append(new, row.new), append(change, row.change)
	}
	bands := []band{aligned(old, -1), aligned(new, -1), aligned(change, +1)}
	c.printf("%s\n", c.Paint(across(bands, 0)+bandGap+"measured time", style.Bold))
	for i, row := range rows {
		line := across(bands, i+1) + bandGap + c.Paint(row.name)
		if c.width() > 0 {
			line = style.Clip(line, c.width())
		}
		c.printf("%s\n", line)
		for line := range strings.Lines(c.wrapped(row.shifts, len(indent))) {
			c.printf("%s%s\n", indent, c.Paint(strings.TrimSpace(line), style.Dim))
		}
	}
	c.printf("\n")
}

type timingRecord struct {
	Name     string `json:"name"`
	Launches int    `json:"launches"`
	Mean     *int64 `json:"duration_ns,omitempty"`
	Total    *int64 `json:"total_ns,omitempty"`
}

func timingRecordOf(t ncu.Timing) *timingRecord {
	if t.Launches == 0 {
		return nil
	}
	record := &timingRecord{Name: t.Longest.Name, Launches: t.Launches}
	if mean, known := t.Mean(); known && t.Total < math.MaxInt64 {
		record.Mean, record.Total = new(int64(math.Round(mean))), new(int64(math.Round(t.Total)))
	}
	return record
}

func (c *comparison) addTime(document *export.Document) {
	type record struct {
		Old *timingRecord `json:"old,omitempty"`
		New *timingRecord `json:"new,omitempty"`
	}
	for i, change := range c.timeChanges() {
		if i == 0 {
			document.List("time")
		}
		document.Add(record{timingRecordOf(change.Old), timingRecordOf(change.New)})
	}
}
