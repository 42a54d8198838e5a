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
	"ptxview/views/internal/task"
)

// Page is a sheet, parsed. It does not change, except that it gains its analysis.
type Page struct {
	Sheet
	Code      *analysis.Function // for the model's analyses; a frame must not be the first to ask it
	Body      *model.Body
	Locations *source.Map
	Above     []string // the lines of the sheet's Comments

	once     sync.Once
	analysis atomic.Pointer[Analysis]
}

// Analysis is what a frame needs of a page beyond its text. After a failure Err is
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
func (s *Store) Page(sheet Sheet) (*Page, error) {
	if page := s.pages.find(sheet); page != nil {
		return page, nil
	}
	// Jumping about in a huge function must not parse it once for each jump.
	key := fmt.Sprintf("%p %d", sheet.Module, sheet.First)
	page, err, _ := s.reading.Do(key, func() (any, error) { return s.parse(sheet) })
	return page.(*Page), err
}

func (s *Store) parse(sheet Sheet) (*Page, error) {
	m := sheet.Module
	body, err := m.Body(sheet.Extent())
	if err != nil {
		return nil, err
	}
	code := s.Analysed(sheet.Slot, m).Analyse(sheet.Function(), body)
	page := &Page{Sheet: sheet, Code: code, Body: body, Locations: code.Source()}
	if sheet.Comments < sheet.First {
		text, err := m.Loader.Text(m.Items[sheet.Comments].Extent)
		if err != nil {
			return nil, err
		}
		page.Above = strings.Split(text, "\n")
	}
	s.pages.add(page)
	return page, nil
}

// Cached returns a sheet's page if it costs nothing, or nil.
func (s *Store) Cached(sheet Sheet) *Page { return s.pages.find(sheet) }

// Analyse returns a sheet's page with its analysis done.
func (s *Store) Analyse(sheet Sheet) (*Page, error) {
	page, err := s.Page(sheet)
	if err != nil {
		return nil, err
	}
	return page, page.Analyse().Err
}

// IsSmall reports whether a sheet can be parsed and analysed between two frames,
// in about two milliseconds. More is done in the background.
func (s Sheet) IsSmall() bool { return s.Extent().Size <= 64<<10 }

// Analysed returns the page's analysis if it is done, or nil.
func (p *Page) Analysed() *Analysis { return p.analysis.Load() }

// Analyse analyses the page, once.
func (p *Page) Analyse() *Analysis {
	p.once.Do(func() {
		a := new(Analysis)
		a.Err = task.Guard(func() error { p.analyse(a); return nil })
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
	a.Diagnostics = slices.DeleteFunc(a.Diagnostics, func(d model.Diagnostic) bool {
		return d.Line < extent.Line || d.Line > extent.EndLine
	})
	model.SortDiagnostics(a.Diagnostics)
}

// Place returns where a statement is.
func (p *Page) Place(statement int) Place { return PlaceIn(p.Slot, p.Body, statement) }

// PlaceIn returns where a statement of any body is.
func PlaceIn(slot int, body *model.Body, statement int) Place {
	s := &body.Statements[statement]
	return Place{slot, s.Line, body.Extent.Offset + int64(s.Span.Start)}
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
