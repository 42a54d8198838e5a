package parser

import "fmt"

// Each limit lies far above what compilers write, and keeps a hostile input
// within about a gigabyte of memory.
const (
	maxToken        = 1 << 20   // bytes in a name, a number or a string
	maxNesting      = 1000      // of braces, and of parentheses
	maxOperands     = 1 << 20   // in one statement
	maxNodes        = 12 << 20  // statements and operands in one body
	maxDeclared     = 1 << 20   // parameters and variables in one body, or at a module's top level
	maxItems        = 1 << 20   // at a module's top level
	maxSyntaxErrors = 100_000   // in one module
	maxItemBytes    = 256 << 20 // from the start of one function to the next
)

// LimitError says that the input passed one of the parser's limits.
type LimitError struct {
	Line   int
	Reason string
}

func (e *LimitError) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause()) }

// Cause is the message without its line.
func (e *LimitError) Cause() string { return e.Reason + ", which is past ptxview's limit" }

// exceed unwinds to catchLimit: unlike a syntax error, a limit has no recovery.
func (s *scanner) exceed(reason string) {
	panic(&LimitError{Line: s.line, Reason: reason})
}

// catchLimit runs parse, and returns the limit that ended it early, if any.
func catchLimit(parse func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case *LimitError:
			err = cause
		default:
			err = fmt.Errorf("internal error in the parser: %v", cause)
		}
	}()
	parse()
	return nil
}

// nest counts one more level of brackets. The caller undoes it with unnest.
func (p *parser) nest() {
	if p.nesting++; p.nesting > maxNesting {
		p.exceed(fmt.Sprintf("an expression nests more than %d deep", maxNesting))
	}
}

func (p *parser) unnest() { p.nesting-- }

// atMost ends the parse when count has passed limit.
func (s *scanner) atMost(count, limit int, what string) {
	if count > limit {
		s.exceed(fmt.Sprintf("there are more than %d %s", limit, what))
	}
}
