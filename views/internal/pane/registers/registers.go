// Package registers draws the live registers in the listing's margin, and lists what they hold.
package registers

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"ptxview/model/pressure"
	"ptxview/model/sass"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// showing says when the graph is drawn.
type showing uint8

const (
	whenAssembled showing = iota
	always                // with the estimate where there is no machine code
	never
)

type registers struct {
	host    pane.Lister
	machine pane.Disassembler
	showing showing
}

// drawn is the figures behind the graph of one page.
type drawn struct {
	mutex    sync.Mutex
	page     *workspace.Page
	pressure *pressure.Pressure
}

// New returns the feature.
func New(host pane.Lister, machine pane.Disassembler) pane.Feature {
	r := &registers{host: host, machine: machine}
	const topics = "pressure liveness spills"
	return pane.Feature{
		Actions: []pane.Action{
			pane.Showing.On("R", "Live registers at their peak", func() { r.list(true) }).About(topics),
			pane.Showing.On("", "Live registers at this line", func() { r.list(false) }).Only(pane.Mode.InCode).About(topics),
			pane.Showing.On("", "Show or hide the graph of live registers", r.toggle).Only(pane.Mode.InCode).About(topics),
		},
		Follow: func(change pane.Change) {
			if change.Has(pane.Page) && r.showing == always {
				machine.Fetch(host.Cursor().Sheet)
			}
		},
		Marks:      r.marks,
		MarksAfter: pane.Figures,
		Inspect:    r.inspect,
	}
}

// shows reports whether a function's graph is drawn, and returns its code if there is any.
func (r *registers) shows(sheet workspace.Sheet) (*sass.Code, bool) {
	if f := sheet.Function(); f == nil || !f.Defined {
		return nil, false
	}
	code, _ := r.machine.Code(sheet.Function())
	return code, r.showing == always || r.showing == whenAssembled && code != nil && code.Lives != nil
}

func (r *registers) toggle() {
	sheet := r.host.Cursor().Sheet
	if _, shows := r.shows(sheet); shows {
		r.showing = never
	} else {
		r.showing = always
		r.machine.Fetch(sheet)
	}
	r.host.Announce(pane.Figures)
}

func (r *registers) marks(page *workspace.Page) pane.Marking {
	code, shows := r.shows(page.Sheet)
	if !shows {
		return pane.Marking{}
	}
	d := workspace.Local[drawn](r.host.Workspace())
	return pane.Marking{Find: func(ctx context.Context) []pane.Mark {
		p := pressure.Of(page.Code, code)
		d.mutex.Lock()
		defer d.mutex.Unlock()
		if ctx.Err() == nil {
			d.page, d.pressure = page, p
		}
		return graphOf(p)
	}}
}

// graphOf draws a bar beside each statement. One without a figure continues the bar above it.
func graphOf(p *pressure.Pressure) (marks []pane.Mark) {
	if p.Peak == pressure.None {
		return nil
	}
	peak, live := p.Live[p.Peak], int32(0)
	bars := map[int32]paint.Line{}
	for i, figure := range p.Live {
		if figure != pressure.None {
			live = figure
		}
		if bars[live] == nil {
			s := paint.Frame
			if live == peak {
				s = paint.Accent
			}
			bars[live] = paint.Text(s, barOf(int(live), int(peak)))
		}
		marks = append(marks, pane.Mark{Statement: i, Margin: bars[live]})
	}
	marks[p.Peak].Note = paint.Text(paint.Accent, "peak: "+countOf(p, p.Peak))
	return marks
}

// barOf draws a share in two columns, to an eighth of one.
func barOf(value, most int) string {
	const columns, steps = 2, 8
	cells := []rune(" ▏▎▍▌▋▊▉█")
	eighths := (value*columns*steps + most - 1) / max(most, 1)
	return string([]rune{cells[min(max(eighths, 0), steps)], cells[min(max(eighths-steps, 0), steps)]})
}

// countOf says "30 live registers", and whether that is an estimate.
func countOf(p *pressure.Pressure, statement int) string {
	text := style.Plural(int(p.Live[statement]), "live register")
	if p.Estimated {
		return text + ", estimated from the PTX"
	}
	return text
}

func (r *registers) inspect(s pane.Statement, reading *widget.Reading) {
	d := workspace.Local[drawn](r.host.Workspace())
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.page == nil || d.page.Code != s.Code || d.pressure.Live[s.Index] == pressure.None {
		return
	}
	if _, shows := r.shows(d.page.Sheet); !shows {
		return
	}
	p := d.pressure
	text := paint.Text(paint.Plain, countOf(p, s.Index)).Add(paint.Faint, fmt.Sprintf("; R goes to the peak of %d", p.Live[p.Peak]))
	reading.Context = append(reading.Context, widget.Fact{Label: paint.Dim("pressure"), Text: text})
}

// list shows what is live at the peak of the function that the user is at, or else at the cursor.
func (r *registers) list(atPeak bool) {
	at := r.host.Here()
	if !r.host.CanShow(at) {
		return
	}
	sheet := r.host.Workspace().SheetAt(at)
	if f := sheet.Function(); f == nil || !f.Defined {
		r.host.Fail(pane.ErrNoFunction)
		return
	}
	r.showing = always
	r.host.Announce(pane.Figures)
	r.host.Say("Assembling… (esc stops)")
	r.machine.Await(sheet, func() {
		machineCode, _ := r.machine.Code(sheet.Function())
		sources := r.host.Workspace().Sources
		pane.AnswerBelow(r.host, at, func(_ context.Context, page *workspace.Page) (widget.Builder, error) {
			p := pressure.Of(page.Code, machineCode)
			statement := p.Peak
			if !atPeak {
				statement = page.StatementAt(at)
			}
			if statement == pressure.None || p.Live[statement] == pressure.None {
				return nil, errors.New("there is no code here, so nothing is live")
			}
			sources.Read(page.Module, page.Locations)
			return live{r.host, page, sources, p, statement, p.At(statement)}.build, nil
		})
	})
}
