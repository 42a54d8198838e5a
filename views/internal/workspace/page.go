package workspace

import (
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"
	"sync/atomic"

	"ptxview/model"
	"ptxview/model/analysis"
	"ptxview/model/check"
	"ptxview/model/flow"
	"ptxview/model/scope"
	"ptxview/model/source"
)

// Place is a position in the open modules.
type Place struct {
	Slot int
	Line int
	// Offset, unless 0, tells apart the statements on a line.
	Offset int64
}

// PlaceOf returns the start of an item or a function.
func PlaceOf(slot int, extent model.Extent) Place { return Place{slot, extent.Line, extent.Offset} }

// Sheet is the items that the listing shows at once: a function, a section, or
// the run of directives, variables and prototypes between two of those.
type Sheet struct {
	Slot        int
	Module      *model.Module
	First, Last int // indexes of items
	// Comments is the index of the comments that stand above a function or a
	// section and belong to no other sheet, or First.
	Comments int
}

func standsAlone(item *model.Item) bool {
	return item.Kind == model.SectionItem || item.Function != nil && item.Function.Defined
}

// SheetAt returns the sheet that holds a place in a module, or else the nearest.
func SheetAt(m *model.Module, at Place) Sheet {
	return SheetOf(at.Slot, m, min(sort.Search(len(m.Items), func(i int) bool {
		if at.Offset > 0 {
			return m.Items[i].Offset+int64(m.Items[i].Size) > at.Offset
		}
		return m.Items[i].EndLine >= at.Line
	}), len(m.Items)-1))
}

// SheetOf returns the sheet that holds one of a module's items.
func SheetOf(slot int, m *model.Module, item int) Sheet {
	items := m.Items
	onlyAbove := func(i int) bool {
		return i >= 0 && i+1 < len(items) && items[i].Kind == model.CommentItem && standsAlone(items[i+1])
	}
	if onlyAbove(item) {
		item++
	}
	s := Sheet{slot, m, item, item, item}
	if standsAlone(items[item]) {
		if onlyAbove(item - 1) {
			s.Comments--
		}
		return s
	}
	for s.First > 0 && !standsAlone(items[s.First-1]) {
		s.First--
	}
	for s.Last+1 < len(items) && !standsAlone(items[s.Last+1]) && !onlyAbove(s.Last+1) {
		s.Last++
	}
	s.Comments = s.First
	return s
}

// Items returns the sheet's items.
func (s Sheet) Items() []*model.Item { return s.Module.Items[s.First : s.Last+1] }

// Extent returns the text of the sheet's items.
func (s Sheet) Extent() model.Extent {
	return s.Module.Items[s.First].Through(s.Module.Items[s.Last].Extent)
}

// Function returns the definition that the sheet is, or nil.
func (s Sheet) Function() *model.Function {
	if item := s.Module.Items[s.First]; standsAlone(item) {
		return item.Function
	}
	return nil
}

// Beside returns the sheet after s, or before it for a negative step, going on
// into the other modules.
func (s Snapshot) Beside(sheet Sheet, step int) (Sheet, bool) {
	slot, item := sheet.Slot, sheet.Last+1
	if step < 0 {
		item = sheet.Comments - 1
	}
	switch {
	case item >= len(s.Modules[slot].Items) && slot+1 < len(s.Modules):
		slot, item = slot+1, 0
	case item < 0 && slot > 0:
		slot, item = slot-1, len(s.Modules[slot-1].Items)-1
	case item < 0 || item >= len(s.Modules[slot].Items):
		return sheet, false
	}
	return SheetOf(slot, s.Modules[slot], item), true
}

// End returns the last sheet of all, or the first for a negative step.
func (s Snapshot) End(step int) Sheet {
	if step < 0 {
		return SheetOf(0, s.Modules[0], 0)
	}
	last := s.Modules[len(s.Modules)-1]
	return SheetOf(len(s.Modules)-1, last, len(last.Items)-1)
}

// Page is a sheet, parsed. It does not change, except that it gains its analysis.
type Page struct {
	Sheet
	Code      *analysis.Function
	Table     *scope.Table
	Body      *model.Body
	Locations *source.Map
	Above     []string // the lines of the sheet's Comments

	once     sync.Once
	analysis atomic.Pointer[Analysis]
}

// Analysis is what is known of a page beyond its text. After a failure Err is
// set, and any of the rest may be nil.
type Analysis struct {
	Names       *scope.Names
	Graph       *flow.Graph // nil unless the page is a function
	Arrows      *flow.Arrows
	Diagnostics []model.Diagnostic
	Err         error
}

// arrowLanes is as many as can be followed by eye.
const arrowLanes = 5

// Page parses a sheet, or finds it among those that were parsed lately.
func (w *Workspace) Page(sheet Sheet) (*Page, error) {
	if page := w.pages.find(sheet); page != nil {
		return page, nil
	}
	// Jumping about in a huge function must not parse it once for each jump.
	page, err, _ := w.reading.Do(fmt.Sprintf("%p %d", sheet.Module, sheet.First), func() (any, error) { return w.parse(sheet) })
	return page.(*Page), err
}

func (w *Workspace) parse(sheet Sheet) (*Page, error) {
	m := sheet.Module
	body, err := m.Body(sheet.Extent())
	if err != nil {
		return nil, err
	}
	code := w.Analysed(sheet.Slot, m).Analyse(sheet.Function(), body)
	page := &Page{Sheet: sheet, Code: code, Table: code.Module.Table(), Body: body, Locations: code.Source()}
	if sheet.Comments < sheet.First {
		text, err := m.Loader.Text(m.Items[sheet.Comments].Extent)
		if err != nil {
			return nil, err
		}
		page.Above = strings.Split(text, "\n")
	}
	w.pages.add(page)
	return page, nil
}

// Cached returns a sheet's page if it costs nothing, or nil.
func (w *Workspace) Cached(sheet Sheet) *Page { return w.pages.find(sheet) }

// Analysed returns the page's analysis if it is done, or nil.
func (p *Page) Analysed() *Analysis { return p.analysis.Load() }

// Analyse analyses the page, once.
func (p *Page) Analyse() *Analysis {
	p.once.Do(func() {
		a := new(Analysis)
		a.Err = Guard(func() error { p.analyse(a); return nil })
		p.analysis.Store(a)
	})
	return p.Analysed()
}

func (p *Page) analyse(a *Analysis) {
	a.Names = p.Code.Names()
	f, extent := p.Function(), p.Extent()
	if f != nil {
		graph := p.Code.Graph()
		if len(graph.Loops) > 0 {
			graph.Mix(0) // the first call is the slow one
		}
		a.Graph, a.Arrows = graph, graph.Arrows(arrowLanes)
	}
	switch {
	case p.Module.Partial: // what it lacks would read as errors
		a.Diagnostics = slices.Clone(p.Module.Diagnostics)
	case f != nil:
		a.Diagnostics = check.New(p.Code.Module).Function(p.Code)
	default:
		a.Diagnostics = slices.Clone(check.New(p.Code.Module).TopLevel())
	}
	a.Diagnostics = slices.DeleteFunc(a.Diagnostics, func(d model.Diagnostic) bool { return d.Line < extent.Line || d.Line > extent.EndLine })
	model.SortDiagnostics(a.Diagnostics)
}

// Place returns where a statement is.
func (p *Page) Place(statement int) Place {
	s := &p.Body.Statements[statement]
	return Place{p.Slot, s.Line, p.Body.Extent.Offset + int64(s.Span.Start)}
}

// StatementAt returns the index of the statement that holds a place, or else of the nearest.
func (p *Page) StatementAt(at Place) int {
	statements := p.Body.Statements
	if at.Offset > 0 {
		offset := at.Offset - p.Body.Extent.Offset
		return min(sort.Search(len(statements), func(i int) bool { return int64(statements[i].Span.End) > offset }), len(statements)-1)
	}
	i := sort.Search(len(statements), func(i int) bool { return statements[i].Line >= at.Line })
	if i > 0 && (i == len(statements) || statements[i].Line > at.Line) {
		before := &statements[i-1]
		if i == len(statements) || before.Line+strings.Count(before.Span.In(p.Body.Text), "\n") >= at.Line {
			return i - 1
		}
	}
	// A brace or a label that shares its line is seldom what was meant.
	for j := i; j < len(statements) && statements[j].Line == at.Line && statements[i].Kind != model.Head; j++ {
		if statements[j].Kind == model.Instruction {
			return j
		}
	}
	return i
}

// pageCache keeps the latest pages. A page takes about fifteen times its text.
type pageCache struct {
	mutex sync.Mutex
	pages []*Page // the latest last
	bytes int
}

const (
	cachedText  = 6 << 20
	cachedPages = 64
)

func (c *pageCache) find(sheet Sheet) *Page {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	i := slices.IndexFunc(c.pages, func(page *Page) bool { return page.Sheet == sheet })
	if i < 0 {
		return nil
	}
	page := c.pages[i]
	c.pages = append(slices.Delete(c.pages, i, i+1), page)
	return page
}

func (c *pageCache) add(page *Page) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.pages, c.bytes = append(c.pages, page), c.bytes+len(page.Body.Text)
	for len(c.pages) > cachedPages || len(c.pages) > 1 && c.bytes > cachedText {
		c.bytes -= len(c.pages[0].Body.Text)
		c.pages = slices.Delete(c.pages, 0, 1)
	}
}
