package warps

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/figure"
	"ptxview/model/isa"
	"ptxview/model/warp"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/widget"
)

func (f feature) inspect(at pane.Statement, r *widget.Reading) {
	s := f.state().study.of(at.Code.Outline)
	if s == nil || s.report == nil {
		return
	}
	// What is wasted comes before the instruction's own explanation, and the rest after it.
	for _, finding := range s.findings[at.Index] {
		section := s.section(finding, f.host.Names().Function(s.report.Kernel))
		differs := f.addMeasured(at, finding, &section)
		if finding.Level() >= figure.Doubtful || differs {
			r.Lead = append(r.Lead, section)
		} else {
			section.Title = "In a warp"
			r.Sections = slices.Insert(r.Sections, 0, section)
		}
	}
	if watched := s.watched[at.Index]; watched != nil {
		s.addValues(at, watched, r)
	}
	if at.Syntax().Kind == model.Head && len(s.findings) > 0 {
		r.Sections = append(r.Sections, s.launchSection())
	}
}

func (s *study) section(f *warp.Finding, kernel string) widget.Section {
	style := levelStyles[f.Level()]
	if style == paint.Faint {
		style = paint.Plain | paint.Bold
	}
	verdict := paint.Text(style, strings.ToUpper(f.Verdict()[:1])+f.Verdict()[1:])
	if figures := f.Figures(); figures != "" {
		verdict = verdict.Add(paint.Plain, ": "+figures)
	}
	section := widget.Section{Above: []paint.Line{verdict}, Picture: picture(f)}
	if s.formulas != nil && s.formulas.Address(f) != "" {
		section.Above = append(section.Above, paint.Text(paint.Symbol, s.formulas.Address(f)))
	}
	for _, remark := range remarksOn(f) {
		section.Below = append(section.Below, paint.Text(paint.Plain, remark))
	}
	origin := fmt.Sprintf("Worked out for block %s; L sets it.", s.report.Block)
	if s.function != s.report.Kernel {
		origin = fmt.Sprintf("Worked out as %s calls it, in a block of %s.", kernel, s.report.Block)
	}
	section.Below = append(section.Below, paint.Dim(origin))
	return section
}

func (s *study) launchSection() widget.Section {
	section := widget.Section{Title: "Launch"}
	sentences := slices.Concat(s.report.Assumed, []string{s.report.Budget, "L sets the block, the grid and the arguments."})
	for _, sentence := range sentences {
		if sentence != "" {
			section.Below = append(section.Below, paint.Text(paint.Plain, sentence))
		}
	}
	return section
}

// addValues says beside each operand what its register holds, and lists the lanes below.
func (s *study) addValues(at pane.Statement, watched *warp.Watched, r *widget.Reading) {
	statement := at.Syntax()
	operands := statement.Operands
	if statement.Guard != nil {
		operands = append([]model.Operand{*statement.Guard}, operands...)
	}
	first := len(operands) - len(statement.Operands)
	written := ""
	for i := range operands[:min(len(operands), len(r.Operands))] {
		o, relation := &operands[i], "= "
		if o.Kind == model.Address && len(o.Parts) == 1 && o.Parts[0].Value == 0 {
			o, relation = &o.Parts[0], "at "
		} else if i == first && statement.Op.Access(0, len(statement.Operands))&isa.Write != 0 {
			written = o.Name
		}
		// The values are those after the statement, so not what it read from the register that it writes.
		if text := s.value(watched, o.Name+o.Selector); text != "" && (i == first || o.Name != written) {
			equals := paint.Text(paint.Number, relation+text)
			r.Operands[i].Text = equals.Add(paint.Faint, "; ").Join(r.Operands[i].Text)
			r.Operands[i].Gist = equals
		}
	}

	lanes := widget.Section{Title: fmt.Sprintf("Lanes of warp %d, after its first run", watched.Warp)}
	const mostListed = 8
	for i := range watched.Registers {
		register := &watched.Registers[i]
		if text := lanesOf(register); text != "" && !register.Constant && len(lanes.Facts) < mostListed {
			lanes.Facts = append(lanes.Facts, widget.Fact{Label: paint.Text(paint.Register, register.Name), Text: paint.Text(paint.Plain, text)})
		}
	}
	if len(lanes.Facts) > 0 {
		r.Sections = append(r.Sections, lanes)
	}
}

// value returns the one number that a register always holds, or else its formula, or "".
func (s *study) value(watched *warp.Watched, name string) string {
	i := slices.IndexFunc(watched.Registers, func(r warp.Register) bool { return r.Name == name })
	if i < 0 {
		return ""
	}
	register := &watched.Registers[i]
	for lane := range warp.Lanes {
		if state, number, _ := register.Lane(lane); state == warp.Number && register.Constant {
			return numberText(register, number)
		}
	}
	return s.formulas.Register(watched.Statement, name)
}

// numberText writes a count in decimal, and what looks like a pattern of bits in hexadecimal.
func numberText(r *warp.Register, n uint64) string {
	const largestCount = 1 << 24
	signed := int64(n) << (64 - r.Bits) >> (64 - r.Bits)
	switch {
	case r.Bits == 1:
		return fmt.Sprint(n != 0)
	case -largestCount <= signed && signed <= largestCount:
		return fmt.Sprint(signed)
	}
	return fmt.Sprintf("%#x", n)
}

// lanesOf sums up what the lanes of a register hold, or is "" if nothing is known of any.
func lanesOf(r *warp.Register) string {
	var texts, bases []string
	var numbers []uint64
	var holds uint32
	for lane := range warp.Lanes {
		switch state, number, base := r.Lane(lane); state {
		case warp.Off:
			texts = append(texts, "·")
		case warp.Unknown:
			texts = append(texts, "?")
		default:
			texts, bases, numbers = append(texts, numberText(r, number)), append(bases, base), append(numbers, number)
			holds |= uint32(number&1) << lane
		}
	}
	bases = slices.Compact(bases)
	switch {
	case len(numbers) == 0:
		return ""
	case r.Bits == 1 && len(numbers) == warp.Lanes:
		return "true in " + cmp.Or(laneList(holds), "no lane")
	case len(bases) > 1:
		return strings.Join([]string{laneText(r, 0), laneText(r, 1), laneText(r, 2), "…"}, ", ")
	}
	list := strings.Join(texts, " ")
	if len(numbers) == warp.Lanes && isProgression(numbers) {
		list = fmt.Sprintf("%s, %s, %s, … %s", texts[0], texts[1], texts[2], texts[warp.Lanes-1])
		if texts[0] == texts[1] {
			list = texts[0] + " in all"
		}
	}
	if bases[0] != "" {
		return bases[0] + " + " + list
	}
	return list
}

func laneText(r *warp.Register, lane int) string {
	if state, number, _ := r.Lane(lane); state == warp.Number {
		return numberText(r, number)
	}
	return r.Text(lane)
}

func isProgression(numbers []uint64) bool {
	for i := 2; i < len(numbers); i++ {
		if uint32(numbers[i]-numbers[i-1]) != uint32(numbers[1]-numbers[0]) {
			return false
		}
	}
	return true
}
