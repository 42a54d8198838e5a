//go:build unix

package main

import (
	"strings"
	"testing"
	"time"
)

func TestARowIsJudgedByAllItsTargets(t *testing.T) {
	targets := []target{within(2), underMemory(100 * megabyte)}
	for _, c := range []struct {
		ours, theirs cost
		want         string
	}{
		{cost{time.Second, megabyte}, cost{time: time.Second / 2}, "| peer: 0.50 s | 2.0× | within 2×, under 100 MB | yes |"},
		{cost{time.Second, megabyte}, cost{time: time.Second / 4}, "| 4.0× | within 2×, under 100 MB | **no** |"},
		{cost{time.Second, 200 * megabyte}, cost{time: 4 * time.Second}, "| 4.0× faster | within 2×, under 100 MB | **no** |"},
		{cost{time.Second, megabyte}, cost{}, "| peer: not installed |  | within 2×, under 100 MB | not tried |"},
	} {
		var table strings.Builder
		(&bench{table: &table}).add(row{work: "work", ours: c.ours, peer: "peer", theirs: c.theirs, targets: targets})
		if !strings.HasSuffix(table.String(), c.want+"\n") {
			t.Errorf("got %swant … %s", table.String(), c.want)
		}
	}
}

func TestAMissingPeerIsSkippedAndAFailingOneIsNot(t *testing.T) {
	b := &bench{scratch: t.TempDir()}
	if costs, err := medians(b.probe(program("no-such-peer"))); err != nil || costs[0] != (cost{}) {
		t.Errorf("a missing peer costs %v, with %v", costs, err)
	}
	if _, err := medians(b.probe(program("false"))); err == nil {
		t.Error("exit code 1 passed")
	}
}
