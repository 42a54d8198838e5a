package profile

import (
	"cmp"
	"debug/elf"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"ptxview/internal/cubin"
)

// Position is a place in a source file, with the calls that it was inlined at.
type Position = cubin.Position

// Code is an opened binary: its functions, its PTX, and the ways from one to the other.
type Code struct {
	// Err says why some of it is missing.
	Err error

	file        cubin.File
	symbols     map[string]Symbol
	byAddress   map[uint64]Symbol
	ptx, source cubin.LineTable
	texts       map[string]*text // by section
	firstText   string
}

// Symbol is where a function is in a binary.
type Symbol struct {
	Name         string
	Index        int // in the table of symbols
	Section      int
	Offset, Size uint64 // of the function in its section, and of the whole section
	Address      uint64 // on the GPU
}

// text is a module's PTX.
type text struct {
	lines     []string
	positions func() []*Position // by line, from 0
}

// codeCache keeps what was opened lately, so that a report's binaries are not all in memory.
type codeCache struct {
	opened map[*Binary]func() *Code
	bytes  int64
}

const cachedBytes = 64 << 20

// Code opens the binary.
func (b *Binary) Code() *Code {
	b.Report.mutex.Lock()
	cache := &b.Report.code
	open := cache.opened[b]
	if open == nil {
		if cache.opened == nil || cache.bytes > cachedBytes {
			*cache = codeCache{opened: map[*Binary]func() *Code{}}
		}
		open = sync.OnceValue(b.open)
		cache.opened[b] = open
		cache.bytes += b.Data.Size()
	}
	b.Report.mutex.Unlock()
	return open()
}

func (b *Binary) open() *Code {
	c := &Code{symbols: map[string]Symbol{}, byAddress: map[uint64]Symbol{}, texts: map[string]*text{}}
	var errs [5]error
	c.file, errs[0] = cubin.Open(b.Data)
	if errs[0] == nil {
		errs[1] = c.readSymbols()
		errs[2] = c.readTexts(b.Report.Limit(maxLines, bytesForLine))
		rows := b.Report.Limit(maxRows, bytesForRow)
		c.ptx, errs[3] = c.file.Lines(cubin.PTXLines, rows)
		c.source, errs[4] = c.file.Lines(cubin.SourceLines, rows)
	}
	for _, err := range errs {
		if err != nil && c.Err == nil {
			c.Err = fmt.Errorf("the cubin cannot be read: %w", err)
		}
	}
	return c
}

func (c *Code) readSymbols() error {
	symbols, err := c.file.Symbols()
	for i, s := range symbols {
		if elf.ST_TYPE(s.Info) == elf.STT_FUNC && s.Shndx != 0 && int(s.Shndx) < len(c.file.Sections) {
			symbol := Symbol{Name: s.Name, Index: i, Section: int(s.Shndx), Size: c.file.Sections[s.Shndx].Size}
			symbol.Offset, symbol.Address = c.file.Place(s)
			c.symbols[s.Name], c.byAddress[symbol.Address] = symbol, symbol
		}
	}
	return err
}

// The limits on one cubin, and what each thing takes. The largest module in NVIDIA's libraries
// has a tenth of these lines.
const (
	maxLines, bytesForLine = 1 << 24, 28
	maxRows, bytesForRow   = 1 << 22, 80 // of a line table
)

func (c *Code) readTexts(mostLines int) error {
	modules, err := c.file.PTX()
	lines := 0
	for _, m := range modules {
		whole := string(m.Text)
		lines += strings.Count(whole, "\n")
		if lines > mostLines {
			return fmt.Errorf("its PTX passes the limit of %d lines", mostLines)
		}
		t := &text{lines: strings.Split(whole, "\n")}
		t.positions = sync.OnceValue(func() []*Position { return c.recoverPositions(m.Section, t.lines) })
		c.texts[m.Section] = t
	}
	if len(modules) > 0 {
		c.firstText = modules[0].Section
	}
	return err
}

// Symbol finds one of a launch's functions, with its address.
func (c *Code) Symbol(f Function) (Symbol, bool) {
	symbol, ok := c.symbols[f.Name]
	if f.Name == "" && f.Address != 0 {
		symbol, ok = c.byAddress[f.Address]
	}
	symbol.Address = cmp.Or(symbol.Address, f.Address)
	return symbol, ok
}

// GPU returns the number in the target of the machine code: 90 for sm_90.
func (c *Code) GPU() int {
	number, _ := strconv.Atoi(strings.TrimPrefix(cubin.Target(&c.file.Header), "sm_"))
	return number
}

// Machine returns the instructions in the section of a symbol.
func (c *Code) Machine(s Symbol) ([]byte, error) { return c.file.Read(c.file.Sections[s.Section]) }

// PTXAt returns the PTX line that a machine instruction came from, and its module's section. The line may be 0.
func (c *Code) PTXAt(section int, offset uint64) (module string, line int) {
	return c.inPTX(c.ptx.At(section, offset))
}

func (c *Code) inPTX(at *Position) (module string, line int) {
	if at == nil {
		return "", 0
	}
	module = at.File
	if len(c.texts) == 1 && module == "" {
		module = c.firstText
	}
	if t := c.texts[module]; t == nil || at.Line > len(t.lines) {
		return "", 0
	}
	return module, at.Line
}

// SourceAt returns where a machine instruction came from, or nil.
func (c *Code) SourceAt(section int, offset uint64) *Position {
	at := c.source.At(section, offset)
	if at == nil || at.File == "" {
		return nil
	}
	return at
}

// Files returns the source files that the code came from.
func (c *Code) Files() []cubin.SourceFile { return c.source.Files }

// Text returns a line of a module's PTX, with one space between its words.
func (p PTX) Text(line int) string {
	t := p.Code().texts[p.Section]
	if t == nil || line < 1 || line > len(t.lines) {
		return ""
	}
	return strings.Join(strings.Fields(t.lines[line-1]), " ")
}

// Position returns where a line of a module's PTX came from, or nil.
func (p PTX) Position(line int) *Position {
	t := p.Code().texts[p.Section]
	if t == nil || line < 1 || line > len(t.lines) {
		return nil
	}
	return t.positions()[line-1]
}

// RoutineOf returns the symbol whose machine code holds the function on some lines of a module.
// That is its own, unless it was compiled into its callers: then it is the first of those.
func (p PTX) RoutineOf(name string, firstLine, lastLine int) string {
	c := p.Code()
	if own, ok := c.symbols[name]; ok && own.Offset == 0 {
		return name
	}
	holdsIt := func(row cubin.Row) bool {
		module, line := c.inPTX(row.Position)
		return module == p.Section && firstLine <= line && line <= lastLine
	}
	for _, other := range slices.Sorted(maps.Keys(c.symbols)) {
		if symbol := c.symbols[other]; symbol.Offset == 0 && slices.ContainsFunc(c.ptx.Rows[symbol.Section], holdsIt) {
			return other
		}
	}
	return name
}
