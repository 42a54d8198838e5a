package ncu

import (
	"math"
	"testing"

	"ptxview/model/analysis"
	"ptxview/parser/load"
	"ptxview/testdata/fixture/madeup"
)

func TestALoopsShareTakesInThoseInsideIt(t *testing.T) {
	var shares []float64
	for m, err := range (load.Request{Paths: []string{write(t, "run.ncu-rep", madeup.Loops(t))}}).Modules(t.Context()) {
		if err == nil {
			run := Measure(m.Profile.Chosen("k", nil))
			err = analysis.New(m).Visit(m.Functions[0], func(f *analysis.Function) { shares = run.LoopShares(f) })
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(shares) != 2 || math.Abs(shares[0]-0.9) > 1e-9 || math.Abs(shares[1]-0.6) > 1e-9 {
		t.Errorf("the loops have %v, want 0.9 and 0.6", shares)
	}
}
