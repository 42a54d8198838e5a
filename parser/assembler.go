package parser

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
)

// assembler gathers items into modules, and yields each when it ends.
type assembler struct {
	options Options
	yield   func(*model.Module, error) bool
	stopped bool // by the caller

	module *model.Module
	text   loader          // of module, and of what is loose
	faulty map[string]bool // module's mnemonics that have problems, which are slow to find
	isPTX  bool            // module holds something that only PTX has
	// loose holds the comments and foreign text after the module's last directive.
	// They belong to the next module if a header follows them.
	loose []piece
	empty bool // no item so far

	hasHeader  bool // a .version has come
	witness    witness
	crLineEnds bool
	// warnedOfSpace keeps a module that is indented with odd spaces to one warning.
	warnedOfSpace bool
}

func newAssembler(options Options, yield func(*model.Module, error) bool) *assembler {
	a := &assembler{options: options, yield: yield, faulty: map[string]bool{}, empty: true}
	a.module = &model.Module{Origin: options.Origin, Index: options.FirstIndex}
	a.text = loader{spool: options.Spool, limits: limitsFor(options.Memory)}
	return a
}

// add takes the items that lie in a segment of text.
func (a *assembler) add(text segment, pieces []piece) error {
	if !a.options.OutlineOnly && text.size > 0 {
		if err := a.text.add(text); err != nil {
			return err
		}
	}
	for _, p := range pieces {
		a.empty = a.empty && p.Kind == model.PaddingItem
		switch {
		case p.Kind == model.DirectiveItem && p.Name == ".version":
			a.hasHeader = true
			a.startModule()
			a.attach(p)
		case isLoose(p.Item):
			a.loose = append(a.loose, p)
		default:
			a.attachLoose()
			a.attach(p)
		}
		switch most := a.text.limits.entries; {
		case len(a.module.Items)+len(a.loose) > most || len(a.module.Variables) > most:
			return &LimitError{Line: p.Line, Reason: fmt.Sprintf("there are more than %d items in a module", most)}
		case len(a.faulty) > maxMnemonics:
			return &LimitError{Line: p.Line, Reason: fmt.Sprintf("there are more than %d distinct mnemonics with faults in a module", maxMnemonics)}
		case len(a.module.Diagnostics) > maxSyntaxErrors:
			return &LimitError{Line: p.Line, Reason: fmt.Sprintf("there are more than %d syntax errors", maxSyntaxErrors)}
		}
	}
	return nil
}

func isLoose(item *model.Item) bool { return item.Kind >= model.InvalidItem || isFragment(item) }

func isFragment(item *model.Item) bool {
	return item.Function != nil && item.Function.Kind == model.Fragment
}

// startModule ends the module at a .version line.
func (a *assembler) startModule() {
	if a.isPTX {
		// What directly follows a module, such as its padding or the statements after
		// a surplus brace, stays with it.
		n := 0
		for i, p := range a.loose {
			if p.Kind == model.ForeignItem {
				break
			}
			if p.Kind == model.PaddingItem || isFragment(p.Item) {
				n = i + 1
			}
		}
		above := a.loose[n:]
		a.loose = a.loose[:n:n]
		a.attachLoose()
		finished := a.finish()
		a.module, a.loose = &model.Module{Origin: finished.Origin, Index: finished.Index + 1}, above
		a.text = a.text.after(finished.Items[len(finished.Items)-1].Extent)
		a.faulty = map[string]bool{}
		a.emit(finished)
	}
	// Whatever stands above a header is not the module's own.
	above := make([]piece, 0, len(a.module.Items)+len(a.loose))
	for _, item := range a.module.Items {
		above = append(above, piece{Item: item})
	}
	above = append(above, a.loose...)
	a.module, a.loose = &model.Module{Origin: a.options.Origin, Index: a.module.Index}, nil
	a.module.Marked = a.module.Marked && a.module.Index == a.options.FirstIndex
	a.warnedOfSpace = false
	a.isPTX = false
	warned := false
	for _, p := range above {
		if p.Kind.IsPTX() {
			p = piece{Item: &model.Item{Kind: model.ForeignItem, Extent: p.Extent}}
			if !warned {
				p.diagnostics = []model.Diagnostic{{Line: p.Line, Column: p.Column, Severity: model.Warning,
					Message: "the text above `.version` is not PTX: ptxview skips it, but ptxas would not"}}
			}
			warned = true
		}
		a.attach(p)
	}
}

func (a *assembler) attachLoose() {
	for _, p := range a.loose {
		a.attach(p)
	}
	a.loose = nil
}

func (a *assembler) attach(p piece) {
	m := a.module
	if isFragment(p.Item) && m.Version != "" {
		p = piece{Item: &model.Item{Kind: model.InvalidItem, Extent: p.Extent}, diagnostics: []model.Diagnostic{{
			Line: p.Line, Column: p.Column, Message: "this statement is outside every function: is there a `}` too many above it?"}}}
	}
	m.Items = append(m.Items, p.Item)
	if p.oddSpace != nil && !a.warnedOfSpace {
		m.Diagnostics = append(m.Diagnostics, *p.oddSpace)
		a.warnedOfSpace = true
	}
	m.Diagnostics = append(m.Diagnostics, p.diagnostics...)
	switch p.Kind {
	case model.FunctionItem:
		for _, use := range p.Function.Mnemonics {
			if len(use.Op.Problems) > 0 {
				a.faulty[use.Op.Text] = true
			}
		}
		if a.options.Spool != nil {
			a.options.Spool.share(p.Function)
		}
		m.Files = append(m.Files, p.Function.Files...)
		m.Functions, a.isPTX = append(m.Functions, p.Function), true
	case model.VariableItem:
		m.Variables, a.isPTX = append(m.Variables, p.Variables...), true
	case model.ForeignItem:
		if p.Name == optionsSetting && !a.isPTX {
			m.Build = &model.Build{Options: p.Args}
		}
	case model.DirectiveItem:
		a.isPTX = a.isPTX || p.Name == ".version" || p.Name == ".target"
		applyDirective(m, p.Item)
	}
}

func applyDirective(m *model.Module, item *model.Item) {
	if len(item.Args) == 0 {
		return
	}
	number, _ := strconv.ParseInt(item.Args[0], 0, 0)
	switch {
	case item.Name == ".version":
		m.Version = item.Args[0]
	case item.Name == ".target" && m.Targets == nil:
		m.Targets = item.Args
	case item.Name == ".address_size":
		m.AddressSize = int(number)
	case item.Name == ".file" && len(item.Args) > 1:
		m.Files = append(m.Files, sourceFile(item.Args, item.Line))
	}
}

// sourceFile reads the arguments of a .file: index ["folder"] "name" [, time, size].
func sourceFile(args []string, line int) model.SourceFile {
	index, _ := strconv.ParseInt(args[0], 0, 0)
	file := model.SourceFile{Index: int(index), Path: strings.Trim(args[1], `"`), Line: line}
	rest := args[2:]
	if len(rest) > 0 && rest[0][0] == '"' {
		file.Path += "/" + strings.Trim(rest[0], `"`)
		rest = rest[1:]
	}
	if len(rest) == 2 {
		file.Size, _ = strconv.ParseInt(rest[1], 0, 64)
	}
	return file
}

// finish returns the module as it stands. Later items are appended past the ends
// of its slices, so they never change it.
func (a *assembler) finish() *model.Module {
	m := *a.module
	m.CRLineEnds = a.crLineEnds
	if !a.options.OutlineOnly {
		m.Loader = a.text
	}
	return &m
}

func (a *assembler) emit(m *model.Module) {
	a.stopped = a.stopped || !a.yield(m, nil)
}

func (a *assembler) holdsModule() bool {
	if a.hasHeader || !a.witness.suspect {
		return a.isPTX
	}
	hasErrors := func(p piece) bool { return len(p.diagnostics) > 0 }
	return a.isPTX && len(a.module.Diagnostics) == 0 && !slices.ContainsFunc(a.loose, hasErrors)
}

// snapshot yields the module so far, with the function that is still arriving.
func (a *assembler) snapshot(open *model.Item, rest chunk) {
	if !a.options.Partial || !a.holdsModule() {
		return
	}
	m := a.finish()
	m.Partial = true
	if open != nil && open.Function != nil && open.Function.Defined && !isFragment(open) {
		m.Items, m.Functions = append(slices.Clip(m.Items), open), append(slices.Clip(m.Functions), open.Function)
		if m.Loader != nil {
			m.Loader = a.text.with(segment{offset: rest.offset, size: len(rest.text), text: rest.text})
		}
	}
	a.emit(m)
}

// close yields the last module, and then what went wrong.
func (a *assembler) close(err error) {
	a.attachLoose()
	var limit *LimitError
	switch {
	case a.holdsModule():
		a.emit(a.finish())
	case err == nil && a.empty:
		err = ErrEmpty
	case err == nil || errors.As(err, &limit) && strings.HasSuffix(limit.Reason, "syntax errors"):
		err = a.witness.refusal()
	}
	if err != nil && !a.stopped {
		a.yield(nil, err)
	}
}
