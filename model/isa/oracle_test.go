package isa_test

import (
	"fmt"
	"strings"
	"testing"

	"ptxview/model/isa"
	"ptxview/testdata/fixture"
)

// TestRecordedVerdicts holds the table to what ptxas said of each recorded
// statement, apart from the few that testdata/disagreements.txt lists.
func TestRecordedVerdicts(t *testing.T) {
	rows := fixture.Oracle(t, "instructions")
	var statements []string
	for _, row := range rows {
		statements = append(statements, row["statement"])
	}
	placeholders := strings.NewReplacer("@VERSION@", "VERSION", "@TARGET@", "TARGET", "@STATEMENT@", "STATEMENTS")
	h := harness(placeholders.Replace(fixture.Read(t, fixture.Sample("oracle/prelude.ptx"))))

	var disagreements strings.Builder
	for i, o := range h.opinions(t, statements) {
		got := "error"
		if accepting := o.accepting(ptxasVersion); accepting != nil {
			got = fmt.Sprint(o.name, " ", o.MinVersion(), " ", strings.Join(accepting, ","))
		}
		row, want := rows[i], "error"
		if row["verdict"] == "ok" {
			want = fmt.Sprint(row["opcode"], " ", row["min_version"], " ", row["targets"])
		}
		if got != want {
			fmt.Fprintf(&disagreements, "%s\n  ptxas: %s\n  table: %s\n", row["statement"], want, got)
		}
	}
	all := strings.Join(new(opinion).accepting(ptxasVersion), ",")
	fixture.Golden(t, "testdata/disagreements.txt", strings.ReplaceAll(disagreements.String(), all, "on every target"))
}

// ptxasVersion is the newest that ptxas 13.2 knows.
const ptxasVersion isa.Version = 902

// accepting names those of today's targets on which a version takes the statement.
func (o *opinion) accepting(version isa.Version) (names []string) {
	for _, target := range currentTargets {
		if o.refusal(setting{version, target}) == "" {
			names = append(names, target.String())
		}
	}
	return names
}

func TestRecordedSpecialRegisters(t *testing.T) {
	for _, row := range fixture.Oracle(t, "special-registers") {
		special, known := isa.LookupSpecial(row["name"])
		if known != (row["accepted"] == "yes") {
			t.Errorf("%s: known is %t", row["name"], known)
		} else if known && special.Needs.Version.String() != row["min_version"] {
			t.Errorf("%s needs %s, want %s", row["name"], special.Needs.Version, row["min_version"])
		}
	}
}

func TestRecordedTargets(t *testing.T) {
	for _, row := range fixture.Oracle(t, "targets") {
		target, isTarget := isa.ParseTarget(row["name"])
		known := isa.Describe(row["name"]) != ""
		if known != (row["accepted"] == "yes") {
			t.Errorf("%s: known is %t", row["name"], known)
		} else if known && isTarget && target.LowestVersion().String() != row["min_version"] {
			t.Errorf("%s needs %s, want %s", row["name"], target.LowestVersion(), row["min_version"])
		}
	}
}
