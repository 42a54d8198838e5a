//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"time"

	"ptxview/model"
	"ptxview/parser"
	"ptxview/search"
)

// export throws its output away, which is many times the size of the input.
func (b *bench) export() error {
	r := row{work: "`export`, to the null device", targets: []target{underMemory(300 * megabyte)}}
	return b.race(r, b.probe(b.ours("export", b.dump.Name(), "-o", os.DevNull)))
}

// phrases are a rare number, a rare register, a miss, and a miss that is made of common words.
var phrases = []string{"49152", "%rd2047", "qzqzq", "mov.b32 %r1, 77"}

// searchText times what the explorer does for each key of a search: it ranks the names, and finds the first line with the text.
func (b *bench) searchText() error {
	ctx := context.Background()
	var modules []*model.Module
	var index search.Index
	for m, err := range parser.Modules(ctx, b.dump.repeated(1)(), parser.Options{Spool: new(parser.Spool)}) {
		if err != nil {
			return err
		}
		modules = append(modules, m)
		index.Add(m, m.Items)
	}
	var texts search.Texts
	start := time.Now()
	for _, m := range modules {
		texts.Prepare(ctx, m)
	}
	preparing := time.Since(start)

	var samples []cost
	for _, typed := range append(phrases, queries...) {
		for end := 1; end <= len(typed); end++ {
			costs, err := medians(func() (cost, error) {
				start := time.Now()
				index.Search(ctx, typed[:end], search.Options{Limit: 200, Families: true})
				err := findFirst(&texts, modules, search.NewPhrase(typed[:end]))
				return cost{time: time.Since(start)}, err
			})
			if err != nil {
				return err
			}
			samples = append(samples, costs[0])
		}
	}
	median := percentile(samples, 50) // This sorts them.
	note := fmt.Sprintf(" (median %s), after %s of indexing", duration(median), duration(preparing))
	b.add(row{work: "A key of a search, with plain text", ours: samples[len(samples)-1], note: note, targets: []target{oneFrame}})
	return nil
}

func findFirst(texts *search.Texts, modules []*model.Module, phrase *search.Phrase) error {
	for _, m := range modules {
		for _, err := range texts.Lines(context.Background(), m, phrase) {
			return err
		}
	}
	return nil
}
