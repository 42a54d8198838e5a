package parser

import (
	"cmp"

	"ptxview/model"
)

const exactFloatInExpression = "a `0f` constant cannot be part of an expression"

// fold applies a binary operator, or says why it cannot be applied.
func fold(operator string, a, b constant) (result constant, problem string) {
	switch {
	case a.format == model.Float32 || b.format == model.Float32:
		return a, exactFloatInExpression
	case a.isInteger() != b.isInteger():
		return a, "`" + operator + "` cannot mix an integer with a floating-point constant"
	case !a.isInteger():
		return foldFloats(operator, a.float(), b.float())
	case b.bits == 0 && (operator == "/" || operator == "%"):
		return a, "division by zero"
	}
	return foldIntegers(operator, a, b), ""
}

func foldFloats(operator string, a, b float64) (result constant, problem string) {
	switch operator {
	case "+":
		return double(a + b), ""
	case "-":
		return double(a - b), ""
	case "*":
		return double(a * b), ""
	case "/":
		return double(a / b), ""
	}
	if holds, ok := compare(operator, a, b); ok {
		return boolean(holds), ""
	}
	return constant{}, "`" + operator + "` needs integers"
}

func foldIntegers(operator string, a, b constant) constant {
	switch operator {
	case "&&":
		return boolean(a.bits != 0 && b.bits != 0)
	case "||":
		return boolean(a.bits != 0 || b.bits != 0)
	case "%":
		return signed(int64(uint64(a.bits) % uint64(b.bits)))
	case "<<", ">>":
		// The count does not make the result unsigned.
		b = constant{a.format, int64(uint32(b.bits))}
	}
	if a.format == model.Unsigned || b.format == model.Unsigned {
		return arithmetic(operator, uint64(a.bits), uint64(b.bits), model.Unsigned)
	}
	return arithmetic(operator, a.bits, b.bits, model.Signed)
}

func arithmetic[T int64 | uint64](operator string, a, b T, format model.Number) constant {
	switch operator {
	case "+":
		a += b
	case "-":
		a -= b
	case "*":
		a *= b
	case "/":
		a /= b
	case "<<":
		a <<= b
	case ">>":
		a >>= b
	case "&":
		a &= b
	case "|":
		a |= b
	case "^":
		a ^= b
	default:
		holds, _ := compare(operator, a, b)
		return boolean(holds)
	}
	return constant{format, int64(a)}
}

func compare[T cmp.Ordered](operator string, a, b T) (holds, ok bool) {
	switch operator {
	case "==":
		return a == b, true
	case "!=":
		return a != b, true
	case "<":
		return a < b, true
	case "<=":
		return a <= b, true
	case ">":
		return a > b, true
	case ">=":
		return a >= b, true
	}
	return false, false
}
