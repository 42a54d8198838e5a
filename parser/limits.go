package parser

import "fmt"

// Each limit lies far above what compilers write.
const (
	maxToken        = 1 << 20 // bytes in a name, a number or a string
	maxNesting      = 1000    // of braces, and of parentheses
	maxMnemonics    = 1 << 16 // distinct ones in a function, and distinct faulty ones in a module
	maxRereading    = 8       // times the text, to find where broken statements end
	maxSyntaxErrors = 100_000 // in one module
)

// limits are those that follow from the memory that there is.
type limits struct {
	itemBytes int // from the start of one function to the next
	nodes     int // statements and operands in one body, of which a third may be statements
	// entries bounds each of a module's items and variables, a function's
	// variables, and a statement's operands.
	entries int
}

// limitsFor leaves room to analyse two bodies at once. With no memory given, the
// largest takes several gigabytes.
func limitsFor(memory int64) limits {
	most := limits{itemBytes: 256 << 20, nodes: 24 << 20, entries: 1 << 20}
	if memory == 0 {
		return most
	}
	return limits{
		itemBytes: int(min(memory/12, int64(most.itemBytes))),
		nodes:     int(min(memory/800, int64(most.nodes))),
		entries:   int(min(memory/6000, int64(most.entries))),
	}
}

func (l limits) itemTooLarge(line int) error {
	return &LimitError{Line: line, Reason: fmt.Sprintf("the text from here runs for more than %d MB before another function starts", l.itemBytes>>20)}
}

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

func (p *parser) checkNodes() {
	p.atMost(len(p.statements)+p.nodes, p.limits.nodes, "statements and operands in one function")
	p.atMost(len(p.statements), p.limits.nodes/3, "statements in one function")
}
