package flow

import (
	"cmp"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Call is one call instruction with what it passes and receives.
type Call struct {
	// Name is the function as written, or the register that holds its address.
	Name     string
	Indirect bool
	// Callees is the one function of a direct call, or those in an indirect
	// call's list or table. [CallGraph] finds those behind a prototype.
	// Calls may share the list.
	Callees []*model.Function

	// prototype is an indirect call's .callprototype, or nil.
	prototype          *model.Signature
	arguments, results []argument
}

// argument is one thing that a call passes or receives.
type argument struct {
	Text string // as written in the call
	// moves holds, in text order, the st.param that fill a .param argument, or
	// the ld.param that read a result.
	moves []move
}

// move carries a value into or out of a part of a .param variable.
type move struct {
	Statement int
	Offset    int64
	Value     string // the other operand, as written
}

// String writes the call as a source language would, with the values in place
// of the .param variables: "%f3 = scale(%rd1, {%f1, %f2})".
func (c Call) String() string {
	callee := c.Name
	if c.Indirect {
		callee = "(*" + callee + ")"
	} else if len(c.Callees) > 0 {
		callee = c.Callees[0].Names().Plain
	}
	text := callee + "(" + joinArguments(c.arguments) + ")"
	if len(c.results) > 0 {
		return joinArguments(c.results) + " = " + text
	}
	return text
}

func joinArguments(arguments []argument) string {
	texts := make([]string, len(arguments))
	for i, argument := range arguments {
		moves := slices.SortedStableFunc(slices.Values(argument.moves), func(a, b move) int { return cmp.Compare(a.Offset, b.Offset) })
		values := make([]string, len(moves))
		for j, move := range moves {
			values[j] = move.Value
		}
		switch len(values) {
		case 0:
			texts[i] = argument.Text
		case 1:
			texts[i] = values[0]
		default:
			texts[i] = "{" + strings.Join(values, ", ") + "}"
		}
	}
	return strings.Join(texts, ", ")
}

// CallAt describes the call at a statement. It is zero for any other statement.
func CallAt(names *scope.Names, statement int) Call {
	call, results, arguments := callTarget(names, statement)
	call.arguments = gatherMoves(names, statement, arguments, -1)
	call.results = gatherMoves(names, statement, results, +1)
	return call
}

// callTarget reads "call (results), target, (arguments), choices", where all but
// the target may be left out.
func callTarget(names *scope.Names, statement int) (call Call, results, arguments []model.Operand) {
	s := &names.Body.Statements[statement]
	if !isCall(s) {
		return call, nil, nil
	}
	rest := s.Operands
	list := func() (parts []model.Operand) {
		if len(rest) > 0 && rest[0].Kind == model.List {
			parts, rest = rest[0].Parts, rest[1:]
		}
		return parts
	}
	if results = list(); len(rest) == 0 {
		return call, results, nil
	}
	target := names.Symbol(statement, &rest[0])
	call.Name, rest = strings.Clone(rest[0].Name), rest[1:]
	arguments = list()
	if call.Indirect = target != nil && target.IsRegister(); !call.Indirect {
		call.addCallee(names.Table, call.Name)
	} else if len(rest) > 0 {
		call.addChoices(names, names.Symbol(statement, &rest[0]))
	}
	return call, results, arguments
}

func (c *Call) addChoices(names *scope.Names, choices *scope.Symbol) {
	switch {
	case choices == nil:
	case choices.Kind == scope.Prototype:
		if declares := names.Body.Statements[choices.Statement].Declares; declares != nil {
			c.prototype = declares.Prototype
		}
	default:
		c.Callees = names.Choices(choices)
	}
}

func (c *Call) addCallee(table *scope.Table, name string) {
	if f := table.Callee(name); f != nil {
		c.Callees = append(c.Callees, f)
	}
}

// gatherMoves finds the stores before a call (step -1) or the loads after it
// (step +1). It stops at the next call, so all calls together read a body twice.
func gatherMoves(names *scope.Names, call int, operands []model.Operand, step int) []argument {
	body := names.Body
	arguments := make([]argument, len(operands))
	byVariable := map[scope.ID]*argument{}
	for i := range operands {
		arguments[i].Text = body.Flat(operands[i].Span)
		if id := names.Of(call, &operands[i]); id != scope.None && !names.Symbols[id].IsRegister() {
			byVariable[id] = &arguments[i]
		}
	}
	effect, address := isa.Load, 1
	if step < 0 {
		effect, address = isa.Store, 0
	}
	for i := call + step; len(byVariable) > 0 && i >= 0 && i < len(body.Statements) && !isCall(&body.Statements[i]); i += step {
		s := &body.Statements[i]
		if s.Kind != model.Instruction || s.Op.Effects&effect == 0 || len(s.Operands) < 2 || len(s.Operands[address].Parts) == 0 {
			continue
		}
		base := &s.Operands[address].Parts[0]
		if argument := byVariable[names.Of(i, base)]; argument != nil {
			argument.moves = append(argument.moves, move{i, base.Value, body.Flat(s.Operands[1-address].Span)})
		}
	}
	for i := 0; i < len(arguments) && step < 0; i++ {
		slices.Reverse(arguments[i].moves)
	}
	return arguments
}

func isCall(s *model.Statement) bool {
	return s.Kind == model.Instruction && s.Op.Effects&isa.Call != 0
}

// isCallParameter reports whether the body declares a symbol to pass or receive a value.
func isCallParameter(s *scope.Symbol) bool {
	return s.Kind == scope.Variable && s.Variable.Space == "param"
}

// neverReturns reports whether a call names a function or a prototype that is .noreturn.
func neverReturns(names *scope.Names, call int) bool {
	return slices.ContainsFunc(names.In(call), func(ref scope.Ref) bool {
		symbol := &names.Symbols[ref.Symbol]
		if f := symbol.Function(); f != nil {
			return f.Directive(".noreturn") != nil
		}
		if symbol.Kind != scope.Prototype && symbol.Kind != scope.Function {
			return false
		}
		// A body can declare a function too.
		declares := names.Body.Statements[symbol.Statement].Declares
		return declares != nil && declares.Prototype != nil && declares.Prototype.Directive(".noreturn") != nil
	})
}
