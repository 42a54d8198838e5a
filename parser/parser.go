package parser

import (
	"slices"
	"strings"
	"sync"
	"unique"

	"ptxview/model"
	"ptxview/model/isa"
)

// parser holds the one grammar, which runs in two modes. To load a body it keeps
// every statement. To outline a text it keeps only items, and skims the lines
// that it can vouch for without building anything.
type parser struct {
	scanner
	limits    limits
	extent    model.Extent // of src
	outlining bool
	bare      bool // the last statement needs no ";"

	statements []model.Statement
	arena      []model.Operand // finished operand lists
	stack      []model.Operand // the lists being read
	nodes      int             // operands stored so far

	// Variables read so far: in the current function, and outside all functions.
	declared, declaredOutside int

	depth     int // of braces
	nesting   int // of brackets within a statement
	inSection bool
	reread    int // bytes that broken statements ran past their ends

	function    *model.Function // the one being read
	mnemonics   *mnemonicTable
	words       [64]string
	labels      []model.Label
	params      []model.Variable
	diagnostics []model.Diagnostic

	itemDiagnostics int // how many of them came before the current item
	origin          int // where the spans in an outline's variables count from: their item's start

	// The line that the last column was counted in, so that a text on one line is
	// not searched again for each of its items.
	columnLine, columnStart int
}

var parsers = sync.Pool{New: func() any { return &parser{mnemonics: newMnemonicTable()} }}

// withParser lends parse a parser for text, and returns the limit that it passed, if any.
func (l limits) withParser(text string, extent model.Extent, outlining bool, parse func(*parser)) error {
	p, _ := parsers.Get().(*parser)
	p.reset(text, extent, outlining)
	p.limits = l
	err := catchLimit(func() { parse(p) })
	if err == nil {
		p.src = ""
		parsers.Put(p)
	}
	return err
}

// reset starts on a new text, and keeps the storage.
func (p *parser) reset(text string, extent model.Extent, outlining bool) {
	*p = parser{
		scanner: scanner{src: text, line: extent.Line}, extent: extent, outlining: outlining,
		statements: p.statements[:0], arena: p.arena[:0], stack: p.stack[:0], mnemonics: p.mnemonics,
		labels: p.labels[:0], params: p.params[:0],
		columnLine: extent.Line, columnStart: 1 - extent.Column,
	}
}

// position returns the line and column of an offset near the scanner.
func (p *parser) position(pos int) (line, column int) {
	line = p.lineAt(pos)
	if line != p.columnLine {
		p.columnLine, p.columnStart = line, strings.LastIndexByte(p.src[:pos], '\n')+1
		if p.columnStart == 0 {
			p.columnStart = 1 - p.extent.Column
		}
	}
	return line, pos - p.columnStart + 1
}

// keep returns a name that may outlive the text, which an outline does.
func (p *parser) keep(name string) string {
	if p.outlining {
		return strings.Clone(name)
	}
	return name
}

// keepWord is keep for a keyword or a type, of which a text has few.
func (p *parser) keepWord(word string) string {
	kept := &p.words[(len(word)+7*int(word[0])+3*int(word[len(word)-1]))%len(p.words)]
	if *kept != word {
		*kept = unique.Make(word).Value()
	}
	return *kept
}

// begin adds a statement that starts at the scanner. The pointer is good until
// the next begin.
func (p *parser) begin(kind model.StatementKind) *model.Statement {
	if p.outlining {
		p.statements, p.arena, p.nodes = p.statements[:0], p.arena[:0], 0
	}
	if len(p.statements) == cap(p.statements) {
		p.checkNodes()
		p.statements = slices.Grow(p.statements, len(p.statements)/2+16)
	}
	p.statements = p.statements[:len(p.statements)+1]
	s := &p.statements[len(p.statements)-1]
	*s = model.Statement{Kind: kind, Depth: uint16(p.depth), Span: span(p.pos, p.pos), Line: p.line}
	p.end = p.pos
	return s
}

// finish ends a statement at its last token, and gives back what was peeked past.
func (p *parser) finish(s *model.Statement) {
	s.Span.End = int32(p.end)
	if p.pos != p.end {
		p.moveTo(p.end)
	}
}

// token adds a statement that is the text up to end.
func (p *parser) token(kind model.StatementKind, end int) *model.Statement {
	s := p.begin(kind)
	p.end = end
	p.finish(s)
	return s
}

// report turns the recorded syntax error into a diagnostic.
func (p *parser) report() {
	p.complain(p.problemPos, p.problem)
	p.diagnostics[len(p.diagnostics)-1].Mistake = p.mistake
	p.problem = ""
}

func (p *parser) complain(pos int, message string) {
	line, column := p.position(pos)
	p.diagnostics = append(p.diagnostics, model.Diagnostic{Line: line, Column: column, Message: message})
	p.atMost(len(p.diagnostics), maxSyntaxErrors, "syntax errors")
}

// push starts an operand in the list being read. Reading a nested list may move
// the stack, so a compound operand is finished through its index.
func (p *parser) push(kind model.OperandKind) *model.Operand {
	if len(p.stack) == cap(p.stack) {
		p.atMost(len(p.stack), p.limits.entries, "operands in one statement")
		p.stack = slices.Grow(p.stack, 16)
	}
	p.stack = p.stack[:len(p.stack)+1]
	o := &p.stack[len(p.stack)-1]
	*o = model.Operand{Kind: kind, Span: span(p.pos, p.pos)}
	return o
}

// arenaBlock is the most operands that are allocated at a time.
const arenaBlock = 1 << 18

// pop moves the operands pushed since mark to lasting storage.
func (p *parser) pop(mark int) []model.Operand {
	list := p.stack[mark:]
	if len(list) == 0 {
		return nil
	}
	p.atMost(len(list), p.limits.entries, "operands in one statement")
	p.stack = p.stack[:mark]
	p.nodes += len(list)
	if cap(p.arena)-len(p.arena) < len(list) {
		// Earlier lists stay where they are, so nothing is copied.
		p.checkNodes()
		p.arena = make([]model.Operand, 0, max(len(list), min(2*cap(p.arena), arenaBlock), 64))
	}
	start := len(p.arena)
	p.arena = append(p.arena, list...)
	return p.arena[start:len(p.arena):len(p.arena)]
}

// lookup decodes a mnemonic, and counts it when outlining a function.
func (p *parser) lookup(text string) *isa.Mnemonic {
	entry := p.mnemonics.find(text)
	if p.outlining && p.function != nil {
		p.mnemonics.count(entry)
		p.atMost(len(p.mnemonics.counted), maxMnemonics, "distinct mnemonics in one function")
	}
	return entry.op
}
