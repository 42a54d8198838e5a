package diff

import (
	"context"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/diff/internal/align"
	"ptxview/model/isa"
)

// Declaration is a difference at a module's top level: in a variable, in the
// prototype of a function that is defined elsewhere, or in a directive.
type Declaration struct {
	Name     string // of the symbol, or the directive with its dot
	Status   Status
	Old, New Excerpt
	// Minor marks what changes with the compiler and not with the code: the
	// .version, and the empty objects of C++ headers.
	Minor bool

	oldItem, newItem *model.Item
	module           *model.Module // of the new build, or nil if that has no partner for the old one's
}

// entry is one thing that a module declares.
type entry struct {
	unit    *unit
	item    *model.Item
	name    string
	line    int
	text    string
	content uint64 // a hash of the text without any names
	minor   bool
}

// numbered matches the names that compilers give to literals by counting them.
var numbered = lazy.Regexp(`^(\$str|_\$_str|__unnamed_|\$LC|assert[A-Z][a-z]+_|printfFormat_|buffer_for_constant_|_cudapy_smem_)[\d_$]*$`)

func (b *builds) compareDeclarations(ctx context.Context) ([]Declaration, error) {
	var declarations []Declaration
	compare := func(old, new *unit) error {
		olds, err := old.entries(new != nil)
		if err != nil {
			return err
		}
		news, err := new.entries(old != nil)
		if err != nil {
			return err
		}
		for _, d := range compareEntries(olds, news) {
			if new != nil {
				d.module = new.Module
			}
			declarations = append(declarations, d)
		}
		return ctx.Err()
	}
	for _, u := range b.new {
		if err := compare(u.partner, u); err != nil {
			return nil, err
		}
	}
	for _, u := range b.old {
		if u.partner != nil {
			continue
		}
		if err := compare(u, nil); err != nil {
			return nil, err
		}
	}
	return declarations, nil
}

// entries lists the declarations of a module, which may be nil.
func (u *unit) entries(withDirectives bool) ([]*entry, error) {
	if u == nil {
		return nil, nil
	}
	var entries []*entry
	for _, item := range u.Module.Items {
		e := entry{unit: u, item: item, name: item.Name, line: item.Line}
		switch {
		case item.Kind == model.FunctionItem && !item.Function.Defined && u.standsFor(item):
			e.name = item.Function.Name
		case item.Kind == model.VariableItem && len(item.Variables) > 0:
			e.name, e.minor = item.Variables[0].Name, isEmptyObject(item.Variables[0])
		case item.Kind == model.InvalidItem:
		case item.Kind == model.DirectiveItem && item.Name != ".file" && item.Name != ".loc" &&
			item.Name != ".nv_intermediate_source_section" && withDirectives:
			e.minor = item.Name == ".version"
		default:
			continue
		}
		body, err := u.Module.Body(item.Extent)
		if err != nil {
			return nil, err
		}
		e.text = body.Flat(model.Span{End: int32(len(body.Text))})
		e.content = e.digest(func(string) string { return "" })
		entries = append(entries, &e)
	}
	return entries, nil
}

// standsFor reports whether a prototype is all that the module has of a function.
func (u *unit) standsFor(prototype *model.Item) bool {
	symbol := u.Lookup(prototype.Function.Name)
	return symbol != nil && symbol.Item == prototype
}

func isEmptyObject(v *model.Variable) bool {
	size, _ := v.Size()
	return size == 1 && v.Init == nil && len(v.Dims) == 1 && strings.Contains(v.Name, "_INTERNAL_")
}

// each visits the entry's words, with the module's symbols as rename gives them.
func (e *entry) each(within model.Span, rename func(string) string, visit func(model.Span, uint64)) {
	var parameters []model.Variable
	if symbol := e.unit.Lookup(e.name); symbol != nil && symbol.Function() != nil {
		parameters = slices.Concat(symbol.Function().Returns, symbol.Function().Params)
	}
	for span := range split(e.text, within) {
		switch text := span.In(e.text); {
		case len(parameters) > 0 && text == parameters[0].Name:
			parameters = parameters[1:]
		case isNamePart(text[0]) && text[0]-'0' > 9 && e.unit.Lookup(text) != nil:
			visit(span, hashText(rename(text)))
		default:
			visit(span, hashWord(text))
		}
	}
}

func (e *entry) digest(rename func(string) string) uint64 {
	var d digest
	whole := model.Span{End: int32(len(e.text))}
	e.each(whole, rename, func(span model.Span, hash uint64) { d.add(span.In(e.text), hash) })
	return d.all
}

// means reports whether two entries declare the same, however their numbers are spelled.
func (e *entry) means(other *entry) bool {
	return e.digest(e.unit.identity) == other.digest(other.unit.identity) ||
		e.respelled().digest(e.unit.identity) == other.respelled().digest(other.unit.identity)
}

func (e *entry) respelled() *entry {
	copied := *e
	if len(e.item.Variables) == 1 {
		t, _ := isa.LookupType(e.item.Variables[0].Type)
		copied.text = respelled(e.text, t)
	}
	return &copied
}

func compareEntries(olds, news []*entry) []Declaration {
	p := newPairing(olds, news)
	p.alike(func(e *entry) key { return key{name: e.name, content: e.content} })
	p.alike(func(e *entry) key { return key{name: numbered().ReplaceAllString(e.name, "$1"), content: e.content} })
	p.alike(func(e *entry) key { return key{name: e.name} })
	p.alike(func(e *entry) key { return key{name: withoutHashes(model.Demangle(e.name))} })
	for i, e := range news {
		if old := p.OfNew[i]; old != align.None && olds[old].name != e.name {
			e.unit.rename(e.name, olds[old].name)
		} else if old == align.None && e.unit.partner != nil && e.unit.partner.Lookup(e.name) != nil && numbered().MatchString(e.name) {
			e.unit.rename(e.name, "new "+e.name) // The old build has its name for another.
		}
	}
	var declarations []Declaration
	for i, e := range news {
		if p.OfNew[i] == align.None {
			declarations = append(declarations, Declaration{Name: e.name, Status: Added, New: e.excerpt(), Minor: e.minor, newItem: e.item})
		} else if old := olds[p.OfNew[i]]; !old.means(e) {
			d := Declaration{Name: e.name, Status: Changed, Old: old.excerpt(), New: e.excerpt(), Minor: old.minor && e.minor}
			d.oldItem, d.newItem = old.item, e.item
			d.Old.Marks, d.New.Marks = differences(phrases(old, e))
			declarations = append(declarations, d)
		}
	}
	for i, e := range olds {
		if p.OfOld[i] == align.None {
			declarations = append(declarations, Declaration{Name: e.name, Status: Removed, Old: e.excerpt(), Minor: e.minor, oldItem: e.item})
		}
	}
	return declarations
}

func (e *entry) excerpt() Excerpt { return Excerpt{Module: e.unit.Module, Line: e.line, Text: e.text} }

// longestMarked bounds the text of a declaration that is searched for the words that differ.
const longestMarked = 1 << 20

// phrases returns the words of two versions. Of a huge initialiser it returns only a
// stretch from the first difference on.
func phrases(old, new *entry) (inOld, inNew phrase) {
	start := 0
	if max(len(old.text), len(new.text)) > longestMarked {
		for start < min(len(old.text), len(new.text)) && old.text[start] == new.text[start] {
			start++
		}
		start = strings.LastIndexByte(old.text[:start], ',') + 1
	}
	return old.phrase(start), new.phrase(start)
}

func (e *entry) phrase(start int) (p phrase) {
	end := len(e.text)
	if end-start > longestMarked {
		end = start + strings.LastIndexByte(e.text[start:start+longestMarked], ',') + 1
	}
	e.each(model.Span{Start: int32(start), End: int32(end)}, e.unit.identity, p.add)
	return p
}
