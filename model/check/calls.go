package check

import (
	"fmt"

	"ptxview/model"
	"ptxview/model/internal/prose"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

var callRule = Rule{
	Name:     "calls",
	Doc:      "the arguments and return values of a call against each function or prototype that it names",
	function: checkCalls,
}

// call is the operands of "call (returns), callee, (arguments), targets".
type call struct {
	*pass
	statement          int
	callee, targets    *model.Operand
	returns, arguments []model.Operand
}

func checkCalls(p *pass) {
	var args scope.Args
	for i, s := range p.statements(model.Instruction) {
		if s.Op.Opcode != "call" {
			continue
		}
		c := call{pass: p, statement: i}
		for j := range s.Operands {
			switch o := &s.Operands[j]; {
			case o.Kind == model.List && c.callee == nil:
				c.returns = o.Parts
			case o.Kind == model.List:
				c.arguments = o.Parts
			case c.callee == nil:
				c.callee = o
			default:
				c.targets = o
			}
		}
		// Operands of the wrong form are the instruction rule's to report.
		if c.callee != nil && len(s.Op.Bind(args.Of(p.names, i)).Problems) == 0 {
			c.check()
		}
	}
}

// A list of targets may be long and serve many calls, and a faulty one nearly
// always shows among its first.
const maxCallTargets = 64

func (c *call) check() {
	operand := c.callee
	if c.targets != nil {
		operand = c.targets
	}
	symbol := c.names.Symbol(c.statement, operand)
	switch {
	case symbol == nil || symbol.Kind == scope.Undeclared:
	case symbol.Function() != nil && symbol.Function().Kind == model.Entry:
		c.errorf(atSpan(operand.Span), "%s is a kernel, and only a `.func` can be called", quote(symbol.Name))
	case symbol.Kind == scope.Function || symbol.Kind == scope.Prototype:
		c.fitSymbol(symbol)
	case c.targets == nil:
	case symbol.Kind == scope.CallTargets:
		listed := c.names.In(int(symbol.Statement))
		for _, ref := range listed[:min(len(listed), maxCallTargets)] {
			if !c.fitSymbol(&c.names.Symbols[ref.Symbol]) {
				return
			}
		}
	case !c.fitTable(symbol.Variable):
		c.errorf(atSpan(operand.Span), "%s must be a `.callprototype`, a `.calltargets` or an array of functions", quote(symbol.Name))
	}
}

// fitTable reports whether v is an array that starts with functions.
func (c *call) fitTable(v *model.Variable) bool {
	if v == nil || v.Init == nil || len(v.Dims) == 0 {
		return false
	}
	found := false
	for i := range v.Init.Values[:min(len(v.Init.Values), maxCallTargets)] {
		fits := true
		v.Init.Values[i].Walk(func(o *model.Operand) {
			if s := c.table.Lookup(o.Name); s != nil && s.Kind == scope.Function {
				found, fits = true, c.fitSymbol(s)
			}
		})
		if !fits {
			break
		}
	}
	return found
}

// fitSymbol reports whether the call fits a function or prototype, as far as is known.
func (c *call) fitSymbol(symbol *scope.Symbol) bool {
	if f := symbol.Function(); f != nil {
		return f.Kind != model.Func || !c.headerIsWhole(f) || c.fit(symbol.Name, &f.Signature)
	}
	if symbol.Kind != scope.Function && symbol.Kind != scope.Prototype {
		return true
	}
	s := &c.body.Statements[symbol.Statement]
	return s.Broken || c.fit(symbol.Name, s.Declares.Prototype)
}

func (c *call) fit(name string, signature *model.Signature) bool {
	params := signature.Params
	// A last parameter of no fixed size may be left out.
	if n := len(c.arguments); n == len(params)-1 && isOpenArray(&params[n]) {
		params = params[:n]
	}
	switch at := atSpan(c.callee.Span); {
	case len(c.returns) != len(signature.Returns):
		c.errorf(at, "%s returns %s, and the call takes %d", quote(name), prose.Plural(len(signature.Returns), "value"), len(c.returns))
		return false
	case len(c.arguments) != len(params):
		c.errorf(at, "%s takes %s, and the call passes %d", quote(name), prose.Plural(len(params), "argument"), len(c.arguments))
		return false
	}
	return c.fitAll(c.returns, signature.Returns, true) && c.fitAll(c.arguments, params, false)
}

func isOpenArray(v *model.Variable) bool { return len(v.Dims) > 0 && v.Dims[0] <= 0 }

func (c *call) fitAll(actuals []model.Operand, formals []model.Variable, returned bool) bool {
	fits := true
	for i := range actuals {
		if fault := c.argumentFault(&actuals[i], &formals[i], returned); fault != "" {
			c.errorf(atSpan(actuals[i].Span), "%s", fault)
			fits = false
		}
	}
	return fits
}

func (c *call) argumentFault(o *model.Operand, formal *model.Variable, returned bool) string {
	wanted, known := isa.LookupType(formal.Type)
	symbol := c.names.Symbol(c.statement, o)
	switch _, isFloat := o.Float(); {
	case !known || o.Kind == model.Sink && returned || symbol != nil && symbol.Kind == scope.Undeclared:
		return ""
	case isConstant(o) && !returned:
		if len(formal.Dims) > 0 || formal.Vector > 0 || formal.Type == "pred" {
			return fmt.Sprintf("a constant cannot be passed as %s", describe(formal))
		}
		return constantFault(wanted, isFloat)
	case symbol == nil || symbol.Variable == nil || o.Kind == model.Element || o.Selector != "" || o.HasOffset,
		symbol.Variable.Space != "reg" && symbol.Variable.Space != "param":
		return "a call takes whole registers and `.param` variables, and constants as arguments"
	case symbol.Kind == scope.Parameter && symbol.Variable.Space == "param":
		return fmt.Sprintf("the function's own parameter %s cannot be passed on: copy it to a `.param` variable", quote(o.Name))
	case symbol.Type != nil && !passesAs(symbol.Variable, formal, *symbol.Type, wanted):
		return fmt.Sprintf("%s is %s, and the parameter on line %d is %s", quote(o.Name), describe(symbol.Variable), formal.Line, describe(formal))
	case symbol.Type != nil && alignment(symbol.Variable) != alignment(formal):
		return fmt.Sprintf("%s is aligned to %d bytes, and the parameter on line %d to %d", quote(o.Name), alignment(symbol.Variable), formal.Line, alignment(formal))
	}
	return ""
}

func passesAs(actual, formal *model.Variable, have, wanted isa.Type) bool {
	// Untyped bits and packed halves go with any type of their size.
	loose := func(t isa.Type) bool { return t.Class == isa.ClassBits || t.Lanes > 1 }
	untyped := loose(have) || loose(wanted)
	size, _ := actual.Size()
	room, _ := formal.Size()
	if len(actual.Dims) == 0 && len(formal.Dims) == 0 {
		return size == room && (untyped || (have.Class == isa.ClassFloat) == (wanted.Class == isa.ClassFloat))
	}
	plainArray := func(v *model.Variable) bool { return len(v.Dims) > 0 && v.Vector == 0 && v.Space == "param" }
	return plainArray(actual) && plainArray(formal) && (untyped || have == wanted) && (size == room || isOpenArray(formal))
}

// describe returns a variable's type, as in "`.b8[16]`".
func describe(v *model.Variable) string {
	text := "." + v.Type
	if !v.HasRange {
		text += v.Shape()
	}
	if v.Vector > 0 {
		text = fmt.Sprintf(".v%d %s", v.Vector, text)
	}
	return quote(text)
}
