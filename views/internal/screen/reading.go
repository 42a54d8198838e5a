package screen

import (
	"slices"

	"ptxview/model/explain"
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// fact is a label and what there is to say of it.
type fact struct {
	label   paint.Line
	text    paint.Line
	gist    paint.Line // for where the text does not fit
	pointed bool
}

// reading is an explanation, ready to lay out.
type reading struct {
	title               string
	problems            []paint.Line
	summary             string
	modifiers, operands []fact
	context             []fact // what it needs, and where it comes from
	details             []explain.Section
}

const mostWrapped = 12

// column lays everything out, wrapped.
func (r *reading) column(width int) (lines []paint.Line) {
	for _, problem := range r.problems {
		lines = append(lines, problem.Wrap(width, 2, mostWrapped)...)
	}
	lines = append(lines, paint.Text(paint.Plain, r.summary).Wrap(width, 0, mostWrapped)...)
	section := func(heading paint.Line, picture []string, facts []fact) {
		if len(picture)+len(facts) == 0 {
			return
		}
		if lines = append(lines, nil); heading != nil {
			lines = append(lines, heading)
		}
		for _, text := range picture {
			lines = append(lines, paint.Text(paint.Type, text))
		}
		labels := labelWidth(facts, width/3)
		for _, f := range facts {
			lines = append(lines, f.wrapped(labels, width)...)
		}
	}
	section(nil, nil, r.modifiers)
	section(nil, nil, r.operands)
	for _, detail := range r.details {
		var facts []fact
		for _, f := range detail.Facts {
			facts = append(facts, fact{label: faint(f.Label), text: paint.Text(paint.Plain, f.Text)})
		}
		section(paint.Line(nil).Add(paint.Bold, detail.Title), detail.Picture, facts)
	}
	section(nil, nil, r.context)
	return lines
}

// strip lays out what fits in a low, wide pane: modifiers beside operands.
func (r *reading) strip(width, height int) []paint.Line {
	lines := []paint.Line{paint.Text(paint.Plain, r.summary)}
	if i := slices.IndexFunc(slices.Concat(r.modifiers, r.operands), func(f fact) bool { return f.pointed }); i >= 0 {
		f := slices.Concat(r.modifiers, r.operands)[i]
		lines = f.line(f.label.Clip(width/3).Width()).Wrap(width, 2, 2)
	} else if len(r.problems) > 0 {
		lines = r.problems[0].Wrap(width, 2, 2)
	}
	left, right := r.modifiers, slices.Concat(r.operands, r.context)
	if len(left) == 0 || len(r.operands) == 0 {
		if len(r.details) > 0 && !slices.ContainsFunc(left, func(f fact) bool { return f.pointed }) {
			r.modifiers, r.details[0].Title = nil, ""
		}
		return slices.DeleteFunc(r.column(width), func(line paint.Line) bool { return line == nil })
	}
	if rows := height - len(lines); len(left) > rows && rows > 0 {
		// A long mnemonic is what needs explaining, so it runs on before the operands.
		left, right = left[:rows], slices.Concat(left[rows:], right)
	}
	// A side that needs less than half leaves the rest to the other.
	half := min(max(width/2, width-widest(right)-1), widest(left)+1)
	cell := func(facts []fact, i, width int) paint.Line {
		if i >= len(facts) {
			return paint.Line(nil).Fit(width)
		}
		f, labels := facts[i], labelWidth(facts, width/3)
		if f.line(labels).Width() > width && f.gist != nil {
			f.text = f.gist
		}
		return f.line(labels).Fit(width)
	}
	var wrapped []paint.Line
	for _, f := range left {
		wrapped = append(wrapped, f.wrapped(labelWidth(left, half/3), half)...)
	}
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

func widest(facts []fact) (width int) {
	for _, f := range facts {
		width = max(width, f.line(labelWidth(facts, farAway)).Width())
	}
	return width
}

func labelWidth(facts []fact, most int) (width int) {
	for _, f := range facts {
		if w := f.label.Width(); w <= most {
			width = max(width, w)
		}
	}
	if width == 0 {
		return min(most, 4)
	}
	return width
}

func (f fact) styledLabel() paint.Line {
	if f.pointed {
		return f.label.In(f.label[0].Style | paint.Pointed)
	}
	return slices.Clone(f.label)
}

func (f fact) line(labels int) paint.Line {
	label := f.styledLabel()
	return label.Add(paint.Plain, paint.Spaces(max(labels-label.Width(), 0)+1)).Join(f.text)
}

// wrapped puts a label that is too wide for the column on a row of its own.
func (f fact) wrapped(labels, width int) []paint.Line {
	if f.label.Width() <= labels {
		return f.line(labels).Wrap(width, labels+1, mostWrapped)
	}
	return append(f.styledLabel().Wrap(width, 2, 4), paint.Text(paint.Plain, style.Pad("", labels+1)).Join(f.text).Wrap(width, labels+1, mostWrapped)...)
}
