package parser

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"
	"unsafe"

	"ptxview/model"
)

// readAll outlines a text and loads its bodies, and returns the first error.
func readAll(text string, options Options) (modules []*model.Module, err error) {
	for m, err := range Modules(context.Background(), strings.NewReader(text), options) {
		if err != nil {
			return modules, err
		}
		for _, f := range m.Functions {
			if _, err := m.Body(f.Extent); err != nil {
				return modules, err
			}
		}
		modules = append(modules, m)
	}
	return modules, nil
}

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestLessMemoryLowersTheLimits(t *testing.T) {
	for reason, text := range map[string]string{
		"statements in one function":     ".entry k() {" + strings.Repeat("ret;", 20_000) + "}",
		"statements and operands":        ".entry k() {" + strings.Repeat("mad.lo.s32 a, b, c, d;", 8000) + "}",
		"labels in one function":         ".entry k() {" + numbered("$L%d:", 20_000) + "}",
		"operands in one statement":      ".entry k() { call f, (" + strings.Repeat("a, ", 20_000) + "a); }",
		"items in a module":              numbered(".file %d \"a\"\n", 10_000),
		"before another function starts": ".entry k() {" + strings.Repeat(" ", 3<<20) + "}",
	} {
		if _, err := readAll(header+text, Options{}); err != nil {
			t.Errorf("%s, with no limit on memory: %v", reason, err)
		}
		var limit *LimitError
		if _, err := readAll(header+text, Options{Memory: 24 << 20}); !errors.As(err, &limit) || !strings.Contains(limit.Reason, reason) {
			t.Errorf("want a limit on %s, got %v", reason, err)
		}
	}
}

func TestRereadingIsBounded(t *testing.T) {
	// Each line starts a statement whose operands go on to the last.
	_, err := readAll(header+".entry k() {\n"+strings.Repeat("ret +1,\n", 3000)+"}", Options{})
	if limit := new(LimitError); !errors.As(err, &limit) || !strings.Contains(limit.Reason, "run into the next") {
		t.Error(err)
	}
}

func TestASpoolSharesOnlyEqualNames(t *testing.T) {
	kernel := header + ".entry k(.param .b8 same, .param .b8 %s) { ret; }\n"
	modules, err := readAll(fmt.Sprintf(kernel+kernel, "one", "other"), Options{Spool: new(Spool)})
	if err != nil {
		t.Fatal(err)
	}
	a, b := modules[0].Functions[0].Params, modules[1].Functions[0].Params
	if unsafe.StringData(a[0].Name) != unsafe.StringData(b[0].Name) || a[1].Name != "one" || b[1].Name != "other" {
		t.Errorf("the parameters are %+v and %+v", a, b)
	}
}

// diff keeps the modules of all its files, and a folder may have 20,000.
func TestASmallModuleKeepsLittleMemory(t *testing.T) {
	const text = ".version 8.0\n.target sm_80\n.entry k() { ret; }\n"
	var kept [500][]*model.Module
	var before, after runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&before)
	for i := range kept {
		kept[i], _ = Parse("k.ptx", strings.NewReader(text))
	}
	runtime.GC()
	runtime.ReadMemStats(&after)
	if each := (int64(after.HeapAlloc) - int64(before.HeapAlloc)) / int64(len(kept)); each > firstChunkSize/2 {
		t.Errorf("%d bytes for each module", each)
	}
	runtime.KeepAlive(&kept)
}
