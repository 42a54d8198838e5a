package explain

import (
	"fmt"
	"strings"

	"ptxview/internal/lazy"
)

var (
	asmStart = lazy.Regexp(`^\s*(?:__)?asm(?:__)?(?:\s+(?:__)?(?:volatile|inline)(?:__)?)*\s*\(`)
	// cToken is a comment, a raw string, a string, or any other character.
	cToken  = lazy.Regexp(`(?s)//[^\n]*|/\*.*?\*/|R"\((.*?)\)"|"((?:[^"\\]|\\.)*)"|\S`)
	integer = lazy.Regexp(`^-?(?:0[xX][0-9a-fA-F]+|[0-9]+)$`)
	// placeholder is what stands for an operand, or an escaped character, in an asm template.
	placeholder = lazy.Regexp(`%(?:[0-9]+|[%{}|=])`)

	escapes = strings.NewReplacer(`\n`, " ", `\t`, " ", `\r`, " ", `\"`, `"`, `\\`, `\`, "\\\n", "")
)

// constraintTypes gives the register that each constraint of CUDA's asm stands for.
var constraintTypes = map[string]string{"h": "b16", "r": "b32", "f": "b32", "l": "b64", "d": "b64", "q": "b128"}

// Unfinished reports whether text starts an asm statement that more lines must end.
func Unfinished(text string) bool {
	start := asmStart().FindString(text)
	return start != "" && !readAsm(text[len(start):]).closed
}

// Pasted returns the PTX in text that was copied from a program: an asm statement,
// a quoted string, or a piece of one with its "%%" and "\n". Plain PTX stays as it is.
func Pasted(text string) string {
	start := asmStart().FindString(text)
	switch {
	case start != "" || strings.HasPrefix(strings.TrimSpace(text), `"`):
		return readAsm(text[len(start):]).ptx()
	case strings.Contains(text, `"`):
		return text // A directive's own string, in which a backslash is no escape.
	}
	return strings.ReplaceAll(escapes.Replace(text), "%%", "%")
}

// asmStatement is what stands in the parentheses of asm.
type asmStatement struct {
	template string
	operands []asmOperand
	closed   bool
}

type asmOperand struct{ constraint, expression string }

func readAsm(text string) *asmStatement {
	var a asmStatement
	depth, colons := 0, 0
	for _, found := range cToken().FindAllStringSubmatch(text, -1) {
		token := found[0]
		isString := len(token) > 1 && strings.HasSuffix(token, `"`) && token[0] != '/'
		switch {
		case len(token) > 1 && token[0] == '/':
		case token == ")" && depth == 0:
			a.closed = true
			return &a
		case token == "(":
			depth++
		case token == ")":
			depth--
		case depth > 0 && len(a.operands) > 0:
			a.operands[len(a.operands)-1].expression += token
		case token == ":":
			colons++
		case isString && colons == 0:
			a.template += found[1] + strings.ReplaceAll(escapes.Replace(strings.ReplaceAll(found[2], `\n`, "\n")), "\t", " ")
		case isString && colons <= 2:
			a.operands = append(a.operands, asmOperand{constraint: strings.TrimLeft(found[2], "=+&")})
		}
	}
	return &a
}

// ptx returns the template with its constants filled in, after a declaration for
// each operand that is used, so that a wrong constraint is found.
func (a *asmStatement) ptx() string {
	declarations := ""
	text := placeholder().ReplaceAllStringFunc(a.template, func(name string) string {
		var i int
		if _, err := fmt.Sscanf(name, "%%%d", &i); err != nil {
			return strings.Replace(name[1:], "=", "0", 1)
		}
		if i >= len(a.operands) {
			return name
		}
		operand := a.operands[i]
		if operand.constraint == "n" && integer().MatchString(operand.expression) {
			return operand.expression
		}
		declaration := fmt.Sprintf(".reg .%s %s; ", constraintTypes[operand.constraint], name)
		if constraintTypes[operand.constraint] != "" && !strings.Contains(declarations, declaration) {
			declarations += declaration
		}
		return name
	})
	return declarations + text
}
