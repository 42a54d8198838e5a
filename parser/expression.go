package parser

import (
	"errors"
	"math"
	"strconv"

	"ptxview/model"
)

// constant is the value of a constant expression.
type constant struct {
	format model.Number
	bits   int64
}

func signed(value int64) constant { return constant{model.Signed, value} }

func double(value float64) constant { return constant{model.Float64, int64(math.Float64bits(value))} }

func boolean(value bool) constant {
	if value {
		return signed(1)
	}
	return signed(0)
}

func (c constant) isInteger() bool { return c.format <= model.Unsigned }

func (c constant) float() float64 { return math.Float64frombits(uint64(c.bits)) }

const warpSize = "WARP_SZ"

// expression reads and folds a constant expression, which has C's operators.
func (p *parser) expression() (constant, bool) {
	value, ok := p.binary(1)
	if !ok || p.peek() != '?' {
		return value, ok
	}
	if !value.isInteger() {
		return value, p.fail(p.pos, "the condition before `?` must be an integer")
	}
	p.accept('?')
	p.nest()
	defer p.unnest()
	yes, ok := p.expression()
	if !ok || !p.expect(':', "in a conditional expression") {
		return yes, false
	}
	no, ok := p.expression()
	if value.bits == 0 {
		yes, no = no, yes
	}
	if yes.isInteger() && no.format == model.Unsigned {
		yes.format = model.Unsigned
	}
	return yes, ok
}

// integer reads a constant expression that must not be floating point.
func (p *parser) integer(what string) (int64, bool) {
	if c := p.peek(); is(c, nameStart) && !p.hasPrefix(warpSize) || c == 0 {
		return 0, p.expected(what)
	}
	start := p.pos
	value, ok := p.expression()
	if ok && !value.isInteger() {
		return 0, p.fail(start, what+" must be an integer")
	}
	return value.bits, ok
}

// count reads a lone integer literal, where the grammar takes no expression.
func (p *parser) count(what string) (int64, bool) {
	if !is(p.peek(), digit) {
		return 0, p.expected(what)
	}
	start := p.pos
	value, ok := p.number()
	switch {
	case ok && !value.isInteger():
		return 0, p.fail(start, what+" must be an integer")
	case ok && value.bits < 0:
		return 0, p.fail(start, what+" is too large")
	}
	return value.bits, ok
}

func (p *parser) binary(lowest int) (constant, bool) {
	left, ok := p.unary()
	for ok {
		operator, precedence := p.peekOperator()
		if precedence < lowest {
			break
		}
		at := p.pos
		p.take(p.pos + len(operator))
		var right constant
		if right, ok = p.binary(precedence + 1); ok {
			var problem string
			if left, problem = fold(operator, left, right); problem != "" {
				ok = p.fail(at, problem)
			}
		}
	}
	return left, ok
}

// peekOperator returns the binary operator that comes next and its precedence,
// which is 0 when there is none.
func (p *parser) peekOperator() (operator string, precedence int) {
	switch c := p.peek(); c {
	case ',', ';', ']', 0:
		return "", 0
	case '%':
		if is(p.at(p.pos+1), namePart) {
			return "", 0
		}
	case '/':
		if p.hasPrefix("/*") {
			return "", 0
		}
	}
	for size := 2; size > 0; size-- {
		operator = p.src[p.pos:min(p.pos+size, len(p.src))]
		if precedence = precedences[operator]; precedence > 0 {
			break
		}
	}
	return operator, precedence
}

var precedences = map[string]int{
	"||": 1, "&&": 2, "|": 3, "^": 4, "&": 5, "==": 6, "!=": 6, "<": 7, ">": 7, "<=": 7, ">=": 7,
	"<<": 8, ">>": 8, "+": 9, "-": 9, "*": 10, "/": 10, "%": 10,
}

func (p *parser) unary() (constant, bool) {
	c := p.peek()
	switch {
	case is(c, digit) || c == '.' && is(p.at(p.pos+1), digit):
		return p.number()
	case c == '(':
		return p.parenthesised()
	case c == '-' || c == '+' || c == '!' || c == '~':
		return p.prefixed(c)
	case p.src[p.pos:p.run(p.pos, namePart)] == warpSize:
		p.name()
		return signed(32), true
	}
	return constant{}, p.expected("a constant")
}

func (p *parser) prefixed(operator byte) (constant, bool) {
	at := p.pos
	p.accept(operator)
	p.nest()
	defer p.unnest()
	value, ok := p.unary()
	switch {
	case !ok:
	case value.format == model.Float32:
		ok = p.fail(at, exactFloatInExpression)
	case operator == '+':
	case operator == '-' && value.isInteger():
		value.bits = -value.bits
	case operator == '-':
		value = double(-value.float())
	case !value.isInteger():
		ok = p.fail(at, "`"+string(operator)+"` needs an integer")
	case operator == '!':
		value = boolean(value.bits == 0)
	default:
		value = constant{model.Unsigned, ^value.bits}
	}
	return value, ok
}

// parenthesised reads (expression), or a cast such as (.u64)1.
func (p *parser) parenthesised() (constant, bool) {
	p.accept('(')
	p.nest()
	defer p.unnest()
	cast := p.word()
	if cast == "" {
		value, ok := p.expression()
		return value, ok && p.expect(')', "to close the expression")
	}
	at := p.pos - len(cast)
	if cast != ".s64" && cast != ".u64" {
		return constant{}, p.fail(at, "a constant can be cast only to `.s64` or `.u64`")
	}
	if !p.expect(')', "to close the cast") {
		return constant{}, false
	}
	value, ok := p.unary()
	if ok && !value.isInteger() {
		return value, p.fail(at, "only an integer can be cast")
	}
	value.format = model.Signed
	if cast == ".u64" {
		value.format = model.Unsigned
	}
	return value, ok
}

// number reads a literal in any of its forms.
func (p *parser) number() (constant, bool) {
	start := p.pos
	digits := p.run(start, digit)
	if next := p.at(digits); digits-start < 19 && next != '.' && !is(next, namePart) && (p.src[start] != '0' || digits == start+1) {
		var value int64
		for _, c := range []byte(p.take(digits)) {
			value = value*10 + int64(c-'0')
		}
		return signed(value), true
	}
	end, decimalFloat := digits, false
	if p.at(end) == '.' {
		end, decimalFloat = p.run(end+1, digit), true
	}
	if p.at(end)|0x20 == 'e' {
		decimalFloat = true
		if sign := p.at(end + 1); sign == '+' || sign == '-' {
			end += 2
		}
	}
	text := p.take(p.run(end, namePart))
	value, err := literal(text, decimalFloat)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return value, p.fail(start, "this number does not fit in 64 bits")
	case errors.Is(err, errExactFloat):
		return value, p.fail(start, err.Error())
	case err != nil:
		return value, p.fail(start, "`"+text[:min(len(text), 40)]+"` is not a number")
	}
	return value, true
}

var errExactFloat = errors.New("an exact float is `0f` and 8 hex digits, or `0d` and 16")

func literal(text string, decimalFloat bool) (constant, error) {
	base, digits := 10, text
	var prefix byte
	if len(text) > 1 && text[0] == '0' {
		base, prefix = 8, text[1]|0x20
	}
	switch {
	case decimalFloat:
		value, err := strconv.ParseFloat(text, 64)
		return double(value), err
	case prefix == 'f':
		return exactFloat(text[2:], 8, model.Float32)
	case prefix == 'd':
		return exactFloat(text[2:], 16, model.Float64)
	case prefix == 'x':
		base, digits = 16, text[2:]
	case prefix == 'b':
		base, digits = 2, text[2:]
	}
	format := model.Signed
	if n := len(digits); n > 0 && digits[n-1] == 'U' {
		format, digits = model.Unsigned, digits[:n-1]
	}
	value, err := strconv.ParseUint(digits, base, 64)
	if value > math.MaxInt64 {
		format = model.Unsigned
	}
	return constant{format, int64(value)}, err
}

func exactFloat(digits string, count int, format model.Number) (constant, error) {
	bits, err := strconv.ParseUint(digits, 16, 64)
	if err != nil || len(digits) != count {
		return constant{}, errExactFloat
	}
	return constant{format, int64(bits)}, nil
}
