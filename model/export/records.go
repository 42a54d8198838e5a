package export

import (
	"strings"
	"time"

	"ptxview/model"
	"ptxview/model/layout"
)

type moduleRecord struct {
	Input       string      `json:"input"`
	Member      string      `json:"member,omitempty"`
	Module      int         `json:"module"`
	Version     string      `json:"version,omitempty"`
	Target      []string    `json:"target"`
	AddressSize int         `json:"address_size,omitempty"`
	Triton      *cacheEntry `json:"triton,omitempty"`
	Files       []file      `json:"files"`
	Directives  []directive `json:"directives"`
	Variables   []variable  `json:"variables"`
}

type cacheEntry struct {
	Hash        string    `json:"hash"`
	Modified    time.Time `json:"modified,omitzero"`
	Warps       int       `json:"warps,omitempty"`
	Stages      int       `json:"stages,omitempty"`
	SharedBytes int64     `json:"shared_bytes"`
}

type file struct {
	Index int    `json:"index"`
	Path  string `json:"path"`
	Line  int    `json:"line"`
}

// directive is an .alias, a .pragma, a .section, or one that ptxview does not know.
type directive struct {
	Name      string   `json:"name"`
	Arguments []string `json:"arguments"`
	Line      int      `json:"line"`
}

func moduleRecordOf(s Selection) moduleRecord {
	m := s.Module
	record := moduleRecord{
		Input: m.Input, Member: m.Member, Module: m.Index, Version: m.Version, Target: append([]string{}, m.Targets...),
		AddressSize: m.AddressSize, Files: []file{}, Directives: []directive{}, Variables: []variable{},
	}
	if c := m.Cache; c != nil {
		record.Triton = &cacheEntry{c.Hash, m.Modified, c.Warps, c.Stages, c.SharedBytes}
	}
	for _, f := range m.Files {
		record.Files = append(record.Files, file{f.Index, f.Path, f.Line})
	}
	for _, item := range s.Items {
		for _, v := range item.Variables {
			record.Variables = append(record.Variables, variableOf(v))
		}
		switch item.Name {
		case "", ".version", ".target", ".address_size", ".file":
			continue
		}
		d := directive{item.Name, []string{}, item.Line}
		for _, argument := range item.Args {
			d.Arguments = append(d.Arguments, strings.Trim(argument, `"`))
		}
		if item.Kind == model.SectionItem {
			d.Name, d.Arguments = ".section", []string{item.Name}
		}
		record.Directives = append(record.Directives, d)
	}
	return record
}

type variable struct {
	Name       string   `json:"name"`
	Demangled  string   `json:"demangled,omitempty"`
	Linkage    string   `json:"linkage,omitempty"`
	Space      string   `json:"space"`
	Type       string   `json:"type"`
	SourceType string   `json:"source_type,omitempty"`
	Vector     int      `json:"vector,omitempty"`
	Dims       []int64  `json:"dims,omitempty"`
	Size       *int64   `json:"size,omitempty"`
	Align      int64    `json:"align,omitempty"`
	Offset     *int64   `json:"offset,omitempty"`
	Padding    int64    `json:"padding,omitempty"`
	Attributes []string `json:"attributes,omitempty"`
	Text       string   `json:"text,omitempty"`
	Line       int      `json:"line"`
}

func variableOf(v *model.Variable) variable {
	record := variable{Name: v.Name, Linkage: v.Linkage, Space: v.Space, Type: v.Type, Vector: v.Vector, Attributes: v.Attributes, Line: v.Line}
	if demangled := model.Demangle(v.Name); demangled != v.Name && v.Space != "param" {
		record.Demangled = demangled
	}
	if size, ok := v.Size(); ok {
		record.Size = &size
	}
	if v.HasAlign || v.ElementSize() > 0 {
		record.Align = v.Alignment()
	}
	if v.Init != nil {
		record.Text = v.Init.Text
	}
	if len(v.Dims) > 0 && v.Dims[0] != model.Unsized {
		record.Dims = v.Dims
	}
	return record
}

type functionRecord struct {
	Name             string             `json:"name"`
	Demangled        string             `json:"demangled"`
	Kind             string             `json:"kind"`
	Linkage          string             `json:"linkage,omitempty"`
	Defined          bool               `json:"defined"`
	Line             int                `json:"line"`
	EndLine          int                `json:"end_line"`
	Returns          []variable         `json:"returns"`
	Params           []variable         `json:"params"`
	Tuning           map[string][]int64 `json:"tuning"`
	ParamBytes       *int64             `json:"param_bytes,omitempty"`
	SharedBytes      *int64             `json:"shared_bytes,omitempty"`
	LocalBytes       *int64             `json:"local_bytes,omitempty"`
	Shared           []slot             `json:"shared,omitzero"`
	Local            []slot             `json:"local,omitzero"`
	InstructionCount int                `json:"instruction_count"`
}

func functionRecordOf(m *model.Module, f *model.Function, memory *layout.Memory) functionRecord {
	params := layout.Params(m, f)
	record := functionRecord{
		Name: f.Name, Demangled: f.Names().Full, Kind: f.Kind.String(), Linkage: f.Linkage, Defined: f.Defined,
		Line: f.Line, EndLine: f.Extent.EndLine, Returns: []variable{}, Params: []variable{}, Tuning: map[string][]int64{},
		ParamBytes: knownBytes(params), InstructionCount: f.InstructionCount,
	}
	for i := range f.Returns {
		record.Returns = append(record.Returns, variableOf(&f.Returns[i]))
	}
	types, placed := layout.SourceTypes(f), true
	for i := range f.Params {
		param, place := variableOf(&f.Params[i]), &params.Slots[i]
		if placed && !place.Opaque && param.Space != "reg" {
			param.Offset, param.Padding = &place.Offset, place.Padding
		}
		if types != nil {
			param.SourceType = types[i]
		}
		placed = placed && !place.Unknown
		record.Params = append(record.Params, param)
	}
	for _, tuning := range f.Tuning {
		record.Tuning[strings.TrimPrefix(tuning.Name, ".")] = append([]int64{}, tuning.Values...)
	}
	if f.Defined {
		shared, local := memory.Shared(f), memory.Local(f)
		record.SharedBytes, record.Shared = knownBytes(shared), slotsOf(shared)
		record.LocalBytes, record.Local = knownBytes(local), slotsOf(local)
	}
	return record
}

func knownBytes(m layout.Map) *int64 {
	if m.Unknown {
		return nil
	}
	return &m.Bytes
}

type slot struct {
	Name    string `json:"name"`
	Offset  int64  `json:"offset"`
	Size    *int64 `json:"size,omitempty"`
	Align   int64  `json:"align"`
	Dynamic bool   `json:"dynamic,omitempty"`
	Line    int    `json:"line"`
}

func slotsOf(m layout.Map) []slot {
	slots := make([]slot, len(m.Slots))
	for i, s := range m.Slots {
		slots[i] = slot{Name: s.Name, Offset: s.Offset, Align: s.Align, Dynamic: s.Dynamic, Line: s.Line}
		if !s.Dynamic && !s.Unknown {
			slots[i].Size = &s.Size
		}
	}
	return slots
}
