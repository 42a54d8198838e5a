package main

import (
	"flag"
	"fmt"
	"go/constant"
	"go/types"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/tools/go/packages"

	"ptxview/cmd/ptxview/internal/cli"
	"ptxview/testdata/fixture"
)

var record = flag.Bool("record", false, "write the records of the Go API and the commands anew")

// matchRecord compares promises, one a line, with those that a file records.
func matchRecord(t *testing.T, path string, lines []string) {
	t.Helper()
	slices.Sort(lines)
	if *record {
		if err := os.WriteFile(path, []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	recorded := strings.FieldsFunc(fixture.Read(t, path), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range recorded {
		if !slices.Contains(lines, line) {
			t.Errorf("removed or changed, which breaks its users: %s", line)
		}
	}
	for _, line := range lines {
		if !slices.Contains(recorded, line) {
			t.Errorf("not recorded: %s", line)
		}
	}
	if t.Failed() {
		t.Log("To promise what is new for good: go test ./cmd/ptxview -run Recorded -record")
	}
}

func TestCommandsAreAsRecorded(t *testing.T) {
	root := cli.Describe()
	root.InitDefaultVersionFlag()
	var lines []string
	for _, cmd := range append(root.Commands(), root) {
		lines = append(lines, cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, fmt.Sprintf("%s --%s %s = %q", cmd.CommandPath(), f.Name, f.Value.Type(), f.DefValue))
			if f.Shorthand != "" {
				lines = append(lines, fmt.Sprintf("%s -%s is --%s", cmd.CommandPath(), f.Shorthand, f.Name))
			}
		})
	}
	matchRecord(t, "testdata/commands.txt", lines)
}

func TestGoAPIIsAsRecorded(t *testing.T) {
	t.Parallel()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes}, "ptxview/...")
	if err != nil || packages.PrintErrors(loaded) > 0 {
		t.Fatalf("cannot load the packages: %v", err)
	}
	var lines []string
	for _, p := range loaded {
		if p.Name == "main" || strings.Contains(p.PkgPath+"/", "/internal/") {
			continue
		}
		api := &goAPI{pkg: p.Types}
		for _, name := range p.Types.Scope().Names() {
			api.object(p.Types.Scope().Lookup(name))
		}
		lines = append(lines, api.lines...)
	}
	matchRecord(t, "testdata/api.txt", lines)
}

// goAPI describes what a package exports.
type goAPI struct {
	pkg   *types.Package
	lines []string
}

func (a *goAPI) add(format string, args ...any) {
	a.lines = append(a.lines, a.pkg.Path()+": "+fmt.Sprintf(format, args...))
}

func (a *goAPI) object(object types.Object) {
	if !object.Exported() {
		return
	}
	name := object.Name()
	switch object := object.(type) {
	case *types.Const:
		value := " = " + object.Val().ExactString()
		if _, ours := object.Type().(*types.Named); ours && object.Val().Kind() == constant.Int {
			value = "" // The numbers behind an enumeration or a set are no promise.
		}
		a.add("const %s %s%s", name, a.text(object.Type()), value)
	case *types.Var:
		a.add("var %s %s", name, a.text(object.Type()))
	case *types.Func:
		a.add("func %s%s", name, strings.TrimPrefix(a.text(object.Type()), "func"))
	case *types.TypeName:
		a.namedType(name, types.Unalias(object.Type()))
	}
}

func (a *goAPI) namedType(name string, t types.Type) {
	if structure, ok := t.Underlying().(*types.Struct); ok {
		a.add("type %s struct", name)
		if types.Comparable(t) {
			a.add("type %s is comparable", name)
		}
		a.fields(name, structure)
	} else {
		a.add("type %s %s", name, a.text(t.Underlying()))
	}
	ofValue := types.NewMethodSet(t)
	for method := range types.NewMethodSet(types.NewPointer(t)).Methods() {
		receiver, f := name, method.Obj()
		if ofValue.Lookup(f.Pkg(), f.Name()) == nil {
			receiver = "*" + name
		}
		if f.Exported() {
			a.add("method (%s) %s%s", receiver, f.Name(), strings.TrimPrefix(a.text(f.Type()), "func"))
		}
	}
}

func (a *goAPI) fields(owner string, structure *types.Struct) {
	for field := range structure.Fields() {
		inner, isStruct := field.Type().Underlying().(*types.Struct)
		switch {
		case field.Exported() && field.Embedded():
			a.add("field %s embeds %s", owner, a.text(field.Type()))
		case field.Exported():
			a.add("field %s.%s %s", owner, field.Name(), a.text(field.Type()))
		case field.Embedded() && isStruct:
			a.fields(owner, inner)
		}
	}
}

// text writes a type without the names of its parameters, which no caller depends on.
func (a *goAPI) text(t types.Type) string {
	signature, ok := t.(*types.Signature)
	if !ok {
		return types.TypeString(t, func(p *types.Package) string {
			if p == a.pkg {
				return ""
			}
			return p.Name()
		})
	}
	text := "func"
	for parameter := range signature.TypeParams().TypeParams() {
		text += fmt.Sprintf("[%s %s]", parameter, a.text(parameter.Constraint()))
	}
	text += a.list(signature.Params(), signature.Variadic())
	switch results := signature.Results(); results.Len() {
	case 0:
		return text
	case 1:
		return text + " " + a.text(results.At(0).Type())
	default:
		return text + " " + a.list(results, false)
	}
}

func (a *goAPI) list(tuple *types.Tuple, variadic bool) string {
	var texts []string
	for v := range tuple.Variables() {
		texts = append(texts, a.text(v.Type()))
	}
	if last := len(texts) - 1; variadic {
		texts[last] = strings.Replace(texts[last], "[]", "...", 1)
	}
	return "(" + strings.Join(texts, ", ") + ")"
}
