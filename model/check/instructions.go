package check

import (
	"fmt"

	"ptxview/model"
	"ptxview/model/internal/blame"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

var instructionRule = Rule{
	Name:     "instructions",
	Doc:      "modifiers; the number, kind, type and width of operands; special registers; the version and target that each needs",
	function: checkInstructions,
}

func checkInstructions(p *pass) {
	var args scope.Args
	target := p.target
	for i := range p.body.Statements {
		switch s := &p.body.Statements[i]; {
		case s.Broken:
		case s.Kind == model.Instruction:
			p.checkInstruction(i, args.Of(p.names, i), target)
		case s.Kind == model.Directive && s.Name == ".target":
			for _, word := range operandNames(s) {
				target = retarget(target, word)
			}
		}
	}
}

func (p *pass) checkInstruction(statement int, args []isa.Arg, target isa.Target) {
	s := &p.body.Statements[statement]
	binding := s.Op.Bind(args)
	problems := binding.Problems
	if len(problems) == 0 {
		problems = binding.Check(p.version, p.targetFor(s.Op, target))
	}
	if len(problems) == 0 {
		p.checkAddresses(statement, s)
	}
	for _, problem := range problems {
		at := place{offset: blame.Offset(p.body, s, problem)}
		switch hiding := p.hidingSpecial(statement, problem); {
		case hiding != nil:
			message := fmt.Sprintf("the declaration on line %d hides the special register %s: give that variable another name",
				hiding.Line, quote(hiding.Name))
			p.add(at, model.Diagnostic{Message: message, Mistake: message})
		case problem.Unknown:
			p.unknownf(at, "%s", problem.Message)
		default:
			p.report(at, model.Error, problem.Message)
		}
	}
}

// hidingSpecial returns the variable that a faulty operand such as %tid.x names in
// place of the special register that was meant, or nil.
func (p *pass) hidingSpecial(statement int, problem isa.Problem) *model.Variable {
	operands := p.body.Statements[statement].Operands
	if problem.Operand < 0 || problem.Operand >= len(operands) {
		return nil
	}
	o := &operands[problem.Operand]
	if o.Kind != model.Special || o.Selector == "" {
		return nil
	}
	if symbol := p.names.Symbol(statement, o); symbol != nil {
		return symbol.Variable
	}
	return nil
}

// targetFor returns the target that an instruction is held to.
func (c *Checker) targetFor(op *isa.Mnemonic, declared isa.Target) isa.Target {
	const firstWithF64 = 13
	if c.mapsF64 && declared.Number < firstWithF64 && op.Has(".f64") {
		return isa.Target{Number: firstWithF64}
	}
	return declared
}
