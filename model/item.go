package model

// Extent locates a run of text in an input.
type Extent struct {
	Offset  int64 // of the first byte, in the decoded text
	Size    int
	Line    int
	Column  int
	EndLine int
}

// Through returns the extent from the start of e to the end of last.
func (e Extent) Through(last Extent) Extent {
	e.Size = int(last.Offset-e.Offset) + last.Size
	e.EndLine = last.EndLine
	return e
}

// ItemKind tells top-level items apart.
type ItemKind uint8

// The kinds of item.
const (
	DirectiveItem ItemKind = iota // .version, .target, .file, .pragma, .alias, or an unknown one
	FunctionItem
	VariableItem
	SectionItem
	InvalidItem // text that has a syntax error's diagnostic
	CommentItem // a run of comments and preprocessor lines
	ForeignItem // a dump's framing, or other text above a header
	PaddingItem // NUL bytes
)

// IsPTX reports whether items of this kind are meant for the assembler.
func (k ItemKind) IsPTX() bool { return k <= InvalidItem }

// Item is one thing at a module's top level. Every byte of an input but white
// space belongs to one item.
type Item struct {
	Kind ItemKind
	Extent
	Name      string      // a directive (".alias") or a section (".debug_info")
	Args      []string    // a directive's arguments, as written
	Function  *Function   // for a FunctionItem
	Variables []*Variable // for a VariableItem
}
