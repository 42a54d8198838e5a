package explain_test

import (
	"go/constant"
	"go/token"
	"go/types"
	"strconv"
	"strings"
	"testing"

	"ptxview/model/explain"
	"ptxview/testdata/fixture"
)

// runLanes computes a four-lane instruction from the lanes that explain gives it.
func runLanes(mnemonic string, lanes []explain.Lane, a, b, c uint64) uint32 {
	parts := strings.Split(mnemonic, ".")
	element := func(index int, kind string) int {
		if value := uint8((b<<32 | a) >> (8 * index)); kind == "u32" {
			return int(value)
		}
		return int(int8((b<<32 | a) >> (8 * index)))
	}
	d := uint32(c)
	for i, lane := range lanes {
		x, y := element(lane.A, parts[2]), element(lane.B, parts[3])
		result := map[string]int{
			"vadd4": x + y, "vsub4": x - y, "vavrg4": (x+y)/2 + (x+y)%2, "vabsdiff4": max(x-y, y-x), "vmin4": min(x, y), "vmax4": max(x, y),
		}[parts[0]]
		if lowest := map[string]int{"s32": -128}[parts[1]]; strings.HasSuffix(mnemonic, ".sat") {
			result = min(max(result, lowest), lowest+255)
		}
		if lane.Active && strings.HasSuffix(mnemonic, ".add") {
			d += uint32(result)
		} else if lane.Active {
			d = d&^(0xFF<<(8*i)) | uint32(uint8(result))<<(8*i)
		}
	}
	return d
}

func TestLanesGiveTheAssemblersResults(t *testing.T) {
	for _, row := range fixture.Oracle(t, "vop4-results") {
		var values [4]uint64
		for i, column := range []string{"a", "b", "c", "result"} {
			values[i], _ = strconv.ParseUint(row[column], 0, 32)
		}
		lanes := alone(t, row["statement"]).Lanes
		if got := runLanes(strings.Fields(row["statement"])[0], lanes, values[0], values[1], values[2]); len(lanes) != 4 || uint64(got) != values[3] {
			t.Errorf("%s: the lanes %v give %#x, want %s", row["statement"], lanes, got, row["result"])
		}
	}
}

func TestOracleStatementsHaveSoundWords(t *testing.T) {
	for _, row := range fixture.Oracle(t, "instructions") {
		statement := row["statement"]
		checkWords(t, statement, alone(t, statement))
		mnemonic := strings.TrimSuffix(strings.Fields(statement)[strings.Count(statement[:1], "@")], ";")
		checkWords(t, mnemonic, alone(t, mnemonic))
	}
}

// Applied to the three inputs' own tables, a formula must give the table it came from.
func TestEveryFormulaIsItsTable(t *testing.T) {
	inGo := strings.NewReplacer("a", "0xF0", "b", "0xCC", "c", "0xAA", "~", "^")
	for table := range int64(256) {
		formula := alone(t, "lop3.b32 d, a, b, c, "+strconv.FormatInt(table, 10)).Details[0].Facts[0].Text
		result, err := types.Eval(token.NewFileSet(), nil, token.NoPos, "("+inGo.Replace(formula)+") & 0xFF")
		if err != nil {
			t.Fatalf("%s: %v", formula, err)
		}
		// No function of three inputs needs more than four operators.
		if got, _ := constant.Int64Val(result.Value); got != table || len(strings.Fields(formula))/2 > 4 {
			t.Errorf("%#x: %s, which is %#x", table, formula, got)
		}
	}
}
