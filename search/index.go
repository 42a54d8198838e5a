// Package search finds opcodes and symbols by a few of their letters, and plain text.
//
// An [Index] can be searched while it is filled. Package query finds
// instructions by what they do.
package search

import (
	"strings"
	"sync"

	"ptxview/model"
	"ptxview/model/family"
)

// Kind is what a name stands for.
type Kind uint8

// The kinds, in the order that equally good results take.
const (
	Opcode Kind = iota // a whole mnemonic, such as ld.global.v4.f32
	Function
	Variable
	Parameter
	Label
)

func (k Kind) String() string {
	return [...]string{"opcode", "function", "variable", "parameter", "label"}[k]
}

// Name is one distinct name of an input.
type Name struct {
	Kind Kind
	Name string // as in the file
	// Count is the number of instructions for an opcode, and of declarations for
	// anything else.
	Count int
	// Instances is above 1 for a result that stands for so many of a family's names.
	// Count is then theirs together, and the rest is the best one's.
	Instances int
	// Guessed marks a result that does not hold every word as it was typed.
	Guessed bool

	// Module, Function and Line are the first place that has the name. Function is
	// nil at the top level. An opcode's line is that of its function.
	Module   *model.Module
	Function *model.Function
	Line     int
}

// entry is a Name with its text in lower case.
type entry struct {
	Name
	core   string // what the name is known by: a function's plain name
	long   string // its demangled and mangled forms, when they say more
	family int    // its index in Index.families, or noFamily
}

const noFamily = -1

// Index holds the names of modules. The zero Index is empty, and it is safe for
// concurrent use.
type Index struct {
	mutex   sync.RWMutex
	entries []*entry
	letters []letterSet // of each entry's texts, apart so that a search skips most entries unread
	byName  [Label + 1]map[string]*entry
	// families holds each one's name in lower case, which its functions share. A variable
	// that each of them declares makes a family of its own.
	families    []string
	familyNamed map[string]int
}

// Len returns the number of distinct names, without the parameters that are
// named after their function.
func (x *Index) Len() int {
	x.mutex.RLock()
	defer x.mutex.RUnlock()
	return len(x.entries)
}

// Add indexes some of a module's items. It demangles their names.
func (x *Index) Add(m *model.Module, items []*model.Item) { x.count(m, items, 1) }

// Remove takes back items that were added, such as a function that was still arriving.
func (x *Index) Remove(m *model.Module, items []*model.Item) { x.count(m, items, -1) }

func (x *Index) count(m *model.Module, items []*model.Item, sign int) {
	for _, item := range items {
		if item.Function != nil {
			item.Function.Names() // before the lock, since it is slow
		}
		x.mutex.Lock()
		for _, v := range item.Variables {
			x.add(Name{Kind: Variable, Name: v.Name, Count: sign, Module: m, Function: nil, Line: v.Line})
		}
		if item.Function != nil {
			x.addFunction(m, item.Function, sign)
		}
		x.mutex.Unlock()
	}
}

func (x *Index) addFunction(m *model.Module, f *model.Function, sign int) {
	if f.Kind != model.Fragment {
		x.add(Name{Kind: Function, Name: f.Name, Count: sign, Module: m, Function: f, Line: f.Line})
	}
	for _, use := range f.Mnemonics {
		x.add(Name{Kind: Opcode, Name: use.Op.Text, Count: sign * use.Count, Module: m, Function: f, Line: f.Line})
	}
	for i := range f.Params {
		if param := &f.Params[i]; !namedAfter(f, param) {
			x.add(Name{Kind: Parameter, Name: param.Name, Count: sign, Module: m, Function: f, Line: param.Line})
		}
	}
	for _, v := range f.Variables {
		x.add(Name{Kind: Variable, Name: v.Name, Count: sign, Module: m, Function: f, Line: v.Line})
	}
	for _, label := range f.Labels {
		x.add(Name{Kind: Label, Name: label.Name, Count: sign, Module: m, Function: f, Line: label.Line})
	}
}

// Compilers name a parameter after its function, so each would repeat every hit
// on the function. Those are searched only by a query that holds this word.
const parameterWord = "param"

func namedAfter(f *model.Function, param *model.Variable) bool {
	return strings.HasPrefix(param.Name, f.Name) && strings.HasPrefix(param.Name[len(f.Name):], "_"+parameterWord)
}

func (x *Index) add(name Name) {
	if known := x.byName[name.Kind][name.Name]; known != nil {
		known.Count += name.Count
		// A definition is a better place to go than its prototype.
		if name.Kind == Function && name.Function.Defined && !known.Function.Defined {
			known.Module, known.Function, known.Line = name.Module, name.Function, name.Line
		}
		return
	}
	if x.familyNamed == nil {
		x.familyNamed = map[string]int{}
		for kind := range x.byName {
			x.byName[kind] = map[string]*entry{}
		}
	}
	e := &entry{Name: name, family: noFamily}
	switch text := name.Text(); {
	case name.Kind == Function:
		e.family = x.familyOf(family.Name(name.Function))
		e.core = x.families[e.family]
		if text != name.Name {
			e.long = lower(text + "\n" + name.Name)
		}
	case text == name.Name:
		e.core = lower(text)
	default:
		e.core, e.long = lower(text[strings.LastIndexByte(text, ':')+1:]), lower(text+"\n"+name.Name)
		if name.Kind == Variable && name.Function != nil {
			e.family = x.familyOf(name.inFamily(text))
		}
	}
	x.byName[name.Kind][name.Name] = e
	x.entries, x.letters = append(x.entries, e), append(x.letters, lettersOf(e.core)|lettersOf(e.long))
}

func (x *Index) familyOf(name string) int {
	index, known := x.familyNamed[name]
	if !known {
		index = len(x.families)
		x.familyNamed[name] = index
		x.families = append(x.families, lower(name))
	}
	return index
}

// IsFamily reports whether it stands for several functions.
func (n *Name) IsFamily() bool { return n.Instances > 1 && n.Kind == Function }

// Text returns the name as people read it: demangled.
func (n *Name) Text() string {
	switch {
	case n.Instances > 1 && n.Kind == Variable:
		return n.inFamily(model.Demangle(n.Name))
	case n.Instances > 1:
		return family.Name(n.Function)
	case n.Kind == Function:
		return n.Function.Names().Full
	case n.Kind == Variable:
		return model.Demangle(n.Name)
	}
	return n.Name
}

// inFamily names a function's own variable without what sets the instance apart.
func (n *Name) inFamily(demangled string) string {
	return family.Name(n.Function) + "::" + demangled[strings.LastIndexByte(demangled, ':')+1:]
}

// lower keeps every offset as it is, which strings.ToLower does not.
func lower(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

// letterSet has a bit for each byte of a text, some bytes sharing one.
type letterSet uint64

func lettersOf(text string) (set letterSet) {
	for _, c := range []byte(text) {
		set |= 1 << ((c - ' ' - c>>6<<5) & 63)
	}
	return set
}
