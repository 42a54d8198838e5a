package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"ptxview/testdata/fixture"
	build "ptxview/testdata/fixture/containertest"
)

const plainHeader = ".version 8.0\n.target sm_80\n.address_size 64\n"

// exitOf runs ptxview in a folder, and returns its exit code and all that it printed.
func exitOf(folder string, args ...string) (int, string) {
	cmd := exec.Command("ptxview", args...)
	cmd.Dir = folder
	output, _ := cmd.CombinedOutput()
	return cmd.ProcessState.ExitCode(), string(output)
}

func plant(t rapid.TB, path string, content []byte) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600)); err != nil {
		t.Fatal(err)
	}
}

func through[W io.WriteCloser](wrap func(io.Writer) W) func([]byte) []byte {
	return func(data []byte) []byte {
		var out bytes.Buffer
		w := wrap(&out)
		_, _ = w.Write(data)
		_ = w.Close()
		return out.Bytes()
	}
}

type wrapping struct {
	name string
	wrap func([]byte) []byte
}

func (w wrapping) GoString() string { return w.name }

func prefixed(prefix string) func([]byte) []byte {
	return func(data []byte) []byte { return append([]byte(prefix), data...) }
}

func fatOf(data []byte) []byte { return build.Fat(build.Entry(80, build.LZ4, "", string(data))) }

func cubinOf(data []byte) []byte { return build.Cubin("k", string(data)) }

func inSection(binary func(...build.File) []byte, name string, form func([]byte) []byte) func([]byte) []byte {
	return func(data []byte) []byte { return binary(build.Named(name, form(data))) }
}

var (
	unchanged = wrapping{"as it is", bytes.Clone}
	texts     = []wrapping{
		unchanged,
		{"under comments", prefixed(strings.Repeat("// a comment\n", 1000) + "/* and\n more */")},
		{"under a warning", prefixed("nvcc warning : something\n")},
		{"with a mark", prefixed("\uFEFF")},
		{"UTF-16", func(data []byte) []byte {
			data, _ = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(data)
			return data
		}},
		{"CR", func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("\n"), []byte("\r")) }},
		{"fat", func(data []byte) []byte { return build.Fat(build.Entry(80, build.Zstd, "", string(data))) }},
		{"object", func(data []byte) []byte { return build.ELF(build.Fat(build.Entry(80, build.LZ4, "", string(data))), 1) }},
		{"in data", inSection(build.Object, ".rodata", fatOf)},
		{"DLL", inSection(build.WindowsProgram, ".nv_fatb", fatOf)},
		{"Windows object", inSection(build.WindowsObject, ".rdata", fatOf)},
		{"C string", inSection(build.Object, ".rodata", func(data []byte) []byte { return append(data, 0) })},
		{"cubin", cubinOf},
		{"cubin in data", inSection(build.Object, ".data", cubinOf)},
		{"cubin beside other PTX", func(data []byte) []byte {
			clean := build.Entry(80, build.Plain, "", plainHeader+".entry k() { ret; }")
			return build.Fat(build.AsCubin(build.Entry(80, build.Zstd, "k.cu", string(cubinOf(data)))), clean)
		}},
		{"cut cubin", func(data []byte) []byte { return cubinOf(data)[:100] }},
		{"CuPy", prefixed(strings.Repeat("5a", 20))},
		{"no-break spaces", func(data []byte) []byte { return bytes.ReplaceAll(data, []byte("; "), []byte(";\u00a0")) }},
		{"damaged in data", inSection(build.Object, ".rodata", func(data []byte) []byte { return build.Lie(fatOf(data), 16, 0) })},
		{"damaged entry", func(data []byte) []byte {
			return build.Fat(build.Lie(build.Entry(80, build.Zstd, "", string(data)), 64, 0))
		}},
	}
	packings = []wrapping{
		unchanged,
		{"gzip", through(gzip.NewWriter)},
		{"LZ4", through(lz4.NewWriter)},
		{"zstd", through(func(w io.Writer) *zstd.Encoder {
			encoder, _ := zstd.NewWriter(w, zstd.WithEncoderConcurrency(1))
			return encoder
		})},
		{"cut gzip", func(data []byte) []byte { return through(gzip.NewWriter)(data)[:24] }},
		{"cut LZ4", func(data []byte) []byte { return through(lz4.NewWriter)(data)[:11] }},
		{"second LZ4 frame", func(data []byte) []byte {
			return slices.Concat(through(lz4.NewWriter)(data[:len(data)/2]), through(lz4.NewWriter)(data[len(data)/2:]))
		}},
		{"xz", prefixed("\xfd7zXZ\x00")},
		{"zip", func(data []byte) []byte { return build.Zip(build.Named("p/planted", data)) }},
		{"tar", func(data []byte) []byte { return build.Tar(build.Named("p/planted", data)) }},
		{"cut zip", func(data []byte) []byte { return build.Zip(build.Named("planted", data))[:60] }},
		{"cut tar", func(data []byte) []byte { return build.Tar(build.Named("planted", data))[:520] }},
		{"member", func(data []byte) []byte {
			clean := build.Fat(build.Entry(80, build.Plain, "", plainHeader+".entry member() { ret; }"))
			return build.Archive(build.Member("clean.o/", clean), build.Member("planted/", data))
		}},
	}
)

// plantedCode draws a module whose kernel k reaches an f64 instruction.
func plantedCode(t *rapid.T) string {
	const f64 = "{ .reg .f64 %d; add.f64 %d, %d, %d; }"
	return plainHeader + rapid.SampledFrom([]string{
		".entry k() " + f64,
		".func a() " + f64 + " .func b() { call a; } .entry k() { call b; }",
		".func a() " + f64 + " .global .u64 t[1] = {a}; .entry k() { .reg .b64 %p; ld.global.u64 %p, [t]; call %p, t; }",
		".entry k() {\n.file 1 \"k.c\"\n" + f64 + "}",
		".entry k() { ret; } }\n" + f64,
	}).Draw(t, "code") + "\n"
}

func TestAPlantedInstructionNeverLeavesAGuardAtZero(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		folder := t.TempDir()
		plant(rt, filepath.Join(folder, "clean.ptx"), []byte(plainHeader+".entry k0() { ret; }"))
		args := []string{"check", ".", "--forbid", "is:f64"}
		content := []byte(fixture.Read(t, fixture.Sample("binaries/sass-only.o")))
		if rapid.IntRange(0, 5).Draw(rt, "has PTX") > 0 {
			content = rapid.SampledFrom(texts).Draw(rt, "form").wrap([]byte(plantedCode(rt)))
			args = append(args, rapid.SampledFrom([][]string{nil, {"--function", "^k"}}).Draw(rt, "selection")...)
		}
		for _, packing := range rapid.SliceOfN(rapid.SampledFrom(packings), 1, 3).Draw(rt, "packings") {
			content = packing.wrap(content)
		}
		if code, output := exitOf(folder, args...); code != 0 {
			rt.Fatalf("the clean folder gave %d: %s", code, output)
		}
		name := rapid.SampledFrom([]string{"k.ptx", "k.txt", "sub/k", "k.o", ".hidden/k.s"}).Draw(rt, "name")
		plant(rt, filepath.Join(folder, name), content)
		if code, output := exitOf(folder, args...); code != 1 && code != 2 {
			rt.Fatalf("exit code %d: %s", code, output)
		}
	})
}

func TestShufflingIsNoChange(t *testing.T) {
	t.Parallel()
	type entry struct {
		constant, stages int
		functions        []string
	}
	anyEntry := rapid.Custom(func(t *rapid.T) entry {
		e := entry{constant: rapid.IntRange(0, 2).Draw(t, "constant"), stages: rapid.IntRange(1, 2).Draw(t, "stages")}
		for _, name := range rapid.SliceOfDistinct(rapid.SampledFrom([]string{"a", "b", "c"}), rapid.ID).Draw(t, "names") {
			body := strings.Repeat("ld.const.u32 %r, [v]; ", rapid.IntRange(0, 2).Draw(t, "loads"))
			e.functions = append(e.functions, fmt.Sprintf(".entry %s() { .reg .b32 %%r; %s}\n", name, body))
		}
		return e
	})
	rapid.Check(t, func(rt *rapid.T) {
		folder := t.TempDir()
		entries := rapid.SliceOfN(anyEntry, 1, 6).Draw(rt, "entries")
		for _, side := range []string{"old", "new"} {
			for i, e := range rapid.Permutation(entries).Draw(rt, "order") {
				stem := filepath.Join(folder, side, strconv.Itoa(i), "k")
				functions := strings.Join(rapid.Permutation(e.functions).Draw(rt, "functions"), "")
				plant(rt, stem+".ptx", fmt.Appendf(nil, "%s.const .u32 v = %d;\n%s", plainHeader, e.constant, functions))
				plant(rt, stem+".json", fmt.Appendf(nil, `{"num_warps": 4, "num_stages": %d}`, e.stages))
				when := time.Unix(rapid.Int64Range(1, 1e9).Draw(rt, "time"), 0)
				if err := os.Chtimes(stem+".ptx", when, when); err != nil {
					rt.Fatal(err)
				}
			}
		}
		if code, output := exitOf(folder, "diff", "old", "new"); code != 0 {
			rt.Fatalf("exit code %d: %s", code, output)
		}
	})
}

func TestNoCommandChangesAnInput(t *testing.T) {
	t.Parallel()
	module := []byte(plainHeader + ".entry k() { ret; }\n")
	files := map[string][]byte{
		"d/k.ptx": module, "d/k.0.sm_80.ptx": module, "d/k.txt": module,
		"d/t.ptx": module, "d/t.json": []byte(`{"num_warps": 4}`),
		"d/k.o": build.Fat(build.Entry(80, build.Plain, "", string(module))),
	}
	targets := append(slices.Sorted(maps.Keys(files)), "d", "d/../d/k.ptx", "hard")
	rapid.Check(t, func(rt *rapid.T) {
		folder := t.TempDir()
		for name, content := range files {
			plant(rt, filepath.Join(folder, name), content)
		}
		if err := os.Link(filepath.Join(folder, "d/k.ptx"), filepath.Join(folder, "hard")); err != nil {
			rt.Fatal(err)
		}
		command := rapid.SampledFrom([]string{"export", "extract"}).Draw(rt, "command")
		args := []string{command, "d", "-o", rapid.SampledFrom(targets).Draw(rt, "target"), "--force"}
		if code, output := exitOf(folder, args...); code != 2 {
			rt.Fatalf("exit code %d: %s", code, output)
		}
		for name, content := range files {
			if now, _ := os.ReadFile(filepath.Join(folder, name)); !bytes.Equal(now, content) {
				rt.Fatalf("%s has changed", name)
			}
		}
	})
}

func TestRecordedOptionsAreCompared(t *testing.T) {
	folder := t.TempDir()
	entry := build.Entry(80, build.Plain, "", plainHeader+".entry k() { ret; }")
	for name, options := range map[string]string{"free": "", "verbose": "-v ", "bound": " -maxrregcount=32 "} {
		plant(t, filepath.Join(folder, name), build.Fat(build.WithOptions(entry, options)))
	}
	for other, want := range map[string]int{"verbose": 0, "bound": 1} {
		if code, output := exitOf(folder, "diff", "free", other); code != want {
			t.Errorf("%s: exit code %d: %s", other, code, output)
		}
	}
}

func TestAnLZ4FileGivesWhatItsTextDoes(t *testing.T) {
	folder := t.TempDir()
	plant(t, filepath.Join(folder, "k.ptx.lz4"), through(lz4.NewWriter)([]byte(fixture.Read(t, fixture.Sample("saxpy.ptx")))))
	_, want := exitOf(folder, "stats", fixture.Sample("saxpy.ptx"))
	if code, got := exitOf(folder, "stats", "k.ptx.lz4"); code != 0 || got != want {
		t.Errorf("exit code %d: %s", code, got)
	}
}
