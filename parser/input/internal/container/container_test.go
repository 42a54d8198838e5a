package container_test

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"ptxview/parser/input/internal/container"
	"ptxview/testdata/fixture"
	build "ptxview/testdata/fixture/containertest"
)

// describe gives a line for each PTX entry and each error.
func describe(data []byte) []string {
	var lines []string
	file := bytes.NewReader(data)
	for entry, err := range container.Entries(file, file.Size()) {
		var text []byte
		if err == nil && entry.Kind != container.PTX || entry.Size > 1<<20 {
			continue
		}
		if err == nil {
			text, err = container.Text(file, entry)
		}
		if err != nil {
			text = []byte("error: " + err.Error())
		}
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("%s %s %s", entry.Member, entry.Target, text)))
	}
	return lines
}

func TestLayoutsAndDamage(t *testing.T) {
	one, two := build.Entry(80, build.Zstd, "", "one"), build.Entry(90, build.LZ4, "", "two")
	fat, object := build.Fat(one), build.ELF(build.Fat(one, two), 1)
	for name, test := range map[string]struct {
		data []byte
		want []string // the start of each line
	}{
		"padding between fat binaries": {slices.Concat(fat, make([]byte, 100_001), build.Fat(two)), []string{"sm_80 one", "sm_90 two"}},
		"sections that overlap":        {build.ELF(fat, 70_000), []string{"sm_80 one"}},
		"no section table":             {build.Lie(object, 40, 0), []string{"sm_80 one", "sm_90 two"}},
		"section table cut off":        {object[:len(object)-10], []string{"error: the ELF section table is damaged", "sm_80 one", "sm_90 two"}},
		"too many sections":            {build.Lie(object, len(object)-3*64+32, 1<<58), []string{"error: the ELF section table is damaged", "sm_80 one", "sm_90 two"}},
		"ELF header cut short":         {object[:20], []string{"error: the ELF header is cut short"}},
		"GNU and BSD long names": {
			build.Archive(build.Member("/", []byte("odd")), build.Member("//", []byte("x.o/\na very long member name.o/\n")),
				build.Member("/5", build.ELF(fat, 1)), build.Member("#1/8", append([]byte("bsd.o\x00\x00\x00"), fat...))),
			[]string{"a very long member name.o sm_80 one", "bsd.o sm_80 one"},
		},
		"a member's size lies": {
			build.Archive(bytes.Replace(build.Member("a.o/", []byte("12345678")), []byte("8  "), []byte("-1 "), 1), build.Member("b.o/", fat)),
			[]string{"error: the archive member at byte 8 has a damaged header", "sm_80 one"},
		},
		"archive cut short": {
			build.Archive(build.Member("a.o/", object))[:68+len(object)-3*64],
			[]string{"a.o  error: the archive is cut short", "a.o  error: the ELF section table", "a.o sm_80 one", "a.o sm_90 two"},
		},
		"a fat binary's size lies": {slices.Concat(build.Lie(fat, 8, 1<<63), build.Fat(two)), []string{"error: the fat binary at byte 0 is cut short", "sm_80 one", "sm_90 two"}},
		"an entry's size lies": {
			slices.Concat(build.Fat(build.Lie(one, build.PaddedSizeAt, 1<<64-64)), build.Fat(two)),
			[]string{"error: the sm_80 entry at byte 16 is cut short", "sm_90 two"},
		},
		"an entry of no size": {build.Fat(build.Lie(one, build.HeaderSizeAt, 0)), []string{"error: the entry at byte 16 has a damaged header"}},
		"more text than claimed": {
			build.Fat(build.Lie(one, build.SizeAt, 2), build.Lie(two, build.SizeAt, 2), two),
			[]string{"sm_80 error: it holds more than the 2 bytes", "sm_90 error: its LZ4 data is damaged", "sm_90 two"},
		},
		"less text than claimed": {
			build.Fat(build.Lie(one, build.SizeAt, 99), build.Lie(two, build.SizeAt, 99)),
			[]string{"sm_80 error: it holds 4 bytes, but its header claims 99", "sm_90 error: it holds 4 bytes"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			if got := describe(test.data); !slices.EqualFunc(got, test.want, strings.HasPrefix) {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestEndlessDamageIsGivenUpOn(t *testing.T) {
	got := describe(bytes.Repeat(build.Fat()[:6], 100_000))
	if len(got) != 101 || got[100] != "error: gave up after 100 errors" {
		t.Errorf("got %d lines, the last %q", len(got), got[len(got)-1])
	}
}

func TestWhatIsStoredComesBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var members [][]byte
		var want []string
		for i := range rapid.IntRange(0, 4).Draw(t, "members") {
			var content []byte
			for _, text := range rapid.SliceOfN(rapid.StringMatching(`(ld|st|;|%r1){1,40}`), 0, 3).Draw(t, "texts") {
				compression := rapid.SampledFrom([]uint64{build.Plain, build.LZ4, build.Zstd}).Draw(t, "compression")
				content = append(content, make([]byte, rapid.IntRange(0, 300).Draw(t, "padding"))...)
				content = append(content, build.Fat(build.Entry(75, compression, "k.cu", text))...)
				want = append(want, fmt.Sprintf("%d.o sm_75 %s", i, text))
			}
			members = append(members, build.Member(fmt.Sprintf("%d.o/", i), build.ELF(content, 1)))
		}
		if got := describe(build.Archive(members...)); !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

// Whatever the bytes, the walk ends, and its entries lie inside the file without
// overlapping, so that the work is linear.
func FuzzEntries(f *testing.F) {
	for _, name := range []string{"suffixes.fatbin", "lineinfo.fatbin", "lto.o"} {
		f.Add([]byte(fixture.Read(f, fixture.Sample(filepath.Join("binaries", name)))))
	}
	fat := build.Fat(build.Entry(80, build.Zstd, "k.cu", "ret;ret;ret;"), build.Entry(90, build.LZ4, "", strings.Repeat("ret;", 20)), build.Entry(75, build.Plain, "", "ret;"))
	f.Add(fat)
	f.Add(build.ELF(fat, 2))
	data := build.Named(".rdata", slices.Concat([]byte("// a\n.version 8.0\n"), fat, build.Cubin("k", "ret;")))
	f.Add(build.Object(data))
	f.Add(build.WindowsProgram(data, build.Named(".nv_fatb", fat)))
	f.Add(build.WindowsObject(data, build.Named("__nv_relfatbin", fat)))
	f.Add(build.Archive(build.Member("//", []byte("long.o/\n")), build.Member("/0", build.ELF(fat, 1)), build.Member("#1/2", append([]byte("ab"), fat...))))
	f.Fuzz(func(t *testing.T, data []byte) {
		var entries []container.Entry
		for entry, err := range container.Entries(bytes.NewReader(data), int64(len(data))) {
			if err == nil {
				entries = append(entries, entry)
			}
		}
		slices.SortStableFunc(entries, func(a, b container.Entry) int { return cmp.Compare(a.Offset, b.Offset) })
		var end uint64
		for _, entry := range entries {
			if uint64(entry.Offset) < end || uint64(entry.Offset)+entry.Stored > uint64(len(data)) {
				t.Fatalf("%+v lies outside bytes %d to %d", entry, end, len(data))
			}
			end = uint64(entry.Offset) + entry.Stored
		}
		describe(data)
	})
}
