package help

import (
	"slices"

	"github.com/sahilm/fuzzy"

	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
)

func askAction(host Host) {
	offered := slices.DeleteFunc(actions(host), func(a pane.Action) bool { return !a.Applies(host.Mode()) })
	var names []string
	for _, a := range offered {
		names = append(names, a.Name+"  "+a.Topics)
	}
	p := host.Ask("Run", "the name of an action")
	p.Changed = func(text string) {
		p.Choices = &widget.List{Title: "Actions", Empty: "No action has such a name."}
		for _, i := range rankNames(names, text) {
			a := offered[i]
			p.Choices.Add(widget.Entry{
				Line:  code.Marked(a.Name, text, paint.Plain).Indent(1),
				Right: paint.Text(paint.Accent, a.Keys+" "),
				Open: func() {
					p.Close()
					if a.Applies(host.Mode()) { // a reload may have closed its pane
						a.Run()
					}
				},
			})
		}
	}
	p.Accepted = func(string) { p.Choices.Enter() }
	p.Changed("")
}

// rankNames returns the indexes of the names that match text: those that hold
// each of its words, and then those that have its letters.
func rankNames(names []string, text string) (order []int) {
	taken := map[int]bool{}
	for i, name := range names {
		taken[i] = code.HoldsWords(name, text)
		if taken[i] {
			order = append(order, i)
		}
	}
	for _, match := range fuzzy.Find(text, names) {
		if !taken[match.Index] {
			order = append(order, match.Index)
		}
	}
	return order
}
