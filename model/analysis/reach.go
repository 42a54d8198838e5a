package analysis

import (
	"context"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Reach is some functions with all that they can call and name, directly or not:
// functions, and variables with what their initialisers name.
type Reach struct {
	// Missing holds each module's first use of a name that none of the modules
	// defines, and that neither the driver nor the launch supplies.
	Missing []Use
	// Blind holds the calls through a pointer that can run no function of their module.
	Blind []Use

	items map[*model.Item]bool
	users map[*model.Item][]*model.Item
}

// Use is a name at one place in a module.
type Use struct {
	Module   *Module
	Name     string
	Line     int
	Variable *model.Variable // nil for a function
}

// Has reports whether a function's or a variable's item is reached.
func (r *Reach) Has(item *model.Item) bool { return r.items[item] }

// Users returns the reached items that use one directly. An empty item stands between
// the calls through one prototype and all that they can run.
func (r *Reach) Users(item *model.Item) []*model.Item { return r.users[item] }

// Functions returns the reached functions of a module, in file order.
func (r *Reach) Functions(m *Module) (functions []*model.Function) {
	for _, item := range m.Items {
		if item.Function != nil && r.items[item] {
			functions = append(functions, item.Function)
		}
	}
	return functions
}

// Follow finds all that the selected functions use. A name that its own module does
// not define is looked for among what the others export, as a linker would.
func Follow(ctx context.Context, modules []*Module, selected func(*model.Function) bool) (*Reach, error) {
	f := newFollower(modules)
	for _, m := range modules {
		for _, item := range m.Items {
			if item.Function != nil && selected(item.Function) {
				f.add(m, item)
			}
		}
	}
	for ; len(f.turns) > 0; f.turns = f.turns[1:] {
		if err := f.scan(ctx, f.turns[0]); err != nil {
			return nil, err
		}
	}
	return f.Reach, nil
}

// Unresolved returns [Reach.Missing] and [Reach.Blind] for all the functions of one
// module. In most modules it need not read many of them.
func (m *Module) Unresolved(ctx context.Context) (*Reach, error) {
	lacksSomething := slices.ContainsFunc(m.Items, func(item *model.Item) bool {
		return item.Function != nil && m.lacks(item.Function.Name) ||
			slices.ContainsFunc(item.Variables, func(v *model.Variable) bool { return m.lacks(v.Name) })
	})
	return Follow(ctx, []*Module{m}, func(f *model.Function) bool { return lacksSomething || f.Does(isa.Call) })
}

// lacks reports whether the module needs another to define a name.
func (m *Module) lacks(name string) bool {
	_, definition := m.Table().Definition(name, nil)
	declaration := m.Table().Lookup(name)
	isShared := declaration != nil && declaration.Variable != nil && declaration.Variable.Space == "shared"
	return definition == nil && !isShared && !scope.DriverSupplies(name)
}

// follower is the state of one [Follow].
type follower struct {
	*Reach
	exports  scope.Exports
	moduleOf map[*scope.Table]*Module
	waiting  map[*Module][]*model.Item // reached, and not yet scanned
	turns    []*Module                 // in which something waits
	calls    map[*Module]map[*model.Function][]flow.Site
	shapes   map[*model.Function]*model.Item // of the prototypes, by the first function that fits
	missed   map[Use]bool                    // without lines
}

func newFollower(modules []*Module) *follower {
	f := &follower{
		Reach:    &Reach{items: map[*model.Item]bool{}, users: map[*model.Item][]*model.Item{}},
		moduleOf: map[*scope.Table]*Module{},
		waiting:  map[*Module][]*model.Item{},
		calls:    map[*Module]map[*model.Function][]flow.Site{},
		shapes:   map[*model.Function]*model.Item{},
		missed:   map[Use]bool{},
		exports:  scope.Exports{},
	}
	for _, m := range modules {
		if len(modules) > 1 {
			f.exports.Add(m.Table())
		}
		f.moduleOf[m.Table()] = m
	}
	return f
}

func (f *follower) add(m *Module, item *model.Item) {
	if f.items[item] {
		return
	}
	if f.waiting[m] == nil {
		f.turns = append(f.turns, m)
	}
	f.items[item] = true
	f.waiting[m] = append(f.waiting[m], item)
}

// scan follows the items that wait in a module, which may make more wait.
func (f *follower) scan(ctx context.Context, m *Module) error {
	items := f.waiting[m]
	delete(f.waiting, m)
	var bodies []*model.Function
	for _, item := range items {
		if item.Function != nil && item.Function.Defined {
			bodies = append(bodies, item.Function)
		}
		for _, v := range item.Variables {
			v.Init.EachName(func(name string) { f.use(item, Use{Module: m, Name: name, Line: v.Line}) })
		}
	}
	found, err := Collect(ctx, m, bodies, outerUses)
	for _, body := range found {
		item := m.ItemOf(body.function)
		for _, use := range body.uses {
			f.use(item, use)
		}
		if body.callsPrototype && err == nil {
			err = f.followPointers(ctx, m, item)
		}
	}
	return err
}

func (f *follower) use(user *model.Item, use Use) {
	m := use.Module
	declaration := m.Table().Lookup(use.Name)
	if declaration != nil {
		use.Variable = declaration.Variable
		f.link(user, m, declaration.Item)
	}
	if owner, definition := m.Table().Definition(use.Name, f.exports.Tables(use.Name)); definition != nil {
		f.link(user, f.moduleOf[owner], definition.Item)
		return
	}
	key := Use{Module: m, Name: use.Name}
	isDeclared := declaration != nil || user.Function != nil // a body may hold a prototype
	if isDeclared && m.lacks(use.Name) && !f.missed[key] {
		f.missed[key] = true
		f.Missing = append(f.Missing, use)
	}
}

func (f *follower) link(user *model.Item, m *Module, used *model.Item) {
	f.users[used] = append(f.users[used], user)
	f.add(m, used)
}

// followPointers reaches whatever a function's calls through a prototype can run.
func (f *follower) followPointers(ctx context.Context, m *Module, caller *model.Item) error {
	if f.calls[m] == nil {
		graph, err := m.Calls(ctx)
		if err != nil {
			return err
		}
		f.calls[m] = map[*model.Function][]flow.Site{}
		for _, site := range graph.Sites() {
			f.calls[m][site.Caller] = append(f.calls[m][site.Caller], site)
		}
	}
	for _, site := range f.calls[m][caller.Function] {
		switch {
		case !site.Indirect:
		case len(site.Callees) == 0:
			f.Blind = append(f.Blind, Use{Module: m, Name: site.Name, Line: site.Line})
		case site.ThroughPrototype():
			shape := f.shapeOf(m, site)
			f.users[shape] = append(f.users[shape], caller)
		}
	}
	return nil
}

// shapeOf returns the item that uses all that a call can run. Sites of one shape share
// their list, which may be long, so it is followed once.
func (f *follower) shapeOf(m *Module, site flow.Site) *model.Item {
	shape := f.shapes[site.Callees[0]]
	if shape == nil {
		shape = new(model.Item)
		f.shapes[site.Callees[0]] = shape
		for _, callee := range site.Callees {
			f.use(shape, Use{Module: m, Name: callee.Name, Line: site.Line})
		}
	}
	return shape
}

// bodyUses is what one body names outside itself.
type bodyUses struct {
	function       *model.Function
	uses           []Use // the first of each name
	callsPrototype bool
}

func outerUses(f *Function) bodyUses {
	found := bodyUses{function: f.Outline}
	names := f.Names()
	seen := make([]bool, len(names.Symbols))
	for _, ref := range names.Refs {
		symbol := &names.Symbols[ref.Symbol]
		found.callsPrototype = found.callsPrototype || symbol.Kind == scope.Prototype
		if !seen[ref.Symbol] && (symbol.Item != nil || symbol.Kind == scope.Function) {
			seen[ref.Symbol] = true
			line := f.Body.Statements[ref.Statement].Line
			found.uses = append(found.uses, Use{Module: f.Module, Name: strings.Clone(symbol.Name), Line: line})
		}
	}
	return found
}
