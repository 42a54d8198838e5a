package screen

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/layout"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// ungroupedUpTo is how many functions are listed without grouping their templates.
const ungroupedUpTo = 12

func always(children func() []*node) func() ([]*node, bool) {
	return func() ([]*node, bool) { return children(), true }
}

func (o *outline) moduleNode(slot int, m *model.Module) *node {
	n := &node{
		key: fmt.Sprint(m.Input, "#", m.Index), label: o.moduleLabel(m), at: workspace.PlaceOf(slot, m.Extent()),
		module: m, items: m.Items, startOpen: len(o.snapshot.Modules) == 1,
		grow: always(func() []*node { return o.moduleChildren(slot, m) }),
	}
	if len(o.snapshot.Modules) > 1 && m.Cache == nil {
		n.count = style.Count(len(o.workspace.Functions(m)))
	}
	return n
}

func (o *outline) moduleLabel(m *model.Module) paint.Line {
	modules := o.snapshot.Modules
	switch {
	case m.Cache != nil:
		name := strings.TrimSuffix(filepath.Base(m.Input), ".ptx")
		return title(name).Add(paint.Faint, " "+m.Cache.Hash[:min(len(m.Cache.Hash), 6)]+" "+m.Modified.Format("15:04:05"))
	case len(modules) == 1:
		return title(inputName(m))
	case m.Member != "":
		return title(m.Member).Add(paint.Faint, fmt.Sprint(" #", m.Index)).Add(paint.Plain, " "+m.Target())
	case !slices.ContainsFunc(modules[:2], func(other *model.Module) bool { return other.Input != m.Input }):
		return faint(fmt.Sprint("#", m.Index, " ")).Add(paint.Bold, m.Target()).Add(paint.Faint, " "+firstKernelName(m))
	case m.Index > 0:
		return title(inputName(m)).Add(paint.Faint, fmt.Sprint(" #", m.Index)).Add(paint.Plain, " "+m.Target())
	}
	return title(inputName(m)).Add(paint.Plain, " "+m.Target())
}

// firstKernelName stands in for the name that a library's module lacks.
func firstKernelName(m *model.Module) string {
	for _, f := range m.Functions {
		if f.Kind == model.Entry {
			return lastPart(f.Names().Plain)
		}
	}
	return ""
}

func (o *outline) moduleChildren(slot int, m *model.Module) (children []*node) {
	if c := m.Cache; c != nil {
		for _, fact := range []string{style.Plural(c.Warps, "warp") + ", " + style.Plural(c.Stages, "stage"), style.Bytes(c.SharedBytes) + " shared", m.Modified.Format("2006-01-02 15:04:05")} {
			children = append(children, &node{key: fact, label: faint(fact), at: workspace.PlaceOf(slot, m.Extent())})
		}
	}
	groups := map[string][]*model.Item{}
	for _, item := range m.Items {
		switch name := groupOf(item); {
		case !o.workspace.Shows(item.Function):
		case name == "Header":
			header := o.itemNodes(slot, item)[0]
			header.items = []*model.Item{item}
			children = append(children, header)
		case name != "":
			groups[name] = append(groups[name], item)
		}
	}
	for _, name := range []string{"Kernels", "Functions", "Prototypes", "Variables", "Directives", "Files", "Sections"} {
		if items := groups[name]; len(items) > 0 {
			children = append(children, &node{
				key: name, label: title(name), count: style.Count(len(items)), at: workspace.PlaceOf(slot, items[0].Extent), items: items,
				startOpen: name == "Kernels" || len(items) <= ungroupedUpTo && (name == "Functions" || name == "Variables"),
				grow:      always(func() []*node { return o.groupChildren(slot, items) }),
			})
		}
	}
	return children
}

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
		return "Header"
	}
	return "Directives"
}

// groupChildren lists items, with the instances of a template under its plain name.
func (o *outline) groupChildren(slot int, items []*model.Item) (children []*node) {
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
			children = append(children, o.itemNodes(slot, item)...)
		case same[0] == item:
			plain := item.Function.Names().Plain
			children = append(children, &node{
				key: plain, label: paint.Text(paint.Plain, lastPart(plain)), count: "×" + style.Count(len(same)), at: workspace.PlaceOf(slot, item.Extent), items: same,
				grow: always(func() []*node { return o.instanceNodes(slot, same) }),
			})
		}
	}
	return children
}

func (o *outline) instanceNodes(slot int, items []*model.Item) (nodes []*node) {
	names := o.distinguish(len(items), func(i int) *model.Function { return items[i].Function })
	for _, item := range items {
		n := o.itemNodes(slot, item)[0]
		if own := names.own(item.Function); own != o.functionName(item.Function) {
			n.label = faint("…").Add(paint.Plain, own)
		}
		nodes = append(nodes, n)
	}
	return nodes
}

func (o *outline) itemNodes(slot int, item *model.Item) (nodes []*node) {
	n := &node{key: fmt.Sprint(item.Name, item.Args), at: workspace.PlaceOf(slot, item.Extent), items: []*model.Item{item}}
	switch f := item.Function; {
	case item.Kind == model.VariableItem:
		for _, v := range item.Variables {
			nodes = append(nodes, o.variableNode(v, nil, n.at))
			nodes[len(nodes)-1].items = n.items
		}
		return nodes
	case f != nil:
		n.key, n.label, n.opens = f.Name, paint.Text(paint.Plain, o.functionName(f)), true
		if f.Defined {
			n.count = style.Count(f.InstructionCount)
			n.grow = func() ([]*node, bool) { return o.functionChildren(n, f) }
		}
	case item.Name == ".file" && len(item.Args) > 1:
		n.label = faint(item.Args[0]+" ").Add(paint.Plain, path.Base(strings.Trim(item.Args[1], `"`)))
	default:
		n.label = paint.Text(paint.Directive, item.Name).Add(paint.Plain, " "+strings.Join(item.Args, ", "))
	}
	return []*node{n}
}

func (o *outline) variableNode(v *model.Variable, f *model.Function, at workspace.Place) *node {
	name := v.Name
	if !o.raw {
		name = strings.TrimPrefix(readableName(name, f, false), "…_")
	}
	n := &node{key: v.Name, label: paint.Text(paint.Plain, name+v.Shape()), count: "." + v.Type, at: at}
	if size, ok := v.Size(); ok && v.Space != "reg" && (v.Space != "param" || len(v.Dims) > 0) {
		n.label, n.count = paint.Text(paint.Plain, name).Add(paint.Faint, " ."+v.Space), style.Bytes(size)
	}
	return n
}

// functionChildren is complete once the function's page has been analysed.
func (o *outline) functionChildren(parent *node, f *model.Function) (children []*node, complete bool) {
	line := func(number int) workspace.Place { return workspace.Place{Slot: parent.at.Slot, Line: number} }
	branch := func(name, count string, at workspace.Place, grow func() []*node) {
		children = append(children, &node{key: name, label: faint(name), count: count, at: at, grow: always(grow)})
	}
	if all := slices.Concat(f.Returns, f.Params); len(all) > 0 {
		branch("parameters", style.Bytes(layout.Params(parent.module, f).Bytes), line(all[0].Line), func() (nodes []*node) {
			for i := range all {
				at := line(all[i].Line)
				at.Offset = f.Extent.Offset + int64(all[i].Span.Start)
				nodes = append(nodes, o.variableNode(&all[i], f, at))
			}
			return nodes
		})
	}
	for _, tuning := range f.Tuning {
		values := strings.Trim(fmt.Sprint(tuning.Values), "[]")
		children = append(children, &node{key: tuning.Name, label: paint.Text(paint.Directive, tuning.Name).Add(paint.Plain, " "+values), at: line(tuning.Line)})
	}
	page := o.workspace.Cached(workspace.SheetAt(parent.module, parent.at))
	if complete = page != nil && page.Analysed() != nil; complete {
		if declared := o.declarationNodes(page); len(declared) > 0 {
			branch("declarations", style.Count(len(declared)), declared[0].at, func() []*node { return declared })
		}
		if graph := page.Analysed().Graph; graph != nil && len(graph.Loops) > 0 {
			loops, slot := o.loopNodes(page, graph), page.Slot
			branch("loops", style.Count(len(graph.Loops)), workspace.Place{Slot: slot, Line: graph.Loops[0].Line}, func() []*node { return loops })
			children[len(children)-1].startOpen = len(graph.Loops) <= ungroupedUpTo
		}
	}
	if len(f.Labels) > 0 {
		branch("labels", style.Count(len(f.Labels)), line(f.Labels[0].Line), func() (nodes []*node) {
			for _, label := range f.Labels[:min(len(f.Labels), mostChildren)] {
				nodes = append(nodes, &node{key: fmt.Sprint(label), label: paint.Text(paint.Label, label.Name), at: line(label.Line)})
			}
			return withRest(nodes, len(f.Labels))
		})
	}
	return children, complete
}

// mostChildren bounds the lists under a function, so that unfolding fits in a frame.
const mostChildren = 2000

func withRest(nodes []*node, total int) []*node {
	if total <= len(nodes) {
		return nodes
	}
	return append(nodes, &node{key: "rest", label: faint(style.Count(total-len(nodes)) + " more: / or f finds them"), at: nodes[len(nodes)-1].at})
}

// declarationNodes lists what a function's outermost block declares.
func (o *outline) declarationNodes(page *workspace.Page) (nodes []*node) {
	total := 0
	for i := range page.Body.Statements {
		s := &page.Body.Statements[i]
		if s.Kind != model.Declaration {
			continue
		}
		for j := range s.Variables() {
			if v := &s.Variables()[j]; s.Depth <= 1 || v.Space != "reg" && v.Space != "param" {
				if total++; total <= mostChildren {
					nodes = append(nodes, o.variableNode(v, page.Function(), page.Place(i)))
				}
			}
		}
	}
	return withRest(nodes, total)
}

func (o *outline) loopNodes(page *workspace.Page, graph *flow.Graph) []*node {
	const deepestOpen = 6
	inner := map[int][]*node{}
	for i, loop := range graph.Loops[:min(len(graph.Loops), mostChildren)] {
		n := &node{key: fmt.Sprint(i), count: style.Count(loop.Instructions), at: page.Place(loop.Head), opens: true, startOpen: loop.Depth < deepestOpen}
		n.label = paint.Text(paint.Label, cmp.Or(page.Body.Statements[loop.Head].Name, "loop")+" ").Add(paint.Faint, mixText(graph.Mix(i)))
		if i+1 < min(len(graph.Loops), mostChildren) && graph.Loops[i+1].Parent == i {
			n.grow = always(func() []*node { return inner[i] })
		}
		inner[loop.Parent] = append(inner[loop.Parent], n)
	}
	top := inner[flow.NoLoop]
	return withRest(top, len(top)+max(len(graph.Loops)-mostChildren, 0))
}
