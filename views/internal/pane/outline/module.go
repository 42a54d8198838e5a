package outline

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"
	"time"

	"ptxview/model"
	"ptxview/model/warp"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// tree makes the nodes of one module.
type tree struct {
	store  *workspace.Store
	names  code.Names
	slot   int
	module *model.Module

	pipelines map[*model.Function]*warp.Report
}

// ungroupedUpTo is how many functions are listed without grouping their templates.
const ungroupedUpTo = 12

func always(children func() []*node) func() ([]*node, bool) {
	return func() ([]*node, bool) { return children(), true }
}

func (t tree) place(extent model.Extent) workspace.Place { return workspace.PlaceOf(t.slot, extent) }

// root returns the node of the module, which is one of all.
func (t tree) root(all []*model.Module) *node {
	m := t.module
	n := &node{
		key: fmt.Sprint(m.Input, "#", m.Index), label: moduleLabel(m, all), at: t.place(m.Extent()),
		module: m, items: m.Items, startOpen: len(all) == 1, grow: always(t.moduleChildren),
	}
	if len(all) > 1 && m.Cache == nil {
		n.count = style.Count(len(t.store.Definitions(m)))
	}
	return n
}

func moduleLabel(m *model.Module, all []*model.Module) paint.Line {
	name, index := paint.Title(code.InputName(m)), fmt.Sprint("#", m.Index)
	switch {
	case m.Cache != nil:
		return paint.Title(strings.TrimSuffix(filepath.Base(m.Input), ".ptx")).Add(paint.Faint, " "+code.CacheTag(m))
	case len(all) == 1:
		return name
	case m.Member != "":
		name = paint.Title(m.Member).Add(paint.Faint, " "+index)
	case all[0].Input == m.Input && all[1].Input == m.Input:
		return paint.Dim(index+" ").Add(paint.Bold, m.Target()).Add(paint.Faint, " "+firstKernelName(m))
	case m.Index > 0:
		name = name.Add(paint.Faint, " "+index)
	}
	return name.Add(paint.Plain, " "+m.Target())
}

// firstKernelName stands in for the name that a library's module lacks.
func firstKernelName(m *model.Module) string {
	for _, f := range m.Functions {
		if f.Kind == model.Entry {
			return code.Bare(f)
		}
	}
	return ""
}

func (t tree) cacheFacts() (nodes []*node) {
	c := t.module.Cache
	if c == nil {
		return nil
	}
	for _, fact := range []string{
		style.Plural(c.Warps, "warp") + ", " + style.Plural(c.Stages, "stage"),
		style.Bytes(c.SharedBytes) + " shared",
		t.module.Modified.Format(time.DateTime),
	} {
		nodes = append(nodes, &node{key: fact, label: paint.Dim(fact), at: t.place(t.module.Extent())})
	}
	return nodes
}

func (t tree) moduleChildren() []*node {
	children, groups := t.cacheFacts(), map[string][]*model.Item{}
	for _, item := range t.module.Items {
		switch name := groupOf(item); {
		case !t.store.Shows(item.Function):
		case name == header:
			children = append(children, t.itemNodes(item)...)
		default:
			groups[name] = append(groups[name], item)
		}
	}
	for _, name := range []string{"Kernels", "Functions", "Prototypes", "Variables", "Directives", "Files", "Sections"} {
		items := groups[name]
		if len(items) == 0 {
			continue
		}
		children = append(children, &node{
			key: name, label: paint.Title(name), count: style.Count(len(items)), at: t.place(items[0].Extent), items: items,
			startOpen: name == "Kernels" || len(items) <= ungroupedUpTo && (name == "Functions" || name == "Variables"),
			grow:      always(func() []*node { return t.groupChildren(items) }),
		})
	}
	return children
}

// header is the group whose items stand directly under their module.
const header = "Header"

func groupOf(item *model.Item) string {
	switch f := item.Function; {
	case f != nil && !f.Defined:
		return "Prototypes"
	case f != nil && f.Kind == model.Entry:
		return "Kernels"
	case f != nil:
		return "Functions"
	case item.Kind == model.VariableItem:
		return "Variables"
	case item.Kind == model.SectionItem:
		return "Sections"
	case item.Kind != model.DirectiveItem:
		return ""
	case item.Name == ".file":
		return "Files"
	case item.Name == ".version" || item.Name == ".target" || item.Name == ".address_size":
		return header
	}
	return "Directives"
}

// groupChildren lists items, with the instances of a template under its plain name.
func (t tree) groupChildren(items []*model.Item) (children []*node) {
	instances := map[string][]*model.Item{}
	for _, item := range items {
		if item.Function != nil && len(items) > ungroupedUpTo {
			plain := item.Function.Names().Plain
			instances[plain] = append(instances[plain], item)
		}
	}
	for _, item := range items {
		var same []*model.Item
		if item.Function != nil {
			same = instances[item.Function.Names().Plain]
		}
		switch {
		case len(same) < 2:
			children = append(children, t.itemNodes(item)...)
		case same[0] == item:
			children = append(children, &node{
				key: item.Function.Names().Plain, label: paint.Text(paint.Plain, code.Bare(item.Function)),
				count: "×" + style.Count(len(same)), at: t.place(item.Extent), items: same,
				grow: always(func() []*node { return t.instanceNodes(same) }),
			})
		}
	}
	return children
}

func (t tree) instanceNodes(items []*model.Item) (nodes []*node) {
	functions := make([]*model.Function, len(items))
	for i, item := range items {
		functions[i] = item.Function
	}
	for i, name := range t.names.Instances(functions) {
		n := t.itemNodes(items[i])[0]
		n.label = paint.Text(paint.Plain, name)
		nodes = append(nodes, n)
	}
	return nodes
}

func (t tree) itemNodes(item *model.Item) (nodes []*node) {
	n := &node{key: fmt.Sprint(item.Name, item.Args), at: t.place(item.Extent), items: []*model.Item{item}}
	switch f := item.Function; {
	case item.Kind == model.VariableItem:
		for _, v := range item.Variables {
			variable := t.variableNode(v, nil, n.at)
			variable.items = n.items
			nodes = append(nodes, variable)
		}
		return nodes
	case f != nil:
		n.key, n.label, n.opens = f.Name, paint.Text(paint.Plain, t.names.Function(f)), true
		if f.Defined {
			n.count = style.Count(f.InstructionCount)
			n.grow = func() ([]*node, bool) { return t.functionChildren(f) }
		}
	case item.Name == ".file" && len(item.Args) > 1:
		n.label = paint.Dim(item.Args[0]+" ").Add(paint.Plain, path.Base(strings.Trim(item.Args[1], `"`)))
	default:
		n.label = paint.Text(paint.Directive, item.Name).Add(paint.Plain, " "+strings.Join(item.Args, ", "))
	}
	return []*node{n}
}

func (t tree) variableNode(v *model.Variable, f *model.Function, at workspace.Place) *node {
	name := t.names.Variable(v.Name, f)
	n := &node{key: v.Name, label: paint.Text(paint.Plain, name+v.Shape()), count: "." + v.Type, at: at}
	if size, ok := v.Size(); ok && v.Space != "reg" && (v.Space != "param" || len(v.Dims) > 0) {
		n.label, n.count = paint.Text(paint.Plain, name).Add(paint.Faint, " ."+v.Space), style.Bytes(size)
	}
	return n
}
