package export

import (
	"bytes"
	"encoding/json"
	"strings"
	"time"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/family"
	"ptxview/model/layout"
	"ptxview/model/param"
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

func moduleRecordOf(s Selection) (moduleRecord, error) {
	m := s.Module
	record := moduleRecord{
		Input: m.Input, Member: m.Member, Module: m.Index, Version: m.Version, Target: append([]string{}, m.Targets...),
		AddressSize: m.AddressSize, Files: []file{}, Directives: []directive{}, Variables: []variable{},
	}
	if c := m.Cache; c != nil {
		record.Triton = &cacheEntry{c.Hash, m.Modified, c.Warps, c.Stages, c.SharedBytes}
	}
	for _, f := range m.Files {
		if f.Line > 0 {
			record.Files = append(record.Files, file{f.Index, f.Path, f.Line})
		}
	}
	for _, item := range s.Items {
		for _, v := range item.Variables {
			values, err := valuesOf(m, item, v)
			if err != nil {
				return record, err
			}
			record.Variables = append(record.Variables, variableOf(v))
			record.Variables[len(record.Variables)-1].Values = values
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
	return record, nil
}

type variable struct {
	Name       string          `json:"name"`
	Demangled  string          `json:"demangled,omitempty"`
	Linkage    string          `json:"linkage,omitempty"`
	Space      string          `json:"space"`
	Type       string          `json:"type"`
	SourceType string          `json:"source_type,omitempty"`
	Vector     int             `json:"vector,omitempty"`
	Dims       []int64         `json:"dims,omitempty"`
	Size       *int64          `json:"size,omitempty"`
	Align      int64           `json:"align,omitempty"`
	Offset     *int64          `json:"offset,omitempty"`
	Padding    int64           `json:"padding,omitempty"`
	Attributes []string        `json:"attributes,omitempty"`
	Text       string          `json:"text,omitempty"`
	Values     json.RawMessage `json:"values,omitempty"`
	Use        string          `json:"use,omitempty"`
	Line       int             `json:"line"`
}

// valuesOf returns the list of a variable's initial values as they are written, or nil.
// It is flat, as in memory: ptxas does not pad an inner list that is short.
func valuesOf(m *model.Module, item *model.Item, v *model.Variable) (json.RawMessage, error) {
	if v.Init == nil || v.Init.Span.End == 0 {
		return nil, nil
	}
	text, err := m.Loader.Text(item.Extent)
	if err != nil {
		return nil, err
	}
	list := []byte{'['}
	partsValues := func(r rune) bool { return r == '{' || r == '}' || r == ',' }
	for value := range strings.FieldsFuncSeq((&model.Body{Text: text}).Flat(v.Init.Span), partsValues) {
		if value = strings.TrimSpace(value); value != "" {
			list = append(appendString(list, value), ',')
		}
	}
	return append(bytes.TrimSuffix(list, []byte(",")), ']'), nil
}

func variableOf(v *model.Variable) variable {
	record := variable{Name: v.Name, Linkage: v.Linkage, Space: v.Space, Type: v.Type, Vector: v.Vector, Attributes: v.Attributes, Line: v.Line}
	if v.Space != "param" && model.Demangle(v.Name) != v.Name {
		record.Demangled = model.Demangle(v.Name)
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
	Name      string `json:"name"`
	Demangled string `json:"demangled"`
	Instance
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

// Instance holds the members of a function that is an instance of a template.
type Instance struct {
	Template  string   `json:"template,omitempty"`
	Arguments []string `json:"template_arguments,omitzero"`
}

// InstanceOf returns those of a function, which are none for one that is no instance.
func InstanceOf(f *model.Function) Instance {
	arguments, isInstance := family.Arguments(f)
	if !isInstance {
		return Instance{}
	}
	return Instance{family.Name(f), append([]string{}, arguments...)}
}

func functionRecordOf(code *analysis.Function, memory *layout.Memory) functionRecord {
	f := code.Outline
	params, usages := layout.Params(code.Module.Module, f), param.Usages(code)
	record := functionRecord{
		Name: f.Name, Demangled: f.Names().Full, Kind: f.Kind.String(), Linkage: f.Linkage, Defined: f.Defined,
		Line: f.Line, EndLine: f.Extent.EndLine, Returns: []variable{}, Params: []variable{}, Tuning: map[string][]int64{},
		ParamBytes: knownBytes(params), InstructionCount: f.InstructionCount, Instance: InstanceOf(f),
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
		if usages != nil {
			param.Use = usages[i].Use.String()
		}
		placed = placed && !place.Unknown
		record.Params = append(record.Params, param)
	}
	for _, tuning := range f.Tuning {
		record.Tuning[strings.TrimPrefix(tuning.Name, ".")] = append([]int64{}, tuning.Values...)
	}
	if f.Defined {
		shared, local := memory.Shared(f).Map(), memory.Local(f)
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
