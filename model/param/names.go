package param

import (
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/layout"
	"ptxview/model/source"
)

// Declared is a parameter as the source has it. What is not certain is empty.
type Declared struct{ Name, Type string }

// Declarations returns one for each of a function's parameters. Types come from its
// mangled name or its source, and names from the source, which open reads or returns nil for.
func Declarations(f *analysis.Function, open func(path string) *source.File) []Declared {
	declared := make([]Declared, len(f.Outline.Params))
	written := fromSource(f, open)
	copy(declared, written)
	for i, sourceType := range layout.SourceTypes(f.Outline) {
		declared[i].Type = model.WithoutNamespaces(sourceType)
	}
	return declared
}

// The first .loc of a function is on its header, or just inside its body.
const linesAbove, linesBelow = 12, 64

func fromSource(f *analysis.Function, open func(path string) *source.File) []Declared {
	first := slices.IndexFunc(f.Body.Statements, func(s model.Statement) bool { return s.Name == ".loc" })
	if first < 0 {
		return nil
	}
	at := f.Source().At(first).Outermost()
	if at == nil {
		return nil
	}
	file := open(at.File)
	if file == nil || file.ByName || at.Number < 1 || at.Number > len(file.Lines) {
		return nil
	}
	isPython := strings.HasSuffix(at.File, ".py")
	plain := f.Outline.Names().Plain
	list := parameterList(file.Lines, at.Number-1, plain[strings.LastIndexByte(plain, ':')+1:], isPython)
	if isPython {
		return fromPython(list, f.Outline)
	}
	return fromC(list, f.Outline)
}

var (
	cComment      = lazy.Regexp(`(?s)//[^\n]*|/\*.*?\*/`)
	pythonComment = lazy.Regexp(`#[^\n]*`)
	startOfBody   = lazy.Regexp(`^[\s\w]*\{|^\s*(->[^:]*)?:`)
)

// parameterList finds the definition of a name that starts nearest at or above a
// line, or on the next, and returns its parameters as they are written.
func parameterList(lines []string, line int, name string, isPython bool) []string {
	comment := cComment()
	if isPython {
		comment = pythonComment()
	}
	for start := min(line+1, len(lines)-1); start >= max(line-linesAbove, 0); start-- {
		before, _, found := strings.Cut(lines[start], name)
		if !found || name == "" || before != "" && !strings.HasSuffix(before, " ") && !strings.HasSuffix(before, "\t") {
			continue
		}
		text := strings.Join(lines[start:min(start+linesBelow, len(lines))], "\n")[len(before)+len(name):]
		inside, opens := strings.CutPrefix(strings.TrimSpace(comment.ReplaceAllString(text, " ")), "(")
		if list, rest := splitList(inside); opens && startOfBody().MatchString(rest) {
			return list
		}
	}
	return nil
}

// splitList cuts text at its commas, up to the bracket that closes it.
func splitList(text string) (list []string, rest string) {
	start, depth := 0, 0
	for i, c := range text {
		switch {
		case strings.ContainsRune("([{<", c):
			depth++
		case depth > 0 && strings.ContainsRune(")]}>", c):
			depth--
		case depth == 0 && (c == ',' || c == ')'):
			if item := strings.Join(strings.Fields(text[start:i]), " "); item != "" {
				list = append(list, item)
			}
			if c == ')' {
				return list, text[i+1:]
			}
			start = i + 1
		}
	}
	return nil, ""
}

var (
	// cParameter matches a type and a name. A pack, a macro or a directive hides how many there are.
	cParameter = lazy.Regexp(`^([\w:<>, *&]+?[ *&])(\w+) ?((?:\[[^\]]*\])*) ?(?:=.*)?$`)
	qualifier  = lazy.Regexp(` ?\b(__restrict__|__restrict|restrict|__grid_constant__)\b`)
	cKeywords  = strings.Fields("int long short char float double const unsigned signed __restrict__")
)

func fromC(list []string, f *model.Function) (declared []Declared) {
	if len(list) != len(f.Params) {
		return nil
	}
	for i, text := range list {
		parts := cParameter().FindStringSubmatch(text)
		if parts == nil || slices.Contains(cKeywords, parts[2]) {
			return nil
		}
		sourceType := strings.TrimSpace(qualifier().ReplaceAllString(parts[1], "")) + parts[3]
		if !layout.Fits(sourceType, &f.Params[i]) {
			return nil
		}
		declared = append(declared, Declared{parts[2], sourceType})
	}
	return declared
}

// fromPython lines up Triton's parameters. It drops the constants and any argument that
// was 1, and adds two pointers to scratch memory: only if nothing else went is the rest certain.
func fromPython(list []string, f *model.Function) (declared []Declared) {
	const scratch = 2
	for _, text := range list {
		if !strings.Contains(text, "constexpr") {
			declared = append(declared, Declared{Name: strings.TrimSpace(text[:strings.IndexAny(text+":", ":=")])})
		}
	}
	if len(declared)+scratch != len(f.Params) {
		return nil
	}
	for i, v := range f.Params {
		// A descriptor becomes a struct and some numbers.
		if len(v.Dims) > 0 || i >= len(declared) && v.Pointer == nil {
			return nil
		}
	}
	return declared
}
