package diff

import (
	"cmp"
	"context"

	"ptxview/model/export"
	"ptxview/model/ptxas"
	"ptxview/model/source"
)

type functionRecord struct {
	export.Place                // in the new build, or else the old
	Name         string         `json:"name"`
	Demangled    string         `json:"demangled"`
	Status       string         `json:"status"`
	Added        int            `json:"added"`
	Removed      int            `json:"removed"`
	Moved        int            `json:"moved"`
	Causes       []string       `json:"causes,omitempty"`
	Ignored      int            `json:"ignored,omitempty"`
	Paired       bool           `json:"paired,omitempty"`
	Old          *sideRecord    `json:"old,omitempty"`
	New          *sideRecord    `json:"new,omitempty"`
	Kinds        []kindRecord   `json:"kinds,omitempty"`
	Changes      []changeRecord `json:"changes,omitzero"`
}

type sideRecord struct {
	export.Place
	Name      string            `json:"name"`
	Figures   map[string]int64  `json:"figures,omitempty"`
	Assembled *export.Assembled `json:"assembled,omitempty"`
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

// AddTo adds the report's members to a JSON document: with each changed statement, or without.
func (r *Report) AddTo(ctx context.Context, document *export.Document, withChanges bool) error {
	document.List("functions")
	for _, f := range r.Functions {
		record, err := functionRecordOf(f, withChanges)
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		document.Add(record)
	}
	document.List("declarations")
	for _, d := range r.Declarations {
		document.Add(changeRecord{
			Name: d.Name, Status: d.Status.String(), Minor: d.Minor, Old: excerptRecordOf(d.Old), New: excerptRecordOf(d.New),
		})
	}
	document.Field("kinds", kindRecords(r.Functions...))
	if len(r.Ignored) > 0 {
		document.Field("ignored", r.Ignored)
	}
	if caveats := r.Caveats(); len(caveats) > 0 {
		document.Field("caveats", caveats)
	}
	return nil
}

type kindRecord struct {
	Kind  Verb   `json:"kind"`
	Old   string `json:"old,omitempty"`
	New   string `json:"new,omitempty"`
	Count int    `json:"count"`
}

func kindRecords(functions ...*Function) []kindRecord {
	records := []kindRecord{}
	for _, k := range Kinds(functions...) {
		records = append(records, kindRecord{k.Verb, k.Old, k.New, k.Count})
	}
	return records
}

func functionRecordOf(f *Function, withChanges bool) (*functionRecord, error) {
	latest := f.Latest()
	record := &functionRecord{
		Place: export.PlaceOf(latest.Module, latest.Function.Line), Name: latest.Function.Name, Demangled: latest.Function.Names().Full,
		Status: f.Status.String(), Added: f.Added, Removed: f.Removed, Moved: f.Moved, Causes: f.Causes,
		Ignored: f.Ignored, Paired: f.Paired, Kinds: kindRecords(f),
		Old: sideRecordOf(f.Old), New: sideRecordOf(f.New),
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
	if f.Status != Changed || !withChanges {
		return record, nil
	}
	changed, err := f.Align()
	if err != nil {
		return nil, err
	}
	located := func(e Excerpt, sources *source.Map, index int) *excerptRecord {
		record := excerptRecordOf(e)
		if record != nil {
			record.Source = export.SourceOf(sources.At(index))
		}
		return record
	}
	record.Changes = []changeRecord{}
	for _, row := range changed.Rows {
		if row.Status != Same {
			old, new := changed.Excerpts(row)
			record.Changes = append(record.Changes, changeRecord{
				Status: row.Status.String(), Moved: row.Moved,
				Old: located(old, changed.Old.Source(), row.Old), New: located(new, changed.New.Source(), row.New),
			})
		}
	}
	return record, nil
}

func sideRecordOf(side Side) *sideRecord {
	if side.Function == nil {
		return nil
	}
	record := &sideRecord{Place: export.PlaceOf(side.Module, side.Function.Line), Name: side.Function.Name, Figures: map[string]int64{}}
	record.Assembled = export.AssembledIn(side.Stats)
	return record
}

// keepOwnSpills leaves the released members what they were: the table's spills take in the callees'.
func (r *sideRecord) keepOwnSpills() {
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

func excerptRecordOf(e Excerpt) *excerptRecord {
	if e.Module == nil {
		return nil
	}
	record := &excerptRecord{Place: export.PlaceOf(e.Module, e.Line), Text: e.Text, Marks: make([][2]int32, len(e.Marks))}
	for i, mark := range e.Marks {
		record.Marks[i] = [2]int32{mark.Start, mark.End}
	}
	return record
}
