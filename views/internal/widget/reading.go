package widget

import (
	"slices"

	"ptxview/views/internal/paint"
)

// Reading is an explanation of a statement, ready to lay out.
type Reading struct {
	Title               string
	Alerts              []paint.Line // above all else, and the first shows in any room
	Lead                []Section    // what matters more than the statement's own meaning
	Summary             string
	Modifiers, Operands []Fact
	Sections            []Section
	Context             []Fact // what it needs, and where it comes from
}

// Section is more about a statement, which a low pane may leave out.
type Section struct {
	Title   string
	Above   []paint.Line // the picture
	Picture []paint.Line // not wrapped
	Below   []paint.Line
	Facts   []Fact
}

// Fact is a label and what there is to say of it.
type Fact struct {
	Label, Text paint.Line
	Gist        paint.Line // for where the text does not fit
	Pointed     bool       // the cursor is on what it is about
}

const mostWrapped = 12

// Column lays everything out, wrapped.
func (r *Reading) Column(width int) (lines []paint.Line) {
	for _, alert := range r.Alerts {
		lines = append(lines, alert.Wrap(width, 2, mostWrapped)...)
	}
	for _, section := range r.Lead {
		lines = append(append(lines, section.lines(width)...), nil)
	}
	lines = append(lines, paint.Text(paint.Plain, r.Summary).Wrap(width, 0, mostWrapped)...)
	sections := slices.Concat([]Section{{Facts: r.Modifiers}, {Facts: r.Operands}}, r.Sections, []Section{{Facts: r.Context}})
	for _, section := range sections {
		if more := section.lines(width); len(more) > 0 {
			lines = slices.Concat(lines, []paint.Line{nil}, more)
		}
	}
	return lines
}

func (s *Section) lines(width int) []paint.Line {
	lines := slices.Concat(wrapAll(s.Above, width), s.Picture, wrapFacts(s.Facts, width), wrapAll(s.Below, width))
	if len(lines) == 0 || s.Title == "" {
		return lines
	}
	return append([]paint.Line{paint.Title(s.Title)}, lines...)
}

func wrapAll(texts []paint.Line, width int) (lines []paint.Line) {
	for _, text := range texts {
		lines = append(lines, text.Wrap(width, 0, mostWrapped)...)
	}
	return lines
}

// strip lays a section out in a low, wide pane: its picture goes beside its text.
func (s *Section) strip(width int) []paint.Line {
	const gap, narrowestText = 2, 30
	pictureWidth := 0
	for _, line := range s.Picture {
		pictureWidth = max(pictureWidth, line.Width())
	}
	textWidth := width - pictureWidth - gap
	if len(s.Above) == 0 || len(s.Picture) == 0 || textWidth < narrowestText {
		return s.lines(width)
	}
	text := wrapAll(slices.Concat(s.Above[1:], s.Below), textWidth)
	text = append(text, make([]paint.Line, max(len(s.Picture)-len(text), 0))...)
	for i, line := range s.Picture {
		text[i] = text[i].Fit(textWidth + gap).Join(line)
	}
	return append(wrapAll(s.Above[:1], width), text...)
}

// Strip lays out what fits in a low, wide pane: modifiers beside operands.
func (r *Reading) Strip(width, height int) []paint.Line {
	isPointed := func(f Fact) bool { return f.Pointed }
	if len(r.Lead) > 0 && len(r.Alerts) == 0 && !slices.ContainsFunc(slices.Concat(r.Modifiers, r.Operands), isPointed) {
		// A picture with no finding above it only illustrates the section before.
		pictured := slices.IndexFunc(r.Lead, func(s Section) bool { return len(s.Picture) > 0 && len(s.Above) > 0 })
		return r.Lead[max(pictured, 0)].strip(width)
	}
	left, right := r.Modifiers, slices.Concat(r.Operands, r.Context)
	if len(left) == 0 || len(r.Operands) == 0 {
		if len(r.Sections) > 0 && !slices.ContainsFunc(left, isPointed) {
			r.Modifiers, r.Sections[0].Title = nil, ""
		}
		return slices.DeleteFunc(r.Column(width), func(line paint.Line) bool { return line == nil })
	}
	lines := []paint.Line{paint.Text(paint.Plain, r.Summary)}
	parts := slices.Concat(r.Modifiers, r.Operands)
	if i := slices.IndexFunc(parts, isPointed); i >= 0 {
		lines = parts[i].line(parts[i].Label.Clip(width/3).Width()).Wrap(width, 2, 2)
	} else if len(r.Alerts) > 0 {
		lines = r.Alerts[0].Wrap(width, 2, 2)
	}
	if rows := height - len(lines); len(left) > rows && rows > 0 {
		// A long mnemonic is what needs explaining, so it runs on before the operands.
		left, right = left[:rows], slices.Concat(left[rows:], right)
	}
	// A side that needs less than half leaves the rest to the other.
	half := min(max(width/2, width-widest(right)-1), widest(left)+1)
	wrapped := wrapFacts(left, half)
	fits := len(wrapped) <= height-len(lines)
	for i := 0; len(lines) < height; i++ {
		first := cell(left, i, half)
		if fits && i < len(wrapped) {
			first = wrapped[i].Fit(half)
		}
		lines = append(lines, first.Add(paint.Plain, " ").Join(cell(right, i, width-half-1)))
	}
	return lines
}

// cell fits one of some facts, or nothing past their end, to a width.
func cell(facts []Fact, i, width int) paint.Line {
	if i >= len(facts) {
		return paint.Line(nil).Fit(width)
	}
	f, labels := facts[i], labelWidth(facts, width/3)
	if f.line(labels).Width() > width && f.Gist != nil {
		f.Text = f.Gist
	}
	return f.line(labels).Fit(width)
}

func widest(facts []Fact) (width int) {
	labels := labelWidth(facts, FarAway)
	for _, f := range facts {
		width = max(width, f.line(labels).Width())
	}
	return width
}

func labelWidth(facts []Fact, most int) (width int) {
	for _, f := range facts {
		if w := f.Label.Width(); w <= most {
			width = max(width, w)
		}
	}
	if width == 0 {
		return min(most, 4)
	}
	return width
}

func (f Fact) styledLabel() paint.Line {
	if f.Pointed {
		return f.Label.In(f.Label[0].Style | paint.Pointed)
	}
	return slices.Clone(f.Label)
}

func (f Fact) line(labels int) paint.Line {
	label := f.styledLabel()
	return label.Add(paint.Plain, paint.Spaces(max(labels-label.Width(), 0)+1)).Join(f.Text)
}

// wrapFacts puts a label that is too wide for the column on a row of its own.
func wrapFacts(facts []Fact, width int) (lines []paint.Line) {
	labels := labelWidth(facts, width/3)
	for _, f := range facts {
		line := f.line(labels)
		if f.Label.Width() > labels {
			lines = append(lines, f.styledLabel().Wrap(width, 2, 4)...)
			line = f.Text.Indent(labels + 1)
		}
		lines = append(lines, line.Wrap(width, labels+1, mostWrapped)...)
	}
	return lines
}
