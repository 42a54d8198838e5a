package search_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"ptxview/model"
	"ptxview/parser"
	"ptxview/search"
	"ptxview/testdata/fixture"
)

func indexOf(text string) (*search.Index, []*model.Module) {
	modules, err := parser.Parse("k.ptx", strings.NewReader(text))
	if err != nil {
		panic(err)
	}
	index := new(search.Index)
	for _, m := range modules {
		index.Add(m, m.Items)
	}
	return index, modules
}

const sample = `.version 8.0
.target sm_80
.global .u32 table[4];
.func _ZN3lib5csrmvIfEEvPT_(.param .u64 _ZN3lib5csrmvIfEEvPT__param_0);
.entry copy_strided_rows_mv(.param .u64 rows) {
$L_table:
  ld.global.nc.v4.b32 {%r1, %r2, %r3, %r4}, [table];
  ld.global.b32 %r1, [table];
  ld.global.b32 %r1, [%rd1];
  bra $L_table;
}
.func _ZN3lib5csrmvIfEEvPT_(.param .u64 _ZN3lib5csrmvIfEEvPT__param_0) {
  .shared .u32 _ZZ4mainE4tile[4];
  ld.global.b32 %r1, [%rd1];
}`

func Example() {
	index, _ := indexOf(sample)
	results, _ := index.Search(context.Background(), "ldglobal", search.Options{})
	for _, name := range results {
		fmt.Println(name.Kind, name.Name, name.Count)
	}
	// Output:
	// opcode ld.global.b32 3
	// opcode ld.global.nc.v4.b32 1
}

func TestRanking(t *testing.T) {
	index, _ := indexOf(sample)
	for text, want := range map[string]string{
		"ldglobalv4":                    "ld.global.nc.v4.b32:5",
		"CSRMV":                         "_ZN3lib5csrmvIfEEvPT_:12 copy_strided_rows_mv:5",
		"float csrmv":                   "_ZN3lib5csrmvIfEEvPT_:12",
		"_ZN3lib5csrmvIfEEvPT_":         "_ZN3lib5csrmvIfEEvPT_:12",
		"_ZN3lib5csrmvIfEEvPT__param_0": "_ZN3lib5csrmvIfEEvPT__param_0:12",
		"csrmv param 1":                 "",
		"table":                         "table:3 $L_table:6",
		"tile":                          "_ZZ4mainE4tile:13",
		"rows":                          "rows:5 copy_strided_rows_mv:5",
		"mv !copy":                      "_ZN3lib5csrmvIfEEvPT_:12",
		"mv !float !":                   "copy_strided_rows_mv:5",
		"!l !s":                         "bra:5",
		"csrmv param !0":                "",
		"csrmw":                         "_ZN3lib5csrmvIfEEvPT_:12",
		"tabel":                         "table:3 $L_table:6",
		"strded":                        "copy_strided_rows_mv:5",
		"rowss copy":                    "copy_strided_rows_mv:5",
		"cable":                         "table:3 $L_table:6",
		"zebra":                         "",
	} {
		results, total := index.Search(t.Context(), text, search.Options{})
		var got []string
		for _, name := range results {
			got = append(got, fmt.Sprint(name.Name, ":", name.Line))
		}
		if strings.Join(got, " ") != want || total != len(got) {
			t.Errorf("%q finds %v of %d, want %s", text, got, total, want)
		}
	}
}

func TestALimitKeepsTheBest(t *testing.T) {
	index, _ := indexOf(fixture.Read(t, fixture.Sample("calls.ptx")))
	for _, text := range []string{"l", "32", "param", "BB 1"} {
		all, total := index.Search(t.Context(), text, search.Options{})
		few, counted := index.Search(t.Context(), text, search.Options{Limit: 3})
		if total <= 3 || counted != total || !slices.Equal(few, all[:3]) {
			t.Errorf("%q: %v of %d, want %v of %d", text, few, counted, all[:3], total)
		}
	}
}

func TestMarksAndOccurrences(t *testing.T) {
	got := ""
	for run, matched := range search.Marked("ld.global.v4", "ldgl V4") {
		if matched {
			run = "[" + run + "]"
		}
		got += run
	}
	if got != "[ld].[gl]obal.[v4]" {
		t.Errorf("marked %s", got)
	}
	index, modules := indexOf(sample)
	body, err := modules[0].Body(modules[0].Functions[1].Extent)
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string][]int{"table": {4, 5}, "$L_table": {3, 7}, "ld.global.b32": {5, 6}} {
		results, _ := index.Search(t.Context(), text, search.Options{Limit: 1})
		if got := results[0].Occurrences(body); !slices.Equal(got, want) {
			t.Errorf("%s occurs at %v, want %v", text, got, want)
		}
	}
}

func TestRealLibraries(t *testing.T) {
	for file, text := range map[string]string{"cusparse.ptx": "csrmv", "curand.ptx": "philox normal"} {
		index, _ := indexOf(fixture.Read(t, fixture.Large(t, file)))
		results, _ := index.Search(t.Context(), text, search.Options{Limit: 5})
		for _, name := range results {
			for word := range strings.FieldsSeq(text) {
				if name.Kind != search.Function || !strings.Contains(strings.ToLower(name.Name), word) {
					t.Errorf("%q finds %s", text, name.Text())
				}
			}
		}
		if len(results) < 5 {
			t.Errorf("%q finds only %d names", text, len(results))
		}
	}
}

func TestFamiliesAndSlipsInCuSPARSE(t *testing.T) {
	index, _ := indexOf(fixture.Read(t, fixture.Large(t, "cusparse.ptx")))
	for text, want := range map[string]string{
		"csrmv":                "cusparse::csrmv_v3_kernel 56",
		"csrmw":                "cusparse::csrmv_v3_kernel 56",
		"crsmv":                "cusparse::csrmv_v3_kernel 56",
		"csrmv !csrmv_v3_kern": "cusparse::csrmv_v3_transpose_kernel 26",
	} {
		results, _ := index.Search(t.Context(), text, search.Options{Limit: 5, Families: true})
		if got := fmt.Sprint(results[0].Text(), " ", results[0].Instances); got != want {
			t.Errorf("%q finds %s first, want %s", text, got, want)
		}
	}
}
