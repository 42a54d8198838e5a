//go:build linux && !race

package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	build "ptxview/testdata/fixture/containertest"
	"ptxview/testdata/fixture/madeup"
)

func TestAHugeReportUnderALimitGivesAResultOrARefusal(t *testing.T) {
	start := func() *madeup.Report { return madeup.New().Cubin(madeup.Transpose(t)) }
	withCubin := func(code []byte) []byte {
		cubin := madeup.Transpose(t)
		cubin.Code = code
		return madeup.New().Cubin(cubin).Launch(madeup.LaunchOf(madeup.Plain, 1)).Bytes
	}
	withCounters := func(instructions uint64, reasons int) []byte {
		launch, ones := madeup.LaunchOf(madeup.Plain, 1), map[uint64]uint64{}
		for i := range instructions {
			ones[16*i] = 1
		}
		for reason := range reasons {
			launch.Counters[fmt.Sprint("smsp__pcsamp_warps_issue_stalled_", reason)] = ones
		}
		return start().Launch(launch).Bytes
	}
	manyLaunches := func() []byte {
		launch := madeup.Launch{Name: madeup.Plain, Reference: 1}
		r := start().Launch(launch)
		before := len(r.Bytes)
		return append(r.Bytes, bytes.Repeat(r.Launch(launch).Bytes[before:], 300_000)...)
	}
	// A line program of version 2 with no files, in which each byte makes a row.
	program := "\x02\x00\x07\x00\x00\x00\x01\x01\x00\x01\x01\x00\x00" + strings.Repeat("\x02", 4e6)
	table := string(binary.LittleEndian.AppendUint32(nil, uint32(len(program)))) + program
	manyRows := build.Object(build.Named(".debug_line", table), build.Named(".nv_debug_line_sass", table))
	for _, c := range []struct {
		name   string
		report func() []byte
		want   string
	}{
		{"a false length", func() []byte { return binary.LittleEndian.AppendUint32(start().Bytes, 50<<20) }, "cut short"},
		{"a length past the limit", func() []byte { return binary.LittleEndian.AppendUint32(start().Bytes, 1<<31) }, "limit of"},
		{"a huge cubin", func() []byte { return withCubin(slices.Concat(madeup.Transpose(t).Code, make([]byte, 250<<20))) }, "limit"},
		{"much PTX", func() []byte { return withCubin(build.Cubin("k", strings.Repeat("// sixteen bytes\n", 3e6))) }, "limit"},
		{"many lines", func() []byte { return withCubin(build.Cubin("k", strings.Repeat(";\n", 16e6))) }, "limit"},
		{"many rows", func() []byte { return withCubin(manyRows) }, "limit"},
		{"many launches", manyLaunches, "limit"},
		{"many instructions", func() []byte { return withCounters(600_000, 1) }, "limit"},
		{"many stalls", func() []byte { return withCounters(520_000, 9) }, "limit"},
		{"counters just within the limits", func() []byte { return withCounters(520_000, 8) }, "4,161,000 samples"},
	} {
		report := c.report()
		for _, command := range []string{"hot", "stats"} {
			cmd := exec.Command("sh", "-c", `ulimit -v 2097152 && exec ptxview "$@" -`, "sh", command)
			cmd.Stdin = bytes.NewReader(report)
			output, _ := cmd.CombinedOutput()
			crashed := bytes.Contains(output, []byte("goroutine ")) || cmd.ProcessState.ExitCode() < 0
			if crashed || command == "hot" && !bytes.Contains(output, []byte(c.want)) {
				t.Errorf("%s, %s: want %q:\n%.1500s", c.name, command, c.want, output)
			}
		}
	}
}
