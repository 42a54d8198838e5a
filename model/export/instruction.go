package export

import (
	"encoding/json"
	"strconv"

	"ptxview/model"
	"ptxview/model/explain"
	"ptxview/model/isa"
	"ptxview/model/scope"
	"ptxview/model/source"
)

// Instruction returns the record of the instruction at an index of the body that
// names resolves, followed by the members of more, which is a struct.
func Instruction(names *scope.Names, index int, more any) json.RawMessage {
	record := new(instructionEncoder).open(nil, names, index)
	if members := appendJSON(nil, more)[1:]; len(members) > 1 {
		return append(append(record, ','), members...)
	}
	return append(record, '}')
}

type modifier struct {
	Text    string `json:"text"`
	Role    string `json:"role"`
	Meaning string `json:"meaning"`
	Implied bool   `json:"implied,omitempty"`
}

// instructionEncoder writes records by hand: a library has millions of them, and
// most of each is the same for every use of its mnemonic.
type instructionEncoder struct {
	decoder   explain.Decoder
	mnemonics map[*isa.Mnemonic][]byte
	flat      []byte

	location *source.Location
	source   []byte // the member for that location
}

// open appends an instruction's record without its closing brace.
func (e *instructionEncoder) open(dst []byte, names *scope.Names, index int) []byte {
	body := names.Body
	s := &body.Statements[index]
	dst = strconv.AppendInt(append(dst, `{"line":`...), int64(s.Line), 10)
	dst = e.text(append(dst, `,"text":`...), body, s.Span)
	if s.Guard != nil {
		guard := s.Guard.Name
		if s.Guard.Not {
			guard = "!" + guard
		}
		dst = appendString(append(dst, `,"guard":`...), guard)
	}
	dst = append(append(dst, e.mnemonic(s.Op)...), `,"operands":[`...)
	for i, operand := range e.decoder.Operands(names, index) {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = e.text(append(dst, `{"text":`...), body, operand.Span)
		dst = appendString(append(dst, `,"kind":`...), operand.Kind)
		dst = appendString(append(dst, `,"role":`...), operand.Role)
		if operand.Access != 0 {
			dst = appendString(append(dst, `,"access":`...), operand.Access.String())
		}
		if operand.Memory != 0 {
			dst = appendString(append(dst, `,"memory":`...), operand.Memory.String())
		}
		if symbol := names.Symbol(index, &s.Operands[i]); symbol != nil && symbol.Line > 0 {
			dst = strconv.AppendInt(append(dst, `,"declared_line":`...), int64(symbol.Line), 10)
		}
		dst = append(e.parts(dst, body, &s.Operands[i]), '}')
	}
	return append(dst, ']')
}

// parts appends the members that take a compound operand apart.
func (e *instructionEncoder) parts(dst []byte, body *model.Body, o *model.Operand) []byte {
	switch {
	case o.Kind == model.Vector || o.Kind == model.Pair || o.Kind == model.List:
		return e.elements(dst, body, o.Parts)
	case o.Kind != model.Address || len(o.Parts) == 0:
		return dst
	}
	start := &o.Parts[0]
	if start.Kind != model.Immediate {
		dst = appendString(append(dst, `,"base":`...), start.Name)
	}
	if start.Kind == model.Element {
		return e.elements(dst, body, start.Parts)
	}
	dst = strconv.AppendInt(append(dst, `,"offset":`...), start.Value, 10)
	if len(o.Parts) == 1 {
		return dst
	}
	// A sampler, or coordinates.
	var rest []model.Operand
	for _, part := range o.Parts[1:] {
		if part.Kind == model.Vector {
			rest = append(rest, part.Parts...)
		} else {
			rest = append(rest, part)
		}
	}
	return e.elements(dst, body, rest)
}

func (e *instructionEncoder) elements(dst []byte, body *model.Body, parts []model.Operand) []byte {
	dst = append(dst, `,"elements":[`...)
	for i := range parts {
		if i > 0 {
			dst = append(dst, ',')
		}
		dst = e.text(dst, body, parts[i].Span)
	}
	return append(dst, ']')
}

func (e *instructionEncoder) text(dst []byte, body *model.Body, span model.Span) []byte {
	e.flat = body.AppendFlat(e.flat[:0], span)
	return appendString(dst, e.flat)
}

func (e *instructionEncoder) mnemonic(op *isa.Mnemonic) []byte {
	const mostKept = 1 << 14
	members, ok := e.mnemonics[op]
	if ok {
		return members
	}
	modifiers := make([]modifier, len(op.Modifiers))
	for i, m := range op.Modifiers {
		modifiers[i] = modifier{m.Text, m.Role, m.Meaning, m.Implied}
	}
	members = appendString(append(members, `,"opcode":`...), op.Opcode)
	members = appendString(append(members, `,"name":`...), op.Name)
	members = appendJSON(append(members, `,"modifiers":`...), modifiers)
	if e.mnemonics == nil || len(e.mnemonics) == mostKept {
		e.mnemonics = map[*isa.Mnemonic][]byte{}
	}
	e.mnemonics[op] = members
	return members
}

func (e *instructionEncoder) appendSource(dst []byte, location *source.Location) []byte {
	if location != e.location {
		e.location, e.source = location, e.source[:0]
		if record := SourceOf(location); record != nil {
			e.source = appendJSON(append(e.source, `,"source":`...), record)
		}
	}
	return append(dst, e.source...)
}
