//go:build unix

package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"ptxview/model"
	"ptxview/parser"
	"ptxview/search"
	"ptxview/views/style"
)

// queries are a name, scattered letters, two words, one letter and a miss.
var queries = []string{"csrmv", "ldglobalv4", "kernel float", "e", "qzqzq"}

func (b *bench) search() error {
	var modules []*model.Module
	for m, err := range parser.Modules(context.Background(), b.dump.repeated(1)(), parser.Options{OutlineOnly: true}) {
		if err != nil {
			return err
		}
		modules = append(modules, m)
	}
	var index search.Index
	names := map[string]bool{}
	addNames(&index, names, modules, "")
	const many = 100_000
	all := "all " + style.Count(index.Len()) + " names"
	if index.Len() >= many {
		return b.searchAmong(&index, names, all, sooner, oneFrame)
	}
	if err := b.searchAmong(&index, names, all, sooner); err != nil {
		return err
	}
	for clone := 1; index.Len() < many; clone++ {
		addNames(&index, names, modules, fmt.Sprint(".", clone))
	}
	return b.searchAmong(&index, names, style.Count(index.Len())+" names", oneFrame)
}

// addNames indexes the modules, and gathers the same names for fzf. A suffix such as
// compilers give to clones makes new names of the functions and labels.
func addNames(index *search.Index, names map[string]bool, modules []*model.Module, suffix string) {
	for _, m := range modules {
		for _, f := range m.Functions {
			clone := &model.Function{Name: f.Name + suffix, Kind: f.Kind, Defined: f.Defined, Mnemonics: f.Mnemonics}
			names[clone.Names().Full] = true
			for _, label := range f.Labels {
				label.Name += suffix
				clone.Labels, names[label.Name] = append(clone.Labels, label), true
			}
			for _, v := range f.Variables {
				v.Name += suffix
				clone.Variables, names[model.Demangle(v.Name)] = append(clone.Variables, v), true
			}
			for _, use := range f.Mnemonics {
				names[use.Op.Text] = true
			}
			index.Add(m, []*model.Item{{Kind: model.FunctionItem, Function: clone}})
		}
	}
}

// searchAmong adds a row for the query that ptxview is slowest at.
func (b *bench) searchAmong(index *search.Index, names map[string]bool, which string, targets ...target) error {
	var slowest cost
	var query string
	for _, text := range queries {
		costs, _ := medians(func() (cost, error) {
			start := time.Now()
			index.Search(context.Background(), text, search.Options{Limit: 200})
			return cost{time: time.Since(start)}, nil
		})
		if costs[0].time > slowest.time {
			slowest, query = costs[0], text
		}
	}
	list := strings.Join(slices.Sorted(maps.Keys(names)), "\n")
	fzf := program("fzf", "--filter", query).answering().reading(func() io.Reader { return strings.NewReader(list) })
	costs, err := medians(timeOnly(b.probe(fzf)))
	if err == nil {
		b.add(row{work: "Search among " + which, ours: slowest, peer: "`fzf --filter`", theirs: costs[0], targets: targets})
	}
	return err
}
