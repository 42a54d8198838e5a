package export

import (
	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/stats"
)

// Figures is the record of a row of the kernel table.
type Figures struct {
	Place
	Name      string `json:"name"`
	Demangled string `json:"demangled"`
	Instance
	Kind             string           `json:"kind"`
	InstructionCount int              `json:"instruction_count"`
	Opcodes          map[string]int   `json:"opcodes"`
	Counts           map[string]int64 `json:"counts"`
	Loops            []Loop           `json:"loops"`
	ParamBytes       *int64           `json:"param_bytes,omitempty"`
	SharedBytes      *int64           `json:"shared_bytes,omitempty"`
	LocalBytes       *int64           `json:"local_bytes,omitempty"`
	GlobalReuse      *int64           `json:"global_reuse,omitempty"`
	SharedReuse      *int64           `json:"shared_reuse,omitempty"`
	Assembled        *Assembled       `json:"assembled,omitempty"`
	Measured         Measured         `json:"measured,omitempty"`
	Profile          []finding        `json:"profile,omitzero"`
}

// FiguresOf returns the record of a row that has been measured.
func FiguresOf(r *figure.Row) *Figures {
	f := r.Function
	written, _ := figure.Of[*stats.Written](r)
	record := &Figures{
		Place: PlaceOf(r.Module, f.Line), Name: f.Name, Demangled: f.Names().Full, Instance: InstanceOf(f),
		Kind: f.Kind.String(), InstructionCount: f.InstructionCount,
		Opcodes: map[string]int{}, Counts: map[string]int64{}, Loops: LoopsOf(written.Loops), Assembled: AssembledIn(r),
		Measured: measuredIn(r),
	}
	for _, share := range stats.Mix(f) {
		record.Opcodes[share.Opcode] = share.Count
	}
	members := map[string]**int64{
		"param_bytes": &record.ParamBytes, "shared_bytes": &record.SharedBytes, "local_bytes": &record.LocalBytes,
		"global_reuse": &record.GlobalReuse, "shared_reuse": &record.SharedReuse,
	}
	for _, c := range stats.Columns {
		switch value, known := c.Value(r); {
		case !known:
		case members[c.Key] != nil:
			*members[c.Key] = &value
		case c.Unit == figure.Instructions && c.Query != "":
			record.Counts[c.Key] = value
		}
	}
	return record
}

type finding struct {
	Section string `json:"section"`
	Label   string `json:"label"`
	Details string `json:"details,omitempty"`
	Lines   []int  `json:"lines"`
}

// AddProfile adds the findings about the function, whose statements are in body.
func (r *Figures) AddProfile(p *stats.Profile, body *model.Body) {
	r.Profile = []finding{}
	add := func(section string, findings []stats.Finding) {
		for _, f := range findings {
			record := finding{section, f.Label, f.Detail, make([]int, len(f.Statements))}
			for i, statement := range f.Statements {
				record.Lines[i] = body.Statements[statement].Line
			}
			r.Profile = append(r.Profile, record)
		}
	}
	add("notes", p.Notes)
	add("mix", p.Mix)
	add("accesses", p.Accesses)
	add("bounds", p.Bounds)
}

// Rows adds the member "functions", with the rows of a kernel table.
func (d *Document) Rows(rows []*figure.Row) {
	d.List("functions")
	for _, r := range rows {
		d.Add(FiguresOf(r))
	}
}

type familyRecord struct {
	Place
	Template  string           `json:"template"`
	Count     int              `json:"count"`
	Functions []int            `json:"functions"`
	Least     map[string]int64 `json:"least"`
	Most      map[string]int64 `json:"most"`
}

// Families adds the members "functions" and "templates", with each family's rows together.
func (d *Document) Families(families []figure.Family) {
	var rows []*figure.Row
	for _, f := range families {
		rows = append(rows, f.Members...)
	}
	d.Rows(rows)
	d.List("templates")
	index := 0
	for _, f := range families {
		first := f.Members[0]
		record := familyRecord{
			Place: PlaceOf(first.Module, first.Function.Line), Template: f.Name, Count: len(f.Members),
			Least: map[string]int64{}, Most: map[string]int64{},
		}
		for range f.Members {
			record.Functions = append(record.Functions, index)
			index++
		}
		for _, c := range stats.Columns {
			if least, most, known := c.Range(f.Members); known {
				record.Least[c.Key], record.Most[c.Key] = least, most
			}
		}
		d.Add(record)
	}
}
