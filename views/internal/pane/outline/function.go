package outline

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/layout"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// mostChildren bounds the lists under a function, so that unfolding fits in a frame.
const mostChildren = 2000

func (t tree) line(number int) workspace.Place { return workspace.Place{Slot: t.slot, Line: number} }

func branch(name, count string, at workspace.Place, grow func() []*node) *node {
	return &node{key: name, label: paint.Dim(name), count: count, at: at, grow: always(grow)}
}

// functionChildren is complete once the function's page has been analysed.
func (t tree) functionChildren(f *model.Function) (children []*node, complete bool) {
	if all := slices.Concat(f.Returns, f.Params); len(all) > 0 {
		size := style.Bytes(layout.Params(t.module, f).Bytes)
		children = append(children, branch("parameters", size, t.line(all[0].Line), func() []*node {
			return t.parameterNodes(f, all)
		}))
	}
	for _, tuning := range f.Tuning {
		label := paint.Text(paint.Directive, tuning.Name).Add(paint.Plain, " "+strings.Trim(fmt.Sprint(tuning.Values), "[]"))
		children = append(children, &node{key: tuning.Name, label: label, at: t.line(tuning.Line)})
	}
	page := t.store.Cached(workspace.SheetIn(t.module, t.place(f.Extent)))
	complete = page != nil && page.Analysed() != nil
	if complete {
		children = slices.Concat(children, t.declarations(page), t.roles(f), t.loops(page))
	}
	if len(f.Labels) > 0 {
		children = append(children, branch("labels", style.Count(len(f.Labels)), t.line(f.Labels[0].Line), func() []*node {
			return t.labelNodes(f)
		}))
	}
	return children, complete
}

func (t tree) parameterNodes(f *model.Function, all []model.Variable) (nodes []*node) {
	for i := range all {
		at := t.line(all[i].Line)
		at.Offset = f.Extent.Offset + int64(all[i].Span.Start)
		nodes = append(nodes, t.variableNode(&all[i], f, at))
	}
	return nodes
}

func (t tree) labelNodes(f *model.Function) (nodes []*node) {
	for _, label := range f.Labels[:min(len(f.Labels), mostChildren)] {
		nodes = append(nodes, &node{key: fmt.Sprint(label), label: paint.Text(paint.Label, label.Name), at: t.line(label.Line)})
	}
	return withRest(nodes, len(f.Labels)-len(nodes))
}

func withRest(nodes []*node, more int) []*node {
	if more <= 0 {
		return nodes
	}
	label := paint.Dim(style.Count(more) + " more: / or f finds them")
	return append(nodes, &node{key: "rest", label: label, at: nodes[len(nodes)-1].at})
}

// declarations is the branch of what a function's outermost block declares, if it has any.
func (t tree) declarations(page *workspace.Page) []*node {
	var nodes []*node
	total := 0
	for i := range page.Body.Statements {
		s := &page.Body.Statements[i]
		for j := range s.Variables() {
			v := &s.Variables()[j]
			if s.Kind != model.Declaration || s.Depth > 1 && (v.Space == "reg" || v.Space == "param") {
				continue
			}
			total++
			if total <= mostChildren {
				nodes = append(nodes, t.variableNode(v, page.Function(), page.Place(i)))
			}
		}
	}
	if total == 0 {
		return nil
	}
	nodes = withRest(nodes, total-len(nodes))
	return []*node{branch("declarations", style.Count(total), nodes[0].at, func() []*node { return nodes })}
}

// roles is the branch of a kernel's roles, once its warps have been followed and found to have several.
func (t tree) roles(f *model.Function) []*node {
	report := t.pipelines[f]
	if report == nil || report.Kernel != f || len(report.Pipeline.Roles) < 2 {
		return nil
	}
	var nodes []*node
	for _, role := range report.Pipeline.Roles {
		label := paint.Text(paint.Accent, role.Who()).Add(paint.Faint, strings.TrimPrefix(role.String(), role.Who()))
		nodes = append(nodes, &node{key: role.Who(), label: label, at: t.line(role.Line)})
	}
	n := branch("roles", style.Count(len(nodes)), nodes[0].at, func() []*node { return nodes })
	n.startOpen = true
	return []*node{n}
}

// loops is the branch of a function's loops, if it has any.
func (t tree) loops(page *workspace.Page) []*node {
	const deepestOpen = 6
	graph := page.Analysed().Graph
	if graph == nil || len(graph.Loops) == 0 {
		return nil
	}
	listed, inner := graph.Loops[:min(len(graph.Loops), mostChildren)], map[int][]*node{}
	for i, loop := range listed {
		name := cmp.Or(page.Body.Statements[loop.Head].Name, "loop")
		n := &node{
			key: fmt.Sprint(i), label: paint.Text(paint.Label, name+" ").Add(paint.Faint, code.Mix(graph.Mix(i))),
			count: style.Count(loop.Instructions), at: page.Place(loop.Head), opens: true, startOpen: loop.Depth < deepestOpen,
		}
		if i+1 < len(listed) && listed[i+1].Parent == i {
			n.grow = always(func() []*node { return inner[i] })
		}
		inner[loop.Parent] = append(inner[loop.Parent], n)
	}
	outermost := withRest(inner[flow.NoLoop], len(graph.Loops)-len(listed))
	n := branch("loops", style.Count(len(graph.Loops)), t.line(listed[0].Line), func() []*node { return outermost })
	n.startOpen = len(graph.Loops) <= ungroupedUpTo
	return []*node{n}
}
