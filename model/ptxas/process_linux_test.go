package ptxas_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"ptxview/model"
	"ptxview/model/ptxas"
	"ptxview/testdata/fixture"
)

// standIn writes a script that answers --version as ptxas does, and else runs body
// in its own folder.
func standIn(t *testing.T, body string) (root string) {
	t.Helper()
	root = filepath.Join(t.TempDir(), "cuda $HOME; 1")
	must(t, os.MkdirAll(filepath.Join(root, "bin"), 0o700))
	script := "#!/bin/sh\nPATH=/usr/bin:/bin\n[ \"$1\" = --version ] && echo 'release 12.4, V12.4.99' && exit\ncd \"${0%/bin/*}\"\n" + body
	must(t, os.WriteFile(filepath.Join(root, "bin", "ptxas"), []byte(script), 0o700))
	return root
}

func TestFindTakesAProgramOrAFolder(t *testing.T) {
	root := standIn(t, "")
	for path, want := range map[string]string{root: "<nil>", root + "/bin/ptxas": "<nil>", root + "/absent": "no such file", t.TempDir(): "there is no ptxas in"} {
		if _, err := ptxas.Find(t.Context(), ptxas.Options{Path: path}); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
	if _, err := ptxas.Find(t.Context(), ptxas.Options{Path: root, Arch: "90 -o x"}); err == nil {
		t.Error("a bad GPU's name passed")
	}
}

func TestTheLogIsReadWithoutCUDA(t *testing.T) {
	root := standIn(t, `cat >&2 <<END
my ptxas-blackwell warning : Stack size for entry function 'k' cannot be statically determined
ptxas info    : Compiling entry function 'k' for 'sm_80'
ptxas info    : Function properties for f
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
ptxas info    : Function properties for k
    24 bytes stack frame, 20 bytes spill stores, 16 bytes spill loads
my ptxas-blackwell info    : Used 32 registers, 40 bytes cumulative stack size, 2112 bytes smem, 368 bytes cmem[0]
ptxas info    : Function properties for g
    8 bytes stack frame, 4 bytes spill stores, 4 bytes spill loads
END`)
	result, err := find(t, ptxas.Options{Path: root}).Assemble(t.Context(), parse(t, header+".entry k() { ret; }"), everything)
	must(t, err)
	want := ptxas.Resources{Registers: 32, StackBytes: 24, SpillStoreBytes: 20, SpillLoadBytes: 16, SharedBytes: 2112}
	k := named(t, result, "k")
	if k.Resources != want || k.TotalSpillStoreBytes != 28 || len(k.Messages) != 1 || k.Messages[0].Line != 4 {
		t.Errorf("got %+v", k)
	}
}

func TestACrashIsNoVerdict(t *testing.T) {
	_, err := find(t, ptxas.Options{Path: standIn(t, "kill -KILL $$")}).Assemble(t.Context(), parse(t, header), everything)
	if errors.Is(err, ptxas.ErrRejected) || !strings.Contains(fmt.Sprint(err), "signal: killed") {
		t.Errorf("got %v", err)
	}
}

func TestNamesNeverActAsOptions(t *testing.T) {
	root := standIn(t, `echo "$@" > arguments`)
	kernel := &model.Function{Name: "k,--options-file=x", Defined: true}
	m := parse(t, header+".entry a() { ret; }\n.entry b() { ret; }")
	_, err := find(t, ptxas.Options{Path: root}).Assemble(t.Context(), m, ptxas.Request{Functions: []*model.Function{kernel}})
	if !strings.Contains(fmt.Sprint(err), "gave no figures") {
		t.Errorf("a run that printed nothing ended with %v", err)
	}
	if arguments := fixture.Read(t, filepath.Join(root, "arguments")); strings.Contains(arguments, "options-file") {
		t.Errorf("the arguments were %s", arguments)
	}
}

func TestCancellingEndsEveryChild(t *testing.T) {
	root, scratch := standIn(t, "(echo; exec sleep 1000) > alive & wait"), t.TempDir()
	t.Setenv("TMPDIR", scratch)
	must(t, syscall.Mkfifo(filepath.Join(root, "alive"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	assembler, m, done := find(t, ptxas.Options{Path: root}), parse(t, header), make(chan error)
	go func() {
		_, err := assembler.Assemble(ctx, m, everything)
		done <- err
	}()
	alive, err := os.Open(filepath.Join(root, "alive"))
	must(t, err)
	defer alive.Close() //nolint:errcheck // only read
	if left, _ := os.ReadDir(scratch); len(left) > 0 {
		t.Errorf("SIGKILL would leave %v", left)
	}
	cancel()
	// The pipe ends only when the script's own child has.
	_, err = io.Copy(io.Discard, alive)
	must(t, err)
	if err := <-done; !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// built returns a module that records some options.
func built(t *testing.T, options string) *model.Module {
	m := parse(t, header+".entry k() { ret; }")
	m.Build = &model.Build{Options: strings.Fields(options)}
	return m
}

const reportsK = `echo "ptxas info : Compiling entry function 'k' for 'sm_80'"; echo 'ptxas info : Used 8 registers'`

func TestOnlyRecordedOptionsThatShapeTheCodeArePassedOn(t *testing.T) {
	for _, c := range []struct{ recorded, flags, passed, leftOut string }{
		{"-maxrregcount=32 --generate-line-info -v -m64 -Werror", "", "-maxrregcount=32", ""},
		{"--fmad false -O1 -c -m 64", "", "--fmad=false -O1 -c", ""},
		{"-O1 --opt-level 2 --maxntid=128,2,1", "", "--opt-level=2 --maxntid=128,2,1", ""},
		{"-maxrregcount=32 -O1", "--maxrregcount 64", "-O1 --maxrregcount 64", ""},
		{"-override-directive-values -opt-fp-atomics", "", "--override-directive-values --optimize-float-atomics", ""},
		{"-o stolen -O1 --output-file=x", "", "-O1", "-o stolen --output-file=x"},
		{"--options-file secret -optf=x -ias text other.ptx", "", "", "--options-file secret -optf=x -ias text other.ptx"},
		{"-opt-level=3 -dlcm=../x -dlcm -o -g=1", "", "", "-opt-level=3 -dlcm=../x -dlcm -o -g=1"},
		{"-O1 -maxrregcount", "", "-O1", "-maxrregcount"},
		{"-uumn", "-uumn", "-uumn", ""},
	} {
		root := standIn(t, `shift 5; echo "$@" > arguments; `+reportsK)
		assembler := find(t, ptxas.Options{Path: root, Flags: strings.Fields(c.flags)})
		result, err := assembler.Assemble(t.Context(), built(t, c.recorded), everything)
		must(t, err)
		_, leftOut, _ := strings.Cut(result.LeftOut, "`")
		leftOut, _, _ = strings.Cut(leftOut, "`")
		if passed := fixture.Read(t, filepath.Join(root, "arguments")); passed != c.passed+"\n" || leftOut != c.leftOut {
			t.Errorf("%s: passed %q, and left out %q", c.recorded, passed, leftOut)
		}
	}
}

func TestAnotherToolkitIsNamed(t *testing.T) {
	assembler := find(t, ptxas.Options{Path: standIn(t, reportsK)})
	banner := func(version string) *model.Module {
		return parse(t, "// Cuda compilation tools, release 12.4, V"+version+"\n"+header+".entry k() { ret; }")
	}
	sameVersion := built(t, "")
	sameVersion.Version = "8.4"
	for m, want := range map[*model.Module]string{
		banner("12.4.99"):                      "",
		banner("12.4.131"):                     "this is ptxas 12.4.99, and CUDA 12.4.131 compiled the module",
		parse(t, header+".entry k() { ret; }"): "",
		sameVersion:                            "",
		built(t, ""):                           "this is ptxas 12.4.99, which goes with PTX 8.4, and the module was built as PTX 8.0",
	} {
		result, err := assembler.Assemble(t.Context(), m, everything)
		must(t, err)
		if got, _, _ := strings.Cut(strings.Join(result.Notes, ""), ":"); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestTheResourcesOutliveADisassemblerThatFails(t *testing.T) {
	for script, want := range map[string]string{
		"echo 'it broke' >&2; exit 1": "it broke",
		"echo 'no listing'":           "printed no code for k",
	} {
		root := standIn(t, reportsK)
		must(t, os.WriteFile(filepath.Join(root, "bin", "nvdisasm"), []byte("#!/bin/sh\n"+script), 0o700))
		result, err := find(t, ptxas.Options{Path: root}).Assemble(t.Context(), built(t, ""), ptxas.Request{Detail: ptxas.WithLives})
		must(t, err)
		if k := named(t, result, "k"); k.Registers != 8 || k.SASS != nil || !strings.Contains(fmt.Sprint(result.NoSASS), want) {
			t.Errorf("got %+v and %v", k, result.NoSASS)
		}
	}
}

func TestACalleeThatIsNotReportedWasInlined(t *testing.T) {
	m := parse(t, header+".func f() { ret; }\n.entry k() { call f; }")
	result, err := find(t, ptxas.Options{Path: standIn(t, reportsK)}).Assemble(t.Context(), m, everything)
	must(t, err)
	if f := named(t, result, "f"); f.Form != ptxas.Inlined || f.Host != "k" {
		t.Errorf("got %+v", f)
	}
}
