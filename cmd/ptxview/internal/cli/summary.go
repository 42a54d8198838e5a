package cli

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/export"
	"ptxview/views/style"
)

func (a *app) summaryCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "summary [INPUT...]",
		Short: "List the top-level directives, one a line",
		Long: `List each module's header, functions, variables, aliases, files, sections and pragmas, one a line.
With --json it prints the same as export --no-instructions.`,
		Example: `  ptxview summary k.ptx
  ptxview summary libcurand.so --arch sm_120 --function normal --demangle`,
	}
	s := summary{app: a, read: a.newReader(cmd), json: jsonFlag(cmd)}
	cmd.Flags().BoolVarP(&s.demangle, "demangle", "C", false, "print C++ names in place of mangled ones (the default on a terminal)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if !cmd.Flags().Changed("demangle") {
			s.demangle = a.terminal
		}
		return s.run(cmd.Context(), args)
	}
	return cmd
}

type summary struct {
	*app
	read     *reader
	json     *bool
	demangle bool
}

func (s summary) run(ctx context.Context, paths []string) error {
	if *s.json {
		e := exporter{app: s.app, read: s.read, noInstructions: true, last: math.MaxInt}
		return withoutNothing(e.write(ctx, s.out, paths))
	}
	s.read.request.Parse.OutlineOnly = true
	for m := range s.read.modules(ctx, paths) {
		if s.read.yielded > 1 {
			s.printf("\n")
		}
		s.printf("%s%s\n", s.Paint(m.Name(), style.Bold), s.Paint(moduleNote(m), style.Dim))
		selection := export.Selection{Module: m, Items: s.read.selection.Items(m)}
		width := len(strconv.Itoa(m.Items[len(m.Items)-1].EndLine))
		for _, item := range selection.Items {
			s.item(item, max(width, 4))
		}
		for _, d := range selection.Diagnostics() {
			s.diagnose(m, d)
		}
	}
	return nil
}

func moduleNote(m *model.Module) string {
	note := ""
	if m.Index > 0 && !m.Embedded {
		note = fmt.Sprint("  module ", m.Index)
	}
	if m.Cache != nil {
		note += fmt.Sprintf("  %s, %s, %s shared, %s", style.Plural(m.Cache.Warps, "warp"), style.Plural(m.Cache.Stages, "stage"),
			style.Bytes(m.Cache.SharedBytes), m.Modified.Format("2006-01-02 15:04:05"))
	}
	return note
}

func (s summary) item(item *model.Item, width int) {
	line := func(number int, keywords, name, note string) {
		if note != "" {
			note = "  // " + note
		}
		s.printf("%s  %s %s%s\n", s.Paint(style.Pad(strconv.Itoa(number), -width), style.Dim), s.Paint(keywords, style.Blue), s.Paint(name), s.Paint(note, style.Dim))
	}
	switch item.Kind {
	case model.DirectiveItem:
		separator := ", "
		if item.Name == ".file" {
			separator = " "
		}
		line(item.Line, item.Name, strings.Join(item.Args, separator), "")
	case model.SectionItem:
		line(item.Line, ".section", item.Name, style.Plural(item.EndLine-item.Line+1, "line"))
	case model.FunctionItem:
		f := item.Function
		name, keywords, note := f.Name, dotted(f.Linkage, f.Kind.String()), style.Plural(len(f.Params), "parameter")+", prototype"
		if s.demangle {
			name = withoutLongTags(f.Names().Full)
		}
		switch {
		case f.Kind == model.Fragment:
			keywords, name, note = "statements", "outside any function", style.Plural(f.InstructionCount, "instruction")
		case f.Defined:
			note = style.Plural(len(f.Params), "parameter") + ", " + style.Plural(f.InstructionCount, "instruction")
		}
		line(f.Line, keywords, name, note)
	case model.VariableItem:
		for _, v := range item.Variables {
			name, vector, note := v.Name, "", ""
			if s.demangle {
				name = withoutLongTags(model.Demangle(name))
			}
			if v.Vector > 0 {
				vector = fmt.Sprint("v", v.Vector)
			}
			if size, ok := v.Size(); ok {
				note = style.Bytes(size)
			}
			line(v.Line, dotted(v.Linkage, v.Space, vector, v.Type), name+v.Shape(), note)
		}
	}
}

// longTag matches the tag in which Numba keeps a hundred bytes of options.
var longTag = lazy.Regexp(`\[abi:[^\]]{20,}\]`)

func withoutLongTags(name string) string {
	if !strings.Contains(name, "[abi:") {
		return name
	}
	return longTag().ReplaceAllLiteralString(name, "[abi:…]")
}

// dotted writes the words that are not empty as PTX keywords.
func dotted(words ...string) string {
	var keywords []string
	for _, word := range words {
		if word != "" {
			keywords = append(keywords, "."+word)
		}
	}
	return strings.Join(keywords, " ")
}
