// Package outline is the tree of modules and directives. The listing follows its cursor.
package outline

import (
	"slices"

	"ptxview/model"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// Host is what the outline needs of the explorer.
type Host interface {
	pane.Inputs
	pane.Navigator
	Mode() pane.Mode
	Focus(pane.Region)
}

// Outline is the pane.
type Outline struct {
	widget.Window
	host    Host
	roots   []*node
	visible []*node
	// unfolded holds the user's choices by key, so they outlast a rebuild.
	unfolded map[string]bool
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
	// siblings has the names that its label, which starts with one, must be told from.
	siblings code.Distinctions
}

// New returns an outline that waits for the input.
func New(host Host) *Outline { return &Outline{host: host, unfolded: map[string]bool{}} }

// Feature has the outline follow the input and the listing.
func (o *Outline) Feature() pane.Feature { return pane.Feature{Follow: o.follow} }

func (o *Outline) follow(change pane.Change) {
	if change.Has(pane.Spelling | pane.Pipelines) {
		o.roots = nil
	}
	if change.Has(pane.Modules | pane.Spelling | pane.Analysis | pane.Pipelines) {
		o.rebuild()
	}
	if change.Has(pane.AtFunction) || change.Has(pane.Jumped) && o.host.Mode().Focus != pane.Outline {
		o.reveal()
	}
}

func (o *Outline) isOpen(n *node) bool {
	open, chosen := o.unfolded[n.key]
	return n.grow != nil && (open || !chosen && n.startOpen)
}

func (n *node) grown() []*node {
	if n.complete {
		return n.children
	}
	n.children, n.complete = n.grow()
	for _, child := range n.children {
		child.key = n.key + "\n" + child.key
		child.depth, child.parent, child.module = n.depth+1, n, n.module
		if child.items == nil {
			child.items = n.items
		}
	}
	distinguish(n.children)
	return n.children
}

func distinguish(nodes []*node) {
	names := make([]string, len(nodes))
	for i, n := range nodes {
		names[i] = n.label[0].Text
	}
	siblings := code.Names{}.Among(names)
	for _, n := range nodes {
		n.siblings = siblings
	}
}

// fitted returns the label for a width. What follows the name gives way to it, unless only that tells two apart.
func (n *node) fitted(width int) paint.Line {
	label := slices.Clone(n.label)
	switch name := label[0].Text; {
	case n.siblings.Repeats(name):
		width -= min(label[1:].Width(), width/3)
	case len(name) >= width:
		label = label[:1]
	}
	label[0].Text = n.siblings.Fit(label[0].Text, width)
	return label
}

// rebuild follows the snapshot, and keeps the cursor on its node.
func (o *Outline) rebuild() {
	w := o.host.Workspace()
	if (len(o.roots) > 1) != (len(w.Modules) > 1) {
		o.roots = nil // a lone module looks different
	}
	roots := make([]*node, len(w.Modules))
	copy(roots, o.roots)
	for slot, m := range w.Modules {
		if roots[slot] == nil || roots[slot].module != m {
			roots[slot] = tree{w.Store, o.host.Names(), slot, m, w.Pipelines}.root(w.Modules)
		}
	}
	o.roots = roots
	distinguish(roots)
	if !o.flatten() {
		o.reveal() // its function has moved into a group
	}
}

// flatten lists the nodes that show, and reports whether the cursor's is still among them.
func (o *Outline) flatten() bool {
	current := o.current()
	o.visible = o.visible[:0]
	var walk func(nodes []*node)
	walk = func(nodes []*node) {
		for _, n := range nodes {
			if current != nil && n.key == current.key {
				o.Top += len(o.visible) - o.Row
				o.Row, current = len(o.visible), nil
			}
			o.visible = append(o.visible, n)
			if o.isOpen(n) {
				walk(n.grown())
			}
		}
	}
	walk(o.roots)
	o.MoveBy(0, len(o.visible))
	return current == nil
}

func (o *Outline) current() *node {
	if o.Row >= len(o.visible) {
		return nil
	}
	return o.visible[o.Row]
}

// reveal moves the cursor to the item that the listing is in.
func (o *Outline) reveal() {
	c := o.host.Cursor()
	if c.Sheet.Module == nil || c.Sheet.Slot >= len(o.roots) {
		return
	}
	holds := func(n *node) bool {
		return slices.ContainsFunc(n.items, func(item *model.Item) bool {
			return item.Offset <= c.Place.Offset && c.Place.Offset < item.Offset+int64(item.Size)
		})
	}
	if n := o.current(); n != nil && n.at.Slot == c.Sheet.Slot && n.isDestination() && holds(n) {
		return
	}
	n := o.roots[c.Sheet.Slot]
	for !n.isDestination() {
		i := slices.IndexFunc(n.grown(), holds)
		if i < 0 {
			break
		}
		o.unfolded[n.key] = true
		n = n.children[i]
	}
	o.flatten()
	o.Jump(max(slices.Index(o.visible, n), 0))
}

func (n *node) isDestination() bool { return n.grow == nil || n.opens }

// Panel implements [pane.Pane].
func (o *Outline) Panel(width, height int, focused bool) paint.Panel {
	panel := o.Rows(len(o.visible), height, focused, func(i int) paint.Row {
		n := o.visible[i]
		sign := "  "
		if o.isOpen(n) {
			sign = "▾ "
		} else if n.grow != nil {
			sign = "▸ "
		}
		label := paint.Dim(paint.Spaces(n.depth) + sign)
		label = label.Join(n.fitted(width - label.Width() - style.Width(n.count) - min(len(n.count), 1)))
		return paint.Row{Line: paint.Between(label, paint.Line(nil).Add(paint.Faint, n.count), width)}
	})
	panel.Title = paint.Title("Outline")
	return panel
}

// Move takes the listing along.
func (o *Outline) Move(rows int) {
	o.MoveBy(rows, len(o.visible))
	if n := o.current(); n != nil {
		o.host.Preview(n.at)
	}
}

// Sideways folds and unfolds.
func (o *Outline) Sideways(step int) {
	switch n := o.current(); {
	case n == nil:
	case step > 0 && n.grow == nil:
		o.host.Focus(pane.Main)
	case step > 0 && o.isOpen(n):
		o.Move(1)
	case step > 0 || o.isOpen(n):
		o.toggle(n)
	case n.parent != nil:
		o.Move(slices.Index(o.visible, n.parent) - o.Row)
	}
}

// Click on a node's sign folds or unfolds it.
func (o *Outline) Click(x, y int) bool {
	again := o.ClickRow(y, len(o.visible))
	o.Move(0)
	if n := o.current(); n != nil && n.grow != nil && x <= n.depth+1 {
		o.toggle(n)
		return false
	}
	return again
}

func (o *Outline) toggle(n *node) {
	o.unfolded[n.key] = !o.isOpen(n)
	o.flatten()
}

// Enter opens a function or a leaf in the listing, and folds or unfolds anything else.
func (o *Outline) Enter() {
	switch n := o.current(); {
	case n == nil:
	case n.isDestination():
		o.host.GoTo(n.at)
	default:
		o.toggle(n)
	}
}

// Selection returns the items of the cursor's node.
func (o *Outline) Selection() *pane.Selection {
	switch n := o.current(); {
	case n == nil:
		return nil
	case n.depth == 0 || groupOf(n.items[0]) == header:
		return pane.SelectModule(n.module)
	default:
		return pane.SelectItems(n.module, n.items)
	}
}
