package check_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"ptxview/testdata/fixture"
)

var (
	seed    = flag.Uint64("seed", 1, "first seed of the differential tests")
	batches = flag.Int("batches", 3, "batches in each differential test, each with the next seed")
)

const batchSize = 40

// overlooked matches the faults that ptxas misses in some places: docs/check.md.
var overlooked = regexp.MustCompile("a type of instructions only|`.unified` is for variables")

func TestDeclarationsAgreeWithPtxas(t *testing.T) { differential(t, (*generator).declarationCase) }
func TestSignaturesAgreeWithPtxas(t *testing.T)   { differential(t, (*generator).signatureCase) }

// differential generates cases of one line each, in which "#" stands for the
// case's number, and compares the verdicts.
func differential(t *testing.T, generate func(*generator) string) {
	fixture.Tool(t, "ptxas")
	legal, total := 0, 0
	for batch := range uint64(*batches) {
		g := &generator{rand.New(rand.NewPCG(*seed+batch, 0))}
		header := g.header()
		cases := make([]string, batchSize)
		for i := range cases {
			cases[i] = strings.ReplaceAll(generate(g), "#", fmt.Sprintf("_%dx", i)) + "\n"
		}
		accepted := acceptedAmong(t, header, cases)
		for _, c := range cases {
			ours := firstError(t, header+c)
			if total++; accepted[c] {
				legal++
			}
			if accepted[c] == (ours == nil) || ours != nil && overlooked.MatchString(ours.Message) {
				continue
			}
			// One case in a batch can take the blame for another.
			if alone := assemble(t, header+c); alone.accepted != (ours == nil) && !alone.crashed {
				t.Errorf("seed %d, %s\n%sptxas: %s\nours: %v", *seed+batch, strings.Join(strings.Fields(header)[:4], " "), c, alone.output, ours)
			}
		}
	}
	t.Logf("%d of %d cases are legal", legal, total)
	if legal < total/10 || legal > total*9/10 {
		t.Errorf("%d of %d cases are legal: the generator is lopsided", legal, total)
	}
}

// acceptedAmong assembles the cases together, and drops those that ptxas blames
// until it accepts the rest.
func acceptedAmong(t *testing.T, header string, cases []string) map[string]bool {
	accepted, first := map[string]bool{}, strings.Count(header, "\n")+1
	for queue := [][]string{cases}; len(queue) > 0; queue = queue[1:] {
		batch := queue[0]
		v := assemble(t, header+strings.Join(batch, ""))
		var rest []string
		for i, c := range batch {
			if accepted[c] = v.accepted; !v.lines[first+i] {
				rest = append(rest, c)
			}
		}
		switch {
		case v.accepted || len(rest) == 0 || len(batch) == 1:
		case len(rest) < len(batch):
			queue = append(queue, rest)
		default:
			queue = append(queue, rest[:len(rest)/2], rest[len(rest)/2:])
		}
	}
	return accepted
}
