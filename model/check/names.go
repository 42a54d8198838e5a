package check

import (
	"fmt"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

var nameRule = Rule{
	Name:     "names",
	Doc:      "names in a function that are undeclared, declared twice, or of the wrong kind; access to parameters",
	function: checkNames,
}

func checkNames(p *pass) {
	for _, clash := range p.names.Clashes {
		// ptxas does not look at the names in a prototype.
		if p.function.Defined && !p.body.Statements[clash.Statement].Broken {
			p.errorf(atSpan(clash.Span), "%s is already declared in this block, on line %d", quote(clash.Name), clash.FirstLine)
		}
	}
	var missing *undeclared
	for _, ref := range p.names.Refs {
		symbol, s := &p.names.Symbols[ref.Symbol], &p.body.Statements[ref.Statement]
		switch {
		case symbol.Kind == scope.Register && ref.Operand != scope.Guard && s.Kind == model.Instruction:
		case s.Broken || s.Declares != nil: // initial values have a rule of their own
		case symbol.Kind != scope.Undeclared:
			if fault := p.useFault(ref, symbol, s); fault != "" {
				p.errorf(atSpan(ref.Span), "%s", fault)
			}
		case s.Kind == model.Instruction && !s.Op.Known && p.version <= isa.NewestVersion: // its operands may be no names
		case isOptiX(symbol.Name):
			p.add(atSpan(ref.Span), optiXNote(symbol.Name))
		case p.function.Kind != model.Fragment:
			if missing == nil {
				missing = newUndeclared(p)
			}
			missing.report(ref, symbol.Name, s)
		}
	}
}

// isOptiX reports whether a name is one that OptiX supplies when it compiles a module.
func isOptiX(name string) bool {
	return strings.HasPrefix(name, "_optix_") || strings.HasPrefix(name, "_rt_")
}

func optiXNote(name string) model.Diagnostic {
	message := quote(name) + " and the other `_optix_` and `_rt_` functions are OptiX's: OptiX compiles this module, and ptxas alone cannot"
	return model.Diagnostic{Severity: model.Warning, Message: message, Mistake: "OptiX"}
}

func (p *pass) useFault(ref scope.Ref, symbol *scope.Symbol, s *model.Statement) string {
	wrongKind := func(wanted string) string {
		return fmt.Sprintf("%s is a %s, and %s", quote(symbol.Name), symbol.Kind, wanted)
	}
	switch {
	case ref.Operand == scope.Guard:
		if !isPredicate(symbol) || s.Guard.Selector != "" {
			return fmt.Sprintf("a guard is a `.pred` register, and %s is none", quote(symbol.Name))
		}
	case s.Kind == model.Directive:
		if s.Name == ".branchtargets" && symbol.Kind < scope.Label {
			return wrongKind("`.branchtargets` lists labels")
		}
		if s.Name != ".branchtargets" && symbol.Kind != scope.Function {
			return wrongKind("`" + s.Name + "` lists functions")
		}
	case symbol.Kind > scope.Label && symbol.Statement > ref.Statement:
		return fmt.Sprintf("the %s %s must come before its use, and is on line %d", symbol.Kind, quote(symbol.Name), symbol.Line)
	case symbol.Kind > scope.Label && s.Op.Opcode == "brx" && symbol.Kind != scope.BranchTargets:
		return wrongKind("`brx.idx` needs the label of a `.branchtargets`")
	case symbol.Variable != nil && symbol.Variable.Space == "param":
		return p.parameterFault(symbol, s)
	}
	return ""
}

func isPredicate(symbol *scope.Symbol) bool {
	if symbol.Kind == scope.Special {
		special, ok := isa.LookupSpecial(symbol.Name)
		return ok && special.Type.Class == isa.ClassPredicate
	}
	return symbol.Variable != nil && symbol.Variable.Type == "pred"
}

// parameterFault checks an instruction that names something in .param.
func (p *pass) parameterFault(symbol *scope.Symbol, s *model.Statement) string {
	loads, stores := s.Op.Opcode == "ld", s.Op.Opcode == "st"
	if symbol.Kind == scope.Parameter {
		// Return values are declared in the function's head.
		returned := p.body.Statements[symbol.Statement].Kind == model.Head
		switch {
		case returned && loads:
			return quote(symbol.Name) + " is a return value, which can only be written"
		case !returned && stores:
			return quote(symbol.Name) + " is an input parameter, which can only be read"
		}
		return ""
	}
	switch {
	case p.before(104): // kernels then declared their parameters in the body
	case s.Guard != nil && (loads || stores):
		return fmt.Sprintf("an access to the call's parameter %s cannot be guarded", quote(symbol.Name))
	case s.Op.Opcode == "mov" || s.Op.Opcode == "cvta":
		return fmt.Sprintf("the call's parameter %s has no address", quote(symbol.Name))
	}
	return ""
}
