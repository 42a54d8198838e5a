package explain

import (
	"strings"

	"ptxview/model"
	"ptxview/model/internal/blame"
	"ptxview/model/isa"
)

// conventionalTypes holds the type that compilers and people mean by a register's
// name. It tells forms apart in a statement that comes with no declarations.
var conventionalTypes = map[string]string{
	"%p": "pred", "%rs": "b16", "%r": "b32", "%rd": "b64", "%rq": "b128", "%q": "b128",
	"%h": "b16", "%hh": "b32", "%f": "f32", "%fd": "f64",
	"%us": "u16", "%u": "u32", "%ud": "u64", "%ss": "s16", "%s": "s32", "%sd": "s64",
}

func stemOf(name string) string { return strings.TrimRight(name, "0123456789") }

// isPlaceholder reports whether a name is an operand's number in a template of CUDA or LLVM.
func isPlaceholder(name string) bool {
	stem := stemOf(name)
	return stem != name && (stem == "%" || stem == "$")
}

// guessDeclarations fills in what the names of undeclared operands suggest. In a
// call's list, a name with no "%" is a .param variable.
func guessDeclarations(operands []model.Operand, args []isa.Arg, inList bool) (guessed bool) {
	for i := range args {
		switch arg, o := &args[i], &operands[i]; {
		case arg.Kind <= isa.ArgRegister && arg.Type.Bits == 0 && isPlaceholder(o.Name):
			arg.Placeholder = true
		case arg.Kind == isa.ArgRegister && arg.Type.Bits == 0:
			if name, ok := conventionalTypes[stemOf(o.Name)]; ok {
				arg.Type, guessed = isa.LookupType(name)
			}
		case arg.Kind == isa.ArgName && inList:
			arg.Kind, arg.Space, guessed = isa.ArgVariable, isa.Param, true
		case len(arg.Parts) > 0:
			guessed = guessDeclarations(o.Parts, arg.Parts, arg.Kind == isa.ArgList) || guessed
		}
	}
	return guessed
}

// conventionWarning words the first problem that only conventional types would bring.
func (in *instruction) conventionWarning(problems []isa.Problem) []model.Diagnostic {
	if len(problems) == 0 || in.namesAllAlike() {
		return nil
	}
	d := model.Diagnostic{Severity: model.Warning, Message: "if the registers have the types that their names suggest, " + problems[0].Message}
	d.Line, d.Column = in.body.Position(in.Statement, blame.Offset(in.body, in.Statement, problems[0]))
	return []model.Diagnostic{d}
}

// namesAllAlike reports whether each register is a %r, as GCC calls them whatever their type.
func (in *instruction) namesAllAlike() bool {
	alike := true
	for i := range in.Operands {
		in.Operands[i].Walk(func(o *model.Operand) {
			stem := stemOf(o.Name)
			alike = alike && (stem == "%r" || conventionalTypes[stem] == "")
		})
	}
	return alike
}
