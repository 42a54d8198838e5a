package family_test

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"ptxview/model"
	"ptxview/model/family"
	"ptxview/parser"
	"ptxview/testdata/fixture"
)

func functions(names ...string) (list []*model.Function) {
	for _, name := range names {
		list = append(list, &model.Function{Name: name})
	}
	return list
}

func itself(f *model.Function) *model.Function { return f }

func TestArguments(t *testing.T) {
	for name, want := range map[string]string{
		"vector_add":                 "[] false",
		"_Z5saxpyifPKfPf":            "[] false",
		"_Z4takeN3lib3VecIfEE":       "[] false", // take(lib::Vec<float>)
		"_ZN4demo4fillIfLi4EEEvPT_i": `["float" "4"] true`,
		"_Z1kI4PairIifELb1EEvv":      `["Pair<int, float>" "true"] true`,
		"_Z1kIPFifdEEvv":             `["int (*)(float, double)"] true`,
		"_Z1kIJEEvv":                 "[] true",
		"_ZN3VecIfE3getILi2EEEfv":    `["float" "2"] true`,
		"_ZN3VecIfEltERKS0_":         `["float"] true`, // Vec<float>::operator<
		"_ZlsIiEv3VecT_":             `["int"] true`,   // operator<< <int>
		"_Zlt4BitsS_":                "[] false",
	} {
		f := functions(name)[0]
		arguments, ok := family.Arguments(f)
		if got := fmt.Sprintf("%q %v", arguments, ok); got != want {
			t.Errorf("%s has %s, want %s", f.Names().Full, got, want)
		}
	}
}

func TestDifferences(t *testing.T) {
	for want, names := range map[string][]string{
		"[{1,3 [float double]}]":                   {"_Z1kIfLi4EfEvv", "_Z1kIdLi4EdEvv"},
		"[{1.2 [float half]}]":                     {"_Z1kI4PairIifEEvv", "_Z1kI4PairIiN3lib4halfEEEvv"},
		"[{1 [Pair<int, float> int]}]":             {"_Z1kI4PairIifEEvv", "_Z1kIiEvv"},
		"[{2 [ float]}]":                           {"_Z1kIJiEEvv", "_Z1kIJifEEvv"},
		"[{parameters [(float) (int) (int)]}]":     {"_Z1kf", "_Z1ki", "_Z1ki"},
		"[{1 [1 1 2]} {parameters [() (int) ()]}]": {"_Z1kILi1EEvv", "_Z1kILi1EEvi", "_Z1kILi2EEvv"},
		"[]": {"copy", "copy"},
	} {
		if got := fmt.Sprint(family.Differences(functions(names...))); got != want {
			t.Errorf("%v differ in %s, want %s", names, got, want)
		}
	}
}

// A name that is not mangled is taken as it stands, so it can hold any brackets.
func TestAnyNamesGiveWholeColumns(t *testing.T) {
	name := rapid.StringMatching(`(k|operator|[<>(), ]|::){0,12}`)
	rapid.Check(t, func(t *rapid.T) {
		list := functions(rapid.SliceOfN(name, 1, 4).Draw(t, "names")...)
		for _, column := range family.Differences(list) {
			if len(column.Values) != len(list) {
				t.Fatalf("%v is not for %d functions", column, len(list))
			}
		}
	})
}

func TestTheFamiliesOfCuSPARSE(t *testing.T) {
	file, err := os.Open(fixture.Large(t, "cusparse.ptx"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close() //nolint:errcheck // only read
	var kernels []*model.Function
	for m, err := range parser.Modules(t.Context(), file, parser.Options{OutlineOnly: true}) {
		if err != nil {
			t.Fatal(err)
		}
		kernels = append(kernels, m.Functions...)
	}
	kernels = slices.DeleteFunc(kernels, func(f *model.Function) bool { return f.Kind != model.Entry })
	families := family.Group(kernels, itself)
	if len(kernels) != 5206 || len(families) != 286 {
		t.Errorf("%d kernels are %d families", len(kernels), len(families))
	}
	for _, f := range families {
		columns, nameOf := family.Differences(f.Members), map[string]string{}
		for i, member := range f.Members {
			row := ""
			for _, column := range columns {
				row += column.Values[i] + "|"
			}
			if other, seen := nameOf[row]; seen && other != member.Names().Short {
				t.Errorf("nothing tells %s from %s", other, member.Names().Short)
			}
			nameOf[row] = member.Names().Short
		}
	}
}
