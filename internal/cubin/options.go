package cubin

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
)

// toolNote starts each note of .note.nv.tkinfo, which CUDA 13 writes for each tool that
// had a hand in the cubin. The offsets count in the strings that follow it.
type toolNote struct {
	OwnerSize, Size, Type        uint32
	Owner                        [12]byte
	Version                      uint32
	Object, Tool, Release, Build uint32
	Options                      uint32
}

const (
	maxNotes = 1 << 20
	// noteLead is what a note's Size leaves out.
	noteLead = 24
)

// Options returns what ptxas was given besides the target, spelled as a fat binary
// records it. It reports false unless the cubin tells, alike for all its modules.
func (f File) Options() ([]string, bool) {
	section, _ := f.Section(".note.nv.tkinfo")
	if section.Size > maxNotes {
		return nil, false
	}
	notes, _ := f.Read(section)
	var runs []string
	for {
		var note toolNote
		start, err := binary.Decode(notes, binary.LittleEndian, &note)
		end := noteLead + int64(note.Size)
		if err != nil || end < int64(start) || end > int64(len(notes)) {
			break
		}
		if stringAt(notes[start:end], note.Tool) == "ptxas" {
			runs = append(runs, stringAt(notes[start:end], note.Options))
		}
		notes = notes[end:]
	}
	if len(slices.Compact(runs)) != 1 {
		return nil, false
	}
	return respell(strings.Fields(runs[0])), true
}

func stringAt(table []byte, offset uint32) string {
	text, _, _ := bytes.Cut(table[min(int64(offset), int64(len(table))):], []byte{0})
	return string(text)
}

// respell joins each option with its value.
func respell(words []string) (options []string) {
	for i, word := range words {
		value := ""
		if i+1 < len(words) && words[i+1][0] != '-' {
			value = words[i+1]
		}
		switch {
		case word[0] != '-' || word == "-arch" || word == "-m":
		case word == "-c":
			options = append(options, "--compile-only")
		case word == "-lineinfo":
			options = append(options, "--generate-line-info")
		case word == "-O" || value == "":
			options = append(options, word+value)
		default:
			options = append(options, word+"="+value)
		}
	}
	return options
}
