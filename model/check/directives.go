package check

import (
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
)

var directiveRule = Rule{
	Name:     "directives",
	Doc:      "unknown and misplaced directives, pragmas, `.file` numbers, the data of sections, preprocessor lines",
	topLevel: checkTopDirectives,
	function: checkBodyDirectives,
}

var (
	topDirectives = []string{".version", ".target", ".address_size", ".file", ".section", ".alias", ".pragma", ".entry", ".func",
		".nv_intermediate_source_section"}
	bodyDirectives  = []string{".loc", ".loc_intermediate", ".pragma", ".target", ".alias", ".func", ".callprototype", ".calltargets", ".branchtargets"}
	declarationWord = []string{".reg", ".param", ".global", ".shared", ".local", ".const", ".visible", ".extern", ".weak", ".common", ".align"}
	// bodyPragmas are those that ptxas takes nowhere else.
	bodyPragmas = []string{"used_bytes_mask", "enable_smem_spilling", "frequency", "mma_throughput"}
)

func checkTopDirectives(p *pass) {
	for item := range p.items(model.DirectiveItem) {
		if isStray(item) {
			p.strayDirective(atItem(item), item.Name, topDirectives)
		}
		for _, arg := range item.Args {
			text := strings.Trim(arg, `"`)
			if item.Name == ".pragma" && text != "nounroll" && !p.outsideBody(atItem(item), text) {
				p.unknownf(atItem(item), "unknown pragma %s: a module takes only `nounroll`", quote(text))
			}
		}
	}
	lines := map[int]int{}
	for _, file := range p.module.Files {
		if line, ok := lines[file.Index]; ok {
			p.errorf(place{line: file.Line, column: 1}, "file %d is already declared on line %d", file.Index, line)
		}
		lines[file.Index] = file.Line
	}
	for item := range p.items(model.SectionItem) {
		p.inside(item, checkSection)
	}
	for item := range p.items(model.CommentItem) {
		p.inside(item, checkPreprocessor)
	}
}

func isStray(item *model.Item) bool {
	return item.Kind == model.DirectiveItem && !slices.Contains(topDirectives, item.Name)
}

// inside runs a check on the statements of an item outside functions.
func (p *pass) inside(item *model.Item, check func(*pass)) {
	body, err := p.module.Body(item.Extent)
	if err != nil {
		p.unjudgedf(atItem(item), "this is not checked: %v", err)
		return
	}
	inner := pass{Checker: p.Checker, body: body}
	check(&inner)
	p.diagnostics = append(append(p.diagnostics, inner.diagnostics...), inner.located()...)
}

// lineMarker is all that ptxas takes of a preprocessor's lines.
var lineMarker = lazy.Regexp(`^#\s*(line\s+)?\d`)

func checkPreprocessor(p *pass) {
	for _, s := range p.statements(model.Comment) {
		if text := s.Span.In(p.body.Text); strings.HasPrefix(text, "#") && !lineMarker().MatchString(text) {
			p.errorf(atSpan(s.Span), "ptxas has no preprocessor: run `cpp` on the file first, or start a comment with `//`")
		}
	}
}

// outsideBody reports a pragma that only a body may hold.
func (p *pass) outsideBody(at place, pragma string) bool {
	word, _, _ := strings.Cut(pragma, " ")
	misplaced := slices.Contains(bodyPragmas, word)
	if misplaced {
		p.errorf(at, "the pragma `%s` belongs in a function's body", word)
	}
	return misplaced
}

func (p *pass) strayDirective(at place, name string, legal []string) {
	_, isTuning := tunings[name]
	switch _, isType := declarableType(name[1:]); {
	case isTuning:
		p.errorf(at, "`%s` belongs between a function's parameters and its body", name)
	case slices.Contains(topDirectives, name):
		p.errorf(at, "`%s` belongs outside functions", name)
	case isType || name == ".v2" || name == ".v4":
		p.errorf(at, "a declaration starts with a state space such as `.reg` or `.global`, and `%s` comes after it", name)
	default:
		p.unknownf(at, "unknown directive %s%s", quote(name), didYouMean(name, slices.Concat(legal, declarationWord)))
	}
}

func checkBodyDirectives(p *pass) {
	checkPreprocessor(p)
	// Only a device function's prototype may lack its semicolon.
	if f := p.function; f.Kind == model.Entry && !f.Defined && p.syntax[f] == nil && !strings.HasSuffix(p.body.Text, ";") {
		p.errorf(atFunction(f), "the kernel %s needs a body, or `;` after its prototype", quote(f.Name))
	}
	for i, s := range p.statements(model.Directive) {
		at := atSpan(s.Span)
		switch {
		case s.Name == ".loc":
		case s.Depth == 0 && p.function.Kind != model.Fragment:
			for _, pragma := range s.Operands {
				p.outsideBody(at, pragma.Name)
			}
		case !isBodyDirective(s.Name):
			if p.function.Kind != model.Fragment || s.Name != ".file" {
				p.strayDirective(at, s.Name, bodyDirectives)
			}
		case s.Name == ".target":
			p.checkTarget(at, operandNames(s), false)
		case strings.HasSuffix(s.Name, "targets") || s.Name == ".callprototype":
			if !p.followsLabel(i) {
				p.errorf(at, "`%s` needs a label before it, by which instructions name it", s.Name)
			}
		}
	}
}

func operandNames(s *model.Statement) []string {
	names := make([]string, len(s.Operands))
	for i := range s.Operands {
		names[i] = s.Operands[i].Name
	}
	return names
}

func (p *pass) followsLabel(statement int) bool {
	for _, s := range slices.Backward(p.body.Statements[:statement]) {
		if s.Kind != model.Comment {
			return s.Kind == model.LabelDef
		}
	}
	return false
}

var sectionBits = map[string]int{".b8": 8, ".b16": 16, ".b32": 32, ".b64": 64}

func checkSection(p *pass) {
	if !strings.HasSuffix(p.body.Text, "}") {
		p.errorf(place{}, "a section holds its data in braces")
	}
	labels := map[string]int{}
	for _, s := range p.statements(model.LabelDef) {
		if line, ok := labels[s.Name]; ok {
			p.errorf(atSpan(s.Span), "%s is already a label, on line %d", quote(s.Name), line)
		}
		labels[s.Name] = s.Line
	}
	for _, s := range p.statements(model.Directive) {
		bits, known := sectionBits[s.Name]
		if !known && s.Depth > 0 {
			p.errorf(atSpan(s.Span), "a section's data is `.b8`, `.b16`, `.b32` or `.b64`, not %s", quote(s.Name))
		}
		if !known || bits >= 32 {
			continue
		}
		for _, o := range s.Operands {
			if o.Kind != model.Immediate {
				p.errorf(atSpan(o.Span), "an address needs `.b32` or `.b64`")
			} else if o.Value >= 1<<bits || o.Value < -1<<(bits-1) {
				p.errorf(atSpan(o.Span), "%d does not fit in `%s`", o.Value, s.Name)
			}
		}
	}
}

func isBodyDirective(name string) bool { return slices.Contains(bodyDirectives, name) }
