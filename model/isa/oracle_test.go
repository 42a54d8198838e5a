package isa_test

import (
	"flag"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"ptxview/model/isa"
	"ptxview/testdata/fixture"
)

var heldOut = flag.Bool("isa.heldout", false, "measure on the quarter of the recorded verdicts that is kept unseen")

// recorded returns the rows of a table of ptxas's verdicts, without its heading.
func recorded(t *testing.T, name string) (rows [][]string) {
	for line := range strings.Lines(fixture.Read(t, fixture.Shared(t, name))) {
		rows = append(rows, strings.Split(strings.TrimSuffix(line, "\n"), "\t"))
	}
	return rows[1:]
}

func TestRecordedVerdicts(t *testing.T) {
	const name, statement, verdict, minVersion, accepting, message = 0, 1, 2, 4, 5, 6
	rows := slices.DeleteFunc(recorded(t, "oracle/instructions.tsv"), func(row []string) bool {
		return (crc32.ChecksumIEEE([]byte(row[statement]))%4 == 0) != *heldOut
	})
	var statements []string
	for _, row := range rows {
		statements = append(statements, row[statement])
	}
	prelude := fixture.Read(t, fixture.Shared(t, "oracle/prelude.ptx"))
	h := harness(strings.NewReplacer("@VERSION@", "VERSION", "@TARGET@", "TARGET", "@STATEMENT@", "STATEMENTS").Replace(prelude))

	var refused, passed, names, versions, targets tally
	for i, o := range h.opinions(t, statements) {
		row, refusal := rows[i], o.refusal(setting{})
		count := func(c *tally, got, want string) {
			if c.add(got != want); got != want && !*heldOut {
				t.Logf("%s\t%s\tgot %s, want %s %s", row[name], row[statement], got, want, row[message])
			}
		}
		if row[verdict] != "ok" {
			count(&passed, map[bool]string{true: "ok", false: "error"}[refusal == ""], "error")
			continue
		}
		if count(&refused, refusal, ""); refusal != "" {
			continue
		}
		var current []string
		for _, target := range currentTargets {
			if o.Targets().Has(target) {
				current = append(current, target.String())
			}
		}
		count(&names, o.name, row[name])
		count(&versions, o.MinVersion().String(), row[minVersion])
		count(&targets, strings.Join(current, ","), row[accepting])
	}
	refused.atMost(t, 0.5, "legal statements refused")
	passed.atMost(t, 2, "illegal statements passed")
	names.atMost(t, 0, "names wrong")
	versions.atMost(t, 2, "lowest versions wrong")
	targets.atMost(t, 2, "lists of targets wrong")
}

func TestEveryRecordedNameIsKnown(t *testing.T) {
	known := isa.InstructionNames()
	for name := range strings.FieldsSeq(fixture.Read(t, fixture.Shared(t, "oracle/opcodes.txt"))) {
		if !slices.Contains(known, name) {
			t.Errorf("the table lacks %s", name)
		}
	}
}

func TestRecordedSpecialRegisters(t *testing.T) {
	for _, row := range recorded(t, "oracle/special-registers.tsv") {
		special, known := isa.LookupSpecial(row[0])
		if known != (row[1] == "yes") {
			t.Errorf("%s: known is %t", row[0], known)
		} else if known && special.Needs.Version.String() != row[2] {
			t.Errorf("%s needs %s, want %s", row[0], special.Needs.Version, row[2])
		}
	}
}

func TestRecordedTargets(t *testing.T) {
	for _, row := range recorded(t, "oracle/targets.tsv") {
		target, isTarget := isa.ParseTarget(row[0])
		if known := isa.Describe(row[0]) != ""; known != (row[1] == "yes") {
			t.Errorf("%s: known is %t", row[0], known)
		} else if known && isTarget && target.LowestVersion().String() != row[2] {
			t.Errorf("%s needs %s, want %s", row[0], target.LowestVersion(), row[2])
		}
	}
}
