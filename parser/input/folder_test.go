package input_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"ptxview/model"
	"ptxview/parser/input"
	"ptxview/testdata/fixture"
	build "ptxview/testdata/fixture/containertest"
)

// names gives each outcome's path within folder, and what kind of error it is.
func names(folder string, outcomes []outcome) []string {
	var all []string
	for _, o := range outcomes {
		var failure *input.Error
		var name string
		var gap *model.Gap
		switch {
		case errors.As(o.err, &gap):
			name = gap.Input + " not read"
		case !errors.As(o.err, &failure):
			name = o.Input
		case errors.Is(failure, input.ErrSkipped):
			name = failure.Input + " skipped"
		default:
			name = failure.Input + " failed"
		}
		all = append(all, filepath.ToSlash(strings.TrimPrefix(name, folder+string(filepath.Separator))))
	}
	return all
}

func TestAFolderGivesWhatHoldsPTX(t *testing.T) {
	folder := t.TempDir()
	for name, content := range map[string]string{
		"b.ptx":          module,
		"a/k.PTX.gz":     string(gzipped([]byte(module))),
		"clang.s":        "//\n/* made\nby clang */\n" + module,
		"dump.txt":       "\nmember x.a:y.o:\n\nFatbin ptx code:\n",
		"libk.so.1":      string(build.ELF(build.Fat(build.Entry(80, build.Plain, "", module)), 1)),
		"host.o":         string(build.ELF(nil, 0)),
		"k.cubin":        fixture.Read(t, binary("library.cubin")),
		"k.cu":           "const char *ptx = R\"(\n" + module,
		"data.tar.gz":    string(gzipped(nil)),
		".git/saved.ptx": module,
	} {
		write(t, filepath.Join(folder, name), []byte(content))
	}
	want := []string{"a/k.PTX.gz", "b.ptx", "clang.s", "dump.txt", "libk.so.1"}
	if got := names(folder, read(t, input.Options{}, folder)); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if got := read(t, input.Options{}, t.TempDir()); len(got) != 1 || !errors.Is(got[0].err, input.ErrNoPTX) {
		t.Errorf("an empty folder gave %v", got)
	}
}

func TestAFileThatVanishesStopsNoOther(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"a.ptx", "b.ptx", "c.ptx"} {
		write(t, filepath.Join(folder, name), []byte(module))
	}
	var errs []error
	for _, err := range input.Texts(t.Context(), []string{folder}, input.Options{}) {
		errs = append(errs, err)
		_ = os.Remove(filepath.Join(folder, "b.ptx"))
	}
	if len(errs) != 3 || errs[0] != nil || !errors.Is(errs[1], fs.ErrNotExist) || errs[2] != nil {
		t.Errorf("got %v", errs)
	}
}

func addKernel(t *testing.T, cache, hash string, warps int) string {
	t.Helper()
	write(t, filepath.Join(cache, hash, "__grp__copy.json"), []byte("{}"))
	write(t, filepath.Join(cache, hash, "copy.json"), fmt.Appendf(nil, `{"num_warps": %d, "num_stages": 3, "shared": 512, "maxnreg": null}`, warps))
	return write(t, filepath.Join(cache, hash, "copy.ptx"), []byte(module))
}

func TestATritonCacheComesNewestFirst(t *testing.T) {
	cache := t.TempDir()
	write(t, filepath.Join(cache, "0.ptx"), []byte(module))
	write(t, filepath.Join(cache, "0.json"), []byte(`{"not": "Triton's"}`))
	for hash, day := range map[string]int{"AAA": 2, "BBB": 3, "CCC": 1} {
		when := time.Date(2025, 1, day, 0, 0, 0, 0, time.UTC)
		must(t, os.Chtimes(addKernel(t, cache, hash, day), when, when))
	}
	got := read(t, input.Options{}, cache)
	if want := []string{"BBB/copy.ptx", "AAA/copy.ptx", "CCC/copy.ptx", "0.ptx"}; !slices.Equal(names(cache, got), want) {
		t.Fatalf("got %v, want %v", names(cache, got), want)
	}
	if want := (model.CacheEntry{Hash: "BBB", Warps: 3, Stages: 3, SharedBytes: 512}); *got[0].Cache != want || got[3].Cache != nil {
		t.Errorf("got %v and %v", got[0].Cache, got[3].Cache)
	}
}

func TestTheRealTritonCacheHasMetadata(t *testing.T) {
	cache := fixture.Shared(t, "corpus/jit/triton-cache")
	kernels, _ := filepath.Glob(filepath.Join(cache, "*", "*.ptx"))
	got := read(t, input.Options{}, cache)
	if len(got) != len(kernels) || slices.ContainsFunc(got, func(o outcome) bool { return o.err != nil || o.Cache == nil }) {
		t.Errorf("got %v for %v", names(cache, got), kernels)
	}
}
