// Package search finds opcodes and symbols by a few of their letters.
//
// An [Index] can be searched while it is filled. Package query finds
// instructions by what they do.
package search

import (
	"strings"
	"sync"

	"ptxview/model"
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

	// Module, Function and Line are the first place that has the name. Function is
	// nil at the top level. An opcode's line is that of its function.
	Module   *model.Module
	Function *model.Function
	Line     int
}

// entry is a Name with its text in lower case.
type entry struct {
	Name
	core string // what the name is known by: a function's plain name
	long string // its demangled and mangled forms, when they say more
}

// Index holds the names of modules. The zero Index is empty, and it is safe for
// concurrent use.
type Index struct {
	mutex   sync.RWMutex
	entries []*entry
	letters []letterSet // of each entry's texts, apart so that a search skips most entries unread
	byName  [Label + 1]map[string]*entry
	// named shares the lower-case text of functions that differ only in their
	// template arguments.
	named map[string]string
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
			x.add(Name{Variable, v.Name, sign, m, nil, v.Line})
		}
		if item.Function != nil {
			x.addFunction(m, item.Function, sign)
		}
		x.mutex.Unlock()
	}
}

func (x *Index) addFunction(m *model.Module, f *model.Function, sign int) {
	if f.Kind != model.Fragment {
		x.add(Name{Function, f.Name, sign, m, f, f.Line})
	}
	for _, use := range f.Mnemonics {
		x.add(Name{Opcode, use.Op.Text, sign * use.Count, m, f, f.Line})
	}
	for i := range f.Params {
		if param := &f.Params[i]; !namedAfter(f, param) {
			x.add(Name{Parameter, param.Name, sign, m, f, param.Line})
		}
	}
	for i := range f.Variables {
		x.add(Name{Variable, f.Variables[i].Name, sign, m, f, f.Variables[i].Line})
	}
	for _, label := range f.Labels {
		x.add(Name{Label, label.Name, sign, m, f, label.Line})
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
	if x.named == nil {
		x.named = map[string]string{}
		for kind := range x.byName {
			x.byName[kind] = map[string]*entry{}
		}
	}
	e := &entry{Name: name}
	switch text := name.Text(); {
	case text == name.Name:
		e.core = lower(text)
	case name.Kind == Function:
		plain := name.Function.Names().Plain
		if e.core = x.named[plain]; e.core == "" {
			e.core = lower(plain)
			x.named[plain] = e.core
		}
		e.long = lower(text + "\n" + name.Name)
	default:
		e.core, e.long = lower(text[strings.LastIndexByte(text, ':')+1:]), lower(text+"\n"+name.Name)
	}
	x.byName[name.Kind][name.Name] = e
	x.entries, x.letters = append(x.entries, e), append(x.letters, lettersOf(e.core)|lettersOf(e.long))
}

// Text returns the name as people read it: demangled.
func (n *Name) Text() string {
	switch n.Kind {
	case Function:
		return n.Function.Names().Full
	case Variable:
		return model.Demangle(n.Name)
	}
	return n.Name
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
