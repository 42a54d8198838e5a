//go:build unix

package main

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"google.golang.org/protobuf/encoding/protowire"
)

const noNsight = "no Nsight Compute in $PTXVIEW_NCU"

// inNsight returns the path of one of Nsight Compute's files, or "" if it is not installed.
func inNsight(name string) string {
	if folder := os.Getenv("PTXVIEW_NCU"); folder != "" {
		return filepath.Join(folder, name)
	}
	return ""
}

func (b *bench) hot() error {
	r := row{work: "`hot`, every line of a sample report", peer: "`ncu --import --page source`", targets: []target{faster(5)}}
	report := inNsight("extras/samples/instructionMix/sobelDouble.ncu-rep")
	if report == "" {
		return b.skip(r.work, noNsight)
	}
	theirs := program(inNsight("ncu"), "--import", report, "--page", "source")
	return b.race(r, b.probe(b.ours("hot", "--limit", "0", report)), b.probe(theirs))
}

var launchInHeader = regexp.MustCompile(`^.*launch \d+: `)

func (b *bench) manyLaunches() error {
	const launches = 10_000
	small := underMemory(300 * megabyte)
	r := row{work: "`hot`, a report of 10,000 launches", targets: []target{small}}
	sample := inNsight("extras/samples/uncoalescedGlobalAccesses/addConstDouble.ncu-rep")
	if sample == "" {
		return b.skip(r.work, noNsight)
	}
	report, err := b.write("many.ncu-rep", func(w io.Writer) error { return repeatLaunch(w, sample, launches) })
	if err != nil {
		return err
	}
	defer os.Remove(report) //nolint:errcheck // the folder goes at the end
	err = b.race(r, b.probe(b.ours("hot", report)))
	if err != nil {
		return err
	}
	r = row{work: "The explorer on it, until its first launch shows", targets: []target{under(100 * time.Millisecond)}}
	err = b.race(r, timeOnly(until(b.ours(report), "a launch", launchInHeader.MatchString)))
	if err != nil {
		return err
	}
	r = row{work: "The explorer on it, until all have loaded", targets: []target{small}}
	return b.race(r, until(b.ours(report), "all launches", loaded))
}

// repeatLaunch writes a report of one launch, and then its block again until there are so many.
func repeatLaunch(w io.Writer, path string, launches int) error {
	report, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	block := launchBlock(report)
	if block == nil {
		return errors.New("the sample has no launch")
	}
	_, err = w.Write(report)
	for i := 1; i < launches && err == nil; i++ {
		_, err = w.Write(block)
	}
	return err
}

// launchBlock returns the first block with a launch in a sound report. Its header loses the
// metrics' names, which a report has only once.
func launchBlock(report []byte) []byte {
	const magic, resultsField, namesField, sizeField = "NVR\x00", 2, 4, 5
	rest := report[len(magic):]
	take := func(size uint64) (taken []byte) {
		taken, rest = rest[:size], rest[size:]
		return taken
	}
	message := func() []byte { return take(uint64(binary.LittleEndian.Uint32(take(4)))) }
	message() // the file's header
	for len(rest) > 0 {
		var kept []byte
		numbers := map[protowire.Number]uint64{}
		for header := message(); len(header) > 0; {
			field, _, size := protowire.ConsumeField(header)
			numbers[field], _ = protowire.ConsumeVarint(header[protowire.SizeTag(field):])
			if field != namesField {
				kept = append(kept, header[:size]...)
			}
			header = header[size:]
		}
		payload := take(numbers[sizeField])
		if numbers[resultsField] > 0 {
			return slices.Concat(binary.LittleEndian.AppendUint32(nil, uint32(len(kept))), kept, payload)
		}
	}
	return nil
}
