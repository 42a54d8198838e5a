//go:build unix

package main

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/pressure"
	"ptxview/model/ptxas"
	"ptxview/parser"
	"ptxview/views/style"
)

func (b *bench) liveness() error {
	const loops = 300_000
	large, err := estimating(loops)
	if err != nil {
		return err
	}
	small, err := estimating(loops / 10)
	if err != nil {
		return err
	}
	work := "Live registers of one function of " + style.Count(loops) + " loops and as many registers"
	return b.race(row{work: work, peer: "a tenth of it", targets: []target{linear}}, large, small)
}

// estimating times the liveness of a function in which each loop makes a register that lives for
// a hundred more, and one register lives throughout.
func estimating(loops int) (probe, error) {
	const lifetime = 100
	var text strings.Builder
	fmt.Fprintf(&text, ".version 8.0\n.entry k() {\n.reg .pred %%p;\n.reg .b32 %%r<%d>;\n", loops+1)
	for i := 1; i <= loops; i++ {
		fmt.Fprintf(&text, "L%d: add.s32 %%r%[1]d, %%r%d, %%r0;\n@%%p bra L%[1]d;\n", i, max(i-lifetime, 0))
	}
	modules, err := parser.Parse("loops.ptx", strings.NewReader(text.String()+"}\n"))
	if err != nil {
		return nil, err
	}
	f, err := analysis.New(modules[0]).Open(modules[0].Functions[0])
	if err != nil {
		return nil, err
	}
	f.Graph()
	return func() (cost, error) {
		start := time.Now()
		p := pressure.Estimate(f)
		if peak := p.Live[p.Peak]; peak != lifetime+2 {
			return cost{}, fmt.Errorf("the peak is %d registers", peak)
		}
		return cost{time: time.Since(start)}, nil
	}, nil
}

// livenessRank compares the estimate's peaks with the registers of ptxas, on evenly spaced kernels.
func (b *bench) livenessRank() error {
	const sample, work = 300, "Live registers from the PTX, against those of `ptxas`"
	ctx := context.Background()
	assembler, err := ptxas.Find(ctx, ptxas.Options{})
	if err != nil {
		return b.skip(work, "needs `ptxas`")
	}
	var estimated, assembled []float64
	step, seen := max(b.dump.functions/sample, 1), 0
	for m, err := range parser.Modules(ctx, b.dump.repeated(1)(), parser.Options{}) {
		if err != nil {
			return err
		}
		var kernels []*model.Function
		for _, f := range m.Functions {
			seen++
			if seen%step == 0 && f.Kind == model.Entry && f.Defined {
				kernels = append(kernels, f)
			}
		}
		if kernels == nil {
			continue
		}
		result, err := assembler.Assemble(ctx, m, ptxas.Request{Functions: kernels})
		if err != nil {
			return err
		}
		peaks, err := analysis.Collect(ctx, analysis.New(m), kernels, func(f *analysis.Function) float64 {
			return float64(slices.Max(pressure.Estimate(f).Live))
		})
		if err != nil {
			return err
		}
		estimated = append(estimated, peaks...)
		for _, kernel := range kernels {
			assembled = append(assembled, float64(result.Figures(kernel).Registers))
		}
	}
	if len(assembled) < 2 {
		return b.skip(work, "needs several kernels")
	}
	b.printf("| %s | rank correlation %.2f | | %d kernels | | | |\n", work, rankCorrelation(estimated, assembled), len(assembled))
	return nil
}

// rankCorrelation returns Spearman's coefficient.
func rankCorrelation(x, y []float64) float64 {
	a, b := centredRanks(x), centredRanks(y)
	var ab, aa, bb float64
	for i := range a {
		ab += a[i] * b[i]
		aa += a[i] * a[i]
		bb += b[i] * b[i]
	}
	return ab / math.Sqrt(aa*bb)
}

// centredRanks gives equal whole numbers the mean of their places.
func centredRanks(values []float64) (ranks []float64) {
	sorted := slices.Sorted(slices.Values(values))
	for _, v := range values {
		first, _ := slices.BinarySearch(sorted, v)
		end, _ := slices.BinarySearch(sorted, v+1)
		ranks = append(ranks, float64(first+end-len(values))/2)
	}
	return ranks
}
