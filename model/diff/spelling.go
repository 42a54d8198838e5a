package diff

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/diff/internal/align"
	"ptxview/model/isa"
)

// One instruction has several spellings. These functions give them one form.

// significant returns a mnemonic's written modifiers that are not ignored, in one
// order. Those with one role, such as the types of a conversion, keep theirs.
func significant(op *isa.Mnemonic, ignored []string) (modifiers []isa.Modifier) {
	for _, m := range op.Modifiers {
		m.Text = spelled(m.Text)
		if !m.Implied && !slices.Contains(ignored, m.Text) {
			modifiers = append(modifiers, m)
		}
	}
	if len(op.Problems) == 0 {
		slices.SortStableFunc(modifiers, func(a, b isa.Modifier) int { return cmp.Compare(a.Role, b.Role) })
	}
	return modifiers
}

func spelled(modifier string) string { return strings.Replace(modifier, ".shared::cta", ".shared", 1) }

// ignore sets the modifiers that are left out.
func (e *encoder) ignore(modifiers []string) {
	if !slices.Equal(modifiers, e.ignored) {
		e.ignored, e.mnemonics = modifiers, nil
	}
}

func (e *encoder) mnemonic(op *isa.Mnemonic) uint64 {
	hash, known := e.mnemonics[op]
	if known {
		return hash
	}
	hash = hashText(op.Opcode)
	for _, m := range significant(op, e.ignored) {
		hash = align.Mix(hash, hashText(m.Text))
	}
	if e.mnemonics == nil {
		e.mnemonics = map[*isa.Mnemonic]uint64{}
	}
	e.mnemonics[op] = hash
	return hash
}

// typesOfNumbers returns what an instruction expects of each operand, or nil if none
// of its numbers has another spelling.
func (e *encoder) typesOfNumbers(index int) []isa.Operand {
	s := &e.names.Body.Statements[index]
	if !slices.ContainsFunc(s.Operands, hasOtherSpelling) {
		return nil
	}
	binding := s.Op.Bind(e.args.Of(e.names, index))
	if len(binding.Problems) > 0 {
		return nil
	}
	return binding.Operands
}

func hasOtherSpelling(o model.Operand) bool {
	if o.Kind == model.Vector {
		return slices.ContainsFunc(o.Parts, hasOtherSpelling)
	}
	return o.Kind == model.Immediate && (o.Number > model.Unsigned || uint64(o.Value) > math.MaxUint8)
}

// asType returns a number as an operand of type t holds it.
func asType(number model.Number, value uint64, t isa.Type) (model.Number, uint64) {
	isInteger := t.Class == isa.ClassBits || t.Class == isa.ClassSigned || t.Class == isa.ClassUnsigned
	switch {
	case number == model.Float64 && t.Name == "f32":
		return model.Float32, uint64(math.Float32bits(float32(math.Float64frombits(value))))
	case number == model.Float32 && t.Name == "b32", number == model.Float64 && t.Name == "b64":
		return model.Unsigned, value
	case number <= model.Unsigned && isInteger && 8 <= t.Bits && t.Bits < 64:
		return model.Unsigned, value & (1<<t.Bits - 1)
	}
	return number, value
}

// respelled returns a variable's declaration with each plain number of its initial
// value as the variable's type holds it.
func respelled(declaration string, t isa.Type) string {
	head, rest, found := strings.Cut(declaration, "=")
	if !found {
		return declaration
	}
	text := []byte(head + "=")
	for rest != "" {
		end := strings.IndexAny(rest, "{},;")
		if end < 0 {
			end = len(rest) - 1
		}
		if number, value, ok := parseNumber(strings.TrimSpace(rest[:end])); ok {
			_, value = asType(number, value, t)
			text = append(strconv.AppendUint(text, value, 10), rest[end])
		} else {
			text = append(text, rest[:end+1]...)
		}
		rest = rest[end+1:]
	}
	return string(text)
}

func parseNumber(text string) (number model.Number, value uint64, ok bool) {
	if len(text) > 2 && text[0] == '0' && (text[1]|0x20 == 'f' || text[1]|0x20 == 'd') {
		value, err := strconv.ParseUint(text[2:], 16, 64)
		if text[1]|0x20 == 'f' {
			return model.Float32, value, err == nil
		}
		return model.Float64, value, err == nil
	}
	digits, negative := strings.CutPrefix(strings.TrimSuffix(text, "U"), "-")
	if digits == "" || digits[0]-'0' > 9 {
		return 0, 0, false
	}
	if value, err := strconv.ParseUint(digits, 0, 64); err == nil {
		if negative {
			value = -value
		}
		return model.Unsigned, value, true
	}
	float, err := strconv.ParseFloat(text, 64)
	return model.Float64, math.Float64bits(float), err == nil
}
