package input_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"

	"ptxview/model"
	"ptxview/parser/input"
	"ptxview/testdata/fixture"
	build "ptxview/testdata/fixture/containertest"
)

const module = ".version 8.0\n.target sm_80 // café\n"

// An outcome is one thing that Texts yielded, read to its end.
type outcome struct {
	*input.Text
	content string
	err     error
}

func read(t *testing.T, options input.Options, paths ...string) []outcome {
	t.Helper()
	var all []outcome
	for text, err := range input.Texts(t.Context(), paths, options) {
		var content []byte
		if err == nil {
			content, err = io.ReadAll(text)
		}
		all = append(all, outcome{text, string(content), err})
	}
	return all
}

func pipe(t *testing.T, data []byte) []outcome {
	t.Helper()
	return read(t, input.Options{Stdin: bytes.NewReader(data)}, input.Stdin)
}

func write(t *testing.T, path string, content []byte) string {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(path), 0o700))
	must(t, os.WriteFile(path, content, 0o600))
	return path
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func binary(name string) string { return fixture.Sample(filepath.Join("binaries", name)) }

func gzipped(data []byte) []byte {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write(data)
	_ = w.Close()
	return out.Bytes()
}

func zstded(data []byte) []byte {
	w, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1))
	return w.EncodeAll(data, nil)
}

func TestEveryWrappingGivesTheSameText(t *testing.T) {
	text := strings.Repeat(module, 4000)
	utf16 := func(order unicode.Endianness) []byte {
		data, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
		return data
	}
	fat := build.Fat(build.Entry(80, build.LZ4, "", text))
	for name, data := range map[string][]byte{
		"plain":          []byte(text),
		"BOM":            []byte("\ufeff" + text),
		"UTF-16LE":       utf16(unicode.LittleEndian),
		"UTF-16BE":       utf16(unicode.BigEndian),
		"gzip":           gzipped([]byte(text)),
		"gzip in parts":  append(gzipped([]byte(text[:99])), gzipped([]byte(text[99:]))...),
		"zstd of UTF-16": zstded(utf16(unicode.LittleEndian)),
		"fat binary":     fat,
		"gzipped object": gzipped(build.ELF(fat, 1)),
	} {
		t.Run(name, func(t *testing.T) {
			path := write(t, filepath.Join(t.TempDir(), "größe 1.ptx"), data)
			got := read(t, input.Options{Stdin: iotest.HalfReader(bytes.NewReader(data))}, path, input.Stdin)
			if len(got) != 2 {
				t.Fatalf("got %d texts", len(got))
			}
			for _, o := range got {
				if o.err != nil || o.content != text || o.Modified.IsZero() != (o.Input == input.Stdin) {
					t.Errorf("got %d bytes from %+v, and %v", len(o.content), o.Text, o.err)
				}
			}
		})
	}
}

func TestBytesThatAreNotUTF8PassUnchanged(t *testing.T) {
	for _, text := range []string{"", "x", "// caf\xe9\r\n\x00\x00", "MZ: ret;"} {
		if got := pipe(t, []byte(text)); len(got) != 1 || got[0].err != nil || got[0].content != text {
			t.Errorf("%q became %+v", text, got)
		}
	}
}

func TestFailuresSayWhatToDo(t *testing.T) {
	sample := func(name string) []byte { return []byte(fixture.Read(t, binary(name))) }
	entry := build.Entry(80, build.Zstd, "", module)
	for _, test := range []struct {
		data  []byte
		want  string
		noPTX bool
	}{
		{sample("sass-only.o"), "-: no PTX: it holds only machine code (SASS) for sm_80; nvcc keeps the PTX with -gencode arch=compute_80,code=compute_80", true},
		{sample("lto.o"), "-: no PTX: it holds only LTO IR for sm_80; nvcc keeps", true},
		{sample("library.cubin"), "-: no PTX: it holds only machine code (SASS); a cubin keeps its PTX", true},
		{build.ELF(nil, 0), "-: no PTX: the binary holds no GPU code", true},
		{build.WindowsProgram(), "-: no PTX: the binary holds no GPU code", true},
		{[]byte("BZh11AY&SY\x00\x9f"), "-: it holds no PTX that can be read: it starts with `BZh11AY&SY\\x00\\x9f`", false},
		{[]byte("!<thin>\n"), "-: a thin archive", false},
		{gzipped([]byte(module))[:30], "-: the gzip data is cut short", false},
		{zstded([]byte(module))[:30], "-: the zstd data is cut short", false},
		{gzipped(gzipped(gzipped([]byte(module)))), "-: it is compressed more than 2 times over", false},
		{[]byte("\x28\xb5\x2f\xfd\x00\xa8\x01\x00\x00"), "-: the zstd window is past the limit of 128 MiB", false},
		{build.Archive(build.Member("k.o/", build.Fat(build.Lie(entry, build.SizeAt, 1<<63)))), "-(k.o): module 0 (sm_80): it claims 9223372036854775808 bytes, past the limit", false},
	} {
		got := pipe(t, test.data)
		var failure *input.Error
		if len(got) != 1 || !errors.As(got[0].err, &failure) || !strings.HasPrefix(failure.Error(), test.want) || errors.Is(failure, input.ErrNoPTX) != test.noPTX {
			t.Errorf("got %v, want %q", got, test.want)
		}
	}
}

func TestBombsAreRefused(t *testing.T) {
	block := strings.Repeat("ret;\n", 1<<20)
	for name, data := range map[string][]byte{
		"file":   bytes.Repeat(zstded([]byte(block)), 1000),
		"zip":    build.Zip(build.Named("k.ptx", strings.Repeat(block, 20))),
		"cubins": build.Fat(slices.Repeat([][]byte{build.AsCubin(build.Entry(80, build.Zstd, "", block))}, 1000)...),
		"nested": build.Tar(slices.Repeat([]build.File{build.Named("k.ptx.zst", zstded([]byte(block)))}, 100)...),
		"binary": build.Fat(slices.Repeat([][]byte{build.Entry(80, build.Zstd, "", block)}, 1000)...),
	} {
		var total int64
		var last error
		for text, err := range input.Texts(t.Context(), []string{input.Stdin}, input.Options{Stdin: bytes.NewReader(data)}) {
			if last = err; err == nil {
				var n int64
				n, last = io.Copy(io.Discard, text)
				total += n
			}
		}
		most := max(250*int64(len(data)), 60<<20)
		if name == "file" {
			most = 2 << 20
		}
		if total > most || last == nil || !strings.Contains(last.Error(), "expands past the limit") {
			t.Errorf("%s: read %d bytes, then %v", name, total, last)
		}
	}
}

func TestTextThatOnlyLooksLikeABombIsRead(t *testing.T) {
	text := strings.Repeat(module, 200_000)
	if got := pipe(t, zstded([]byte(text))); len(got) != 1 || got[0].err != nil || got[0].content != text {
		t.Errorf("got %d bytes and %v", len(got[0].content), got[0].err)
	}
}

func TestAFailureLeavesTheRest(t *testing.T) {
	good := build.Entry(80, build.Zstd, "", module)
	path := write(t, filepath.Join(t.TempDir(), "k.fatbin"), build.Fat(good, build.Lie(good, 70, 0), good))
	got := read(t, input.Options{}, "absent.ptx", path)
	if len(got) != 4 || !errors.Is(got[0].err, fs.ErrNotExist) || got[1].content != module ||
		!strings.Contains(fmt.Sprint(got[2].err), "module 1 (sm_80)") || got[3].content != module || got[3].Index != 2 {
		t.Errorf("got %v", got)
	}
}

func TestArchKeepsIndexesAndPassesOverDamageElsewhere(t *testing.T) {
	damaged := build.Lie(build.Entry(75, build.Zstd, "", module), 64, 0)
	data := append(build.Fat(damaged), fixture.Read(t, binary("suffixes.fatbin"))...)
	var skipped []string
	got := read(t, input.Options{
		Stdin:   bytes.NewReader(data),
		Wanted:  func(target string) bool { return model.MatchesArch(target, "sm_100") },
		Skipped: func(_ model.Origin, target string) { skipped = append(skipped, target) },
	}, input.Stdin)
	if len(got) != 1 || got[0].Index != 2 || got[0].Target != "sm_100f" || !strings.Contains(got[0].content, ".target sm_100f") {
		t.Errorf("got %v", got)
	}
	if want := []string{"sm_75", "sm_90a", "sm_120"}; !slices.Equal(skipped, want) {
		t.Errorf("skipped %v, want %v", skipped, want)
	}
}

func TestProgressRisesToTheTotal(t *testing.T) {
	var progress input.Progress
	var before int64
	paths := []string{binary("mixed.a"), fixture.Sample("saxpy.ptx")}
	size := int64(len(fixture.Read(t, paths[0]) + fixture.Read(t, paths[1])))
	for range input.Texts(t.Context(), paths, input.Options{Progress: &progress}) {
		done, total := progress.Bytes()
		if done < before || total != size {
			t.Errorf("%d of %d, after %d", done, total, before)
		}
		before = done
	}
	if done, _ := progress.Bytes(); done != size {
		t.Errorf("ended at %d of %d", done, size)
	}
	read(t, input.Options{Progress: &progress, Stdin: strings.NewReader(module)}, paths[0], input.Stdin)
	if _, total := progress.Bytes(); total != 0 {
		t.Errorf("a pipe has the total %d", total)
	}
}

func TestASlowPipeDeliversWhatHasCome(t *testing.T) {
	stdin, feed := io.Pipe()
	defer feed.Close() //nolint:errcheck // never fails
	go func() { _, _ = io.WriteString(feed, module) }()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var errs []error
	for text, err := range input.Texts(ctx, []string{input.Stdin, input.Stdin}, input.Options{Stdin: stdin}) {
		if err == nil {
			buffer := make([]byte, 1<<20)
			if n, _ := text.Read(buffer); string(buffer[:n]) != module {
				t.Errorf("read %q", buffer[:n])
			}
			go cancel()
			_, err = text.Read(buffer)
		}
		errs = append(errs, err)
	}
	if len(errs) != 2 || !errors.Is(errs[0], context.Canceled) || !errors.Is(errs[1], context.Canceled) {
		t.Errorf("got %v", errs)
	}
}

func TestATextEndsWithItsIteration(t *testing.T) {
	var kept []*input.Text
	for text, err := range input.Texts(t.Context(), []string{binary("mixed.a")}, input.Options{}) {
		must(t, err)
		if kept = append(kept, text); len(kept) == 2 {
			break
		}
	}
	for _, text := range kept {
		if _, err := text.Read(make([]byte, 1)); !errors.Is(err, fs.ErrClosed) {
			t.Errorf("a late read gave %v", err)
		}
	}
}

func TestAPipedBinaryLeavesNoFile(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData", "TMPDIR"} {
		t.Setenv(name, home)
	}
	if got := pipe(t, []byte(fixture.Read(t, binary("library.so")))); len(got) != 4 {
		t.Errorf("got %v", got)
	}
	must(t, filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			t.Errorf("%s is left", path)
		}
		return err
	}))
}

func ExampleTexts() {
	paths := []string{"../../testdata/binaries/mixed.a"}
	for text, err := range input.Texts(context.Background(), paths, input.Options{Wanted: func(target string) bool { return target == "sm_80" }}) {
		if err != nil {
			fmt.Println(err)
			continue
		}
		size, _ := io.Copy(io.Discard, text)
		fmt.Println(text.Index, text.Member, text.Target, size)
	}
	// Output:
	// 1 nvcc13-none.o sm_80 1225
	// 3 nvcc12-default.o sm_80 1225
	// 5 nvcc13-rdc.o sm_80 3564
}
