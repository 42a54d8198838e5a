package parser

import (
	"slices"
	"strings"

	"ptxview/model"
)

// parseInto parses text with parse, and leaves the statements in body's storage.
func (l limits) parseInto(body *model.Body, text string, extent model.Extent, parse func(*parser)) error {
	return l.withParser(text, extent, false, func(p *parser) {
		ownStatements, ownArena := p.statements, p.arena
		// Most lines hold one statement of three operands.
		lines := min(extent.EndLine-extent.Line+1, len(text)/8, l.nodes/3)
		p.statements = slices.Grow(body.Statements[:0], lines+lines/8)
		p.arena = body.Operands[:0]
		if wanted := min(len(text)/8, arenaBlock); cap(p.arena) < wanted {
			p.arena = make([]model.Operand, 0, wanted)
		}
		*body = model.Body{Text: text, Extent: extent}
		parse(p)
		p.checkNodes()
		body.Statements, body.Operands = p.statements, p.arena
		p.statements, p.arena = ownStatements, ownArena
	})
}

func (p *parser) allItems() {
	for more := true; more; {
		more = p.item() != nil
	}
}

// ParseStatement parses statements that stand alone, as they would in a function.
// The last needs no ";", so a bare mnemonic is an instruction with no operands.
func ParseStatement(text string) (*model.Body, []model.Diagnostic) {
	body := new(model.Body)
	extent := model.Extent{Size: len(text), Line: 1, Column: 1, EndLine: 1 + strings.Count(text, "\n")}
	var diagnostics []model.Diagnostic
	err := limitsFor(0).parseInto(body, text, extent, func(p *parser) {
		p.bare = true
		for p.block(-1); !p.atEnd(); p.block(-1) {
			p.item()
		}
		diagnostics = p.diagnostics
	})
	if err != nil {
		diagnostics = []model.Diagnostic{{Line: 1, Column: 1, Message: err.Error()}}
	}
	return body, diagnostics
}
