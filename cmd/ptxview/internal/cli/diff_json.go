package cli

import (
	"cmp"
	"context"

	"ptxview/model/diff"
	"ptxview/model/export"
	"ptxview/model/ptxas"
	"ptxview/model/source"
)

type diffRecord struct {
	export.Place                 // in the new build, or else the old
	Name         string          `json:"name"`
	Demangled    string          `json:"demangled"`
	Status       string          `json:"status"`
	Added        int             `json:"added"`
	Removed      int             `json:"removed"`
	Moved        int             `json:"moved"`
	Causes       []string        `json:"causes,omitempty"`
	Old          *diffSideRecord `json:"old,omitempty"`
	New          *diffSideRecord `json:"new,omitempty"`
	Changes      []changeRecord  `json:"changes,omitzero"`
}

type diffSideRecord struct {
	export.Place
	Name      string           `json:"name"`
	Figures   map[string]int64 `json:"figures,omitempty"`
	Assembled *assembledRecord `json:"assembled,omitempty"`
}

type changeRecord struct {
	Name   string         `json:"name,omitempty"`
	Status string         `json:"status"`
	Moved  bool           `json:"moved,omitempty"`
	Minor  bool           `json:"minor,omitempty"`
	Old    *excerptRecord `json:"old,omitempty"`
	New    *excerptRecord `json:"new,omitempty"`
}

type excerptRecord struct {
	export.Place
	Text   string         `json:"text"`
	Marks  [][2]int32     `json:"marks"`
	Source *export.Source `json:"source,omitempty"`
}

func (c *comparison) writeJSON(ctx context.Context) error {
	document := c.document()
	document.List("functions")
	for _, f := range c.report.Functions {
		record, err := c.functionRecord(f)
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		document.Add(record)
	}
	document.List("declarations")
	for _, d := range c.report.Declarations {
		document.Add(changeRecord{Name: d.Name, Status: d.Status.String(), Minor: d.Minor, Old: excerptRecordOf(d.Old), New: excerptRecordOf(d.New)})
	}
	c.addGaps(document)
	return document.Close()
}

func (c *comparison) functionRecord(f *diff.Function) (*diffRecord, error) {
	latest := f.Latest()
	record := &diffRecord{
		Place: export.PlaceOf(latest.Module, latest.Function.Line), Name: latest.Function.Name, Demangled: latest.Function.Names().Full,
		Status: f.Status.String(), Added: f.Added, Removed: f.Removed, Moved: f.Moved, Causes: f.Causes,
		Old: c.sideRecord(f.Old), New: c.sideRecord(f.New),
	}
	for _, figure := range f.Figures() {
		if figure.HasOld {
			record.Old.Figures[figure.Key] = figure.Old
		}
		if figure.HasNew {
			record.New.Figures[figure.Key] = figure.New
		}
	}
	record.Old.keepOwnSpills()
	record.New.keepOwnSpills()
	if f.Status != diff.Changed || c.noHunks {
		return record, nil
	}
	changed, err := f.Align()
	if err != nil {
		return nil, err
	}
	located := func(e diff.Excerpt, sources *source.Map, index int) *excerptRecord {
		record := excerptRecordOf(e)
		if record != nil {
			record.Source = export.SourceOf(sources.At(index))
		}
		return record
	}
	record.Changes = []changeRecord{}
	for _, row := range changed.Rows {
		if row.Status != diff.Same {
			old, new := changed.Excerpts(row)
			record.Changes = append(record.Changes, changeRecord{
				Status: row.Status.String(), Moved: row.Moved,
				Old: located(old, changed.Old.Source(), row.Old), New: located(new, changed.New.Source(), row.New),
			})
		}
	}
	return record, nil
}

func (c *comparison) sideRecord(side diff.Side) *diffSideRecord {
	if side.Function == nil {
		return nil
	}
	record := &diffSideRecord{Place: export.PlaceOf(side.Module, side.Function.Line), Name: side.Function.Name, Figures: map[string]int64{}}
	record.Assembled = assembledRecordOf(side.Stats)
	return record
}

// keepOwnSpills leaves the released members what they were: the table's spills take in the callees'.
func (r *diffSideRecord) keepOwnSpills() {
	if r == nil {
		return
	}
	if _, ok := r.Figures[ptxas.SpillStoresColumn.Key]; ok {
		r.Figures[ptxas.SpillStoresColumn.Key] = r.Assembled.SpillStoreBytes
	}
	if _, ok := r.Figures[ptxas.SpillLoadsColumn.Key]; ok {
		r.Figures[ptxas.SpillLoadsColumn.Key] = r.Assembled.SpillLoadBytes
	}
}

func excerptRecordOf(e diff.Excerpt) *excerptRecord {
	if e.Module == nil {
		return nil
	}
	record := &excerptRecord{Place: export.PlaceOf(e.Module, e.Line), Text: e.Text, Marks: make([][2]int32, len(e.Marks))}
	for i, mark := range e.Marks {
		record.Marks[i] = [2]int32{mark.Start, mark.End}
	}
	return record
}
