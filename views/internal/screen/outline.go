package screen

import (
	"slices"

	"ptxview/model"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
)

// outline is the tree of directives. The listing follows its cursor.
type outline struct {
	*Explorer
	window
	roots   []*node
	visible []*node
	// unfolded holds the user's choices by key, so they outlast a rebuild.
	unfolded map[string]bool
	builtRaw bool
}

// node is one row of the tree. Its children are made when it is first unfolded.
type node struct {
	key   string
	depth int
	label paint.Line
	count string
	at    workspace.Place

	module *model.Module
	items  []*model.Item // what exporting the node takes

	grow      func() (children []*node, complete bool) // nil for a leaf
	children  []*node
	complete  bool
	startOpen bool
	opens     bool // enter goes to its place, though it has children
	parent    *node
}

func newOutline(e *Explorer) *outline { return &outline{Explorer: e, unfolded: map[string]bool{}} }

func (o *outline) isOpen(n *node) bool {
	open, chosen := o.unfolded[n.key]
	return n.grow != nil && (open || !chosen && n.startOpen)
}

func (o *outline) childrenOf(n *node) []*node {
	if !n.complete {
		n.children, n.complete = n.grow()
		for _, child := range n.children {
			child.key, child.depth, child.parent, child.module = n.key+"\n"+child.key, n.depth+1, n, n.module
			if child.items == nil {
				child.items = n.items
			}
		}
	}
	return n.children
}

// rebuild follows the snapshot, and keeps the cursor on its node.
func (o *outline) rebuild() {
	modules := o.snapshot.Modules
	if o.builtRaw != o.raw || (len(o.roots) > 1) != (len(modules) > 1) {
		o.roots, o.builtRaw = nil, o.raw
	}
	o.roots = o.roots[:min(len(o.roots), len(modules))]
	for slot, m := range modules {
		if slot == len(o.roots) {
			o.roots = append(o.roots, nil)
		}
		if o.roots[slot] == nil || o.roots[slot].module != m {
			o.roots[slot] = o.moduleNode(slot, m)
		}
	}
	if !o.flatten() {
		o.reveal() // its function has moved into a group
	}
}

// flatten lists the nodes that show, and reports whether the cursor's is still among them.
func (o *outline) flatten() bool {
	current := o.current()
	o.visible = o.visible[:0]
	var walk func(nodes []*node)
	walk = func(nodes []*node) {
		for _, n := range nodes {
			if current != nil && n.key == current.key {
				o.top += len(o.visible) - o.cursor
				o.cursor, current = len(o.visible), nil
			}
			if o.visible = append(o.visible, n); o.isOpen(n) {
				walk(o.childrenOf(n))
			}
		}
	}
	walk(o.roots)
	o.moveBy(0, len(o.visible))
	return current == nil
}

func (o *outline) current() *node {
	if o.cursor >= len(o.visible) {
		return nil
	}
	return o.visible[o.cursor]
}

// reveal moves the cursor to the item that the listing is in.
func (o *outline) reveal() {
	sheet, at := o.listing.sheet, o.listing.place()
	if sheet.Module == nil || sheet.Slot >= len(o.roots) {
		return
	}
	holds := func(n *node) bool {
		return slices.ContainsFunc(n.items, func(item *model.Item) bool {
			return item.Offset <= at.Offset && at.Offset < item.Offset+int64(item.Size)
		})
	}
	if n := o.current(); n != nil && n.at.Slot == sheet.Slot && (n.opens || n.grow == nil) && holds(n) {
		return
	}
	n := o.roots[sheet.Slot]
	for n.grow != nil && !n.opens {
		i := slices.IndexFunc(o.childrenOf(n), holds)
		if i < 0 {
			break
		}
		o.unfolded[n.key], n = true, n.children[i]
	}
	o.flatten()
	o.jump(max(slices.Index(o.visible, n), 0))
}

func (o *outline) panel(width, height int) paint.Panel {
	panel := o.rows(len(o.visible), height, o.hasFocus(o), func(i int) paint.Row {
		n := o.visible[i]
		sign := "  "
		if o.isOpen(n) {
			sign = "▾ "
		} else if n.grow != nil {
			sign = "▸ "
		}
		var count paint.Line
		return paint.Row{Line: paint.Between(paint.Text(paint.Faint, paint.Spaces(n.depth)+sign).Join(n.label), count.Add(paint.Faint, n.count), width)}
	})
	panel.Title = title("Outline")
	return panel
}

func (o *outline) move(rows int) {
	o.moveBy(rows, len(o.visible))
	if n := o.current(); n != nil {
		o.preview(n.at)
	}
}

func (o *outline) sideways(step int) {
	switch n := o.current(); {
	case n == nil:
	case step > 0 && n.grow == nil:
		o.focus = o.listing
	case step > 0 && o.isOpen(n):
		o.move(1)
	case step > 0 || o.isOpen(n):
		o.unfolded[n.key] = step > 0
		o.flatten()
	case n.parent != nil:
		o.move(slices.Index(o.visible, n.parent) - o.cursor)
	}
}

func (o *outline) click(x, y int) bool {
	again := o.clickRow(y, len(o.visible))
	o.move(0)
	if n := o.current(); n != nil && n.grow != nil && x <= n.depth+1 {
		o.toggle(n)
		return false
	}
	return again
}

func (o *outline) toggle(n *node) {
	o.unfolded[n.key] = !o.isOpen(n)
	o.flatten()
}

// enter opens a function or a leaf in the listing, and folds or unfolds anything else.
func (o *outline) enter() {
	switch n := o.current(); {
	case n == nil:
	case n.grow == nil || n.opens:
		o.goTo(n.at)
	default:
		o.toggle(n)
	}
}
