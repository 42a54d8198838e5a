package code

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/source"
	"ptxview/search"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// LineNumber pads a line's number to the widest of its body.
func LineNumber(body *model.Body, line int) string {
	return style.Pad(strconv.Itoa(line), -len(strconv.Itoa(body.Extent.EndLine)))
}

// Quote returns a statement of an analysed page, after its line number.
func (n Names) Quote(page *workspace.Page, index, width int) paint.Line {
	number := paint.Dim(" " + LineNumber(page.Body, page.Body.Statements[index].Line) + " ")
	return number.Join(Line(n.Tokens(page.Code, index, width-number.Width())))
}

// QuoteSource returns "gemm.cu:41  acc += a[k] * b[k];". Of code inlined from a
// file that is missing, it quotes the call.
func QuoteSource(sources *workspace.Sources, m *model.Module, at *source.Location) paint.Line {
	line := paint.Dim(at.String() + " ")
	if name := InlinedName(sources, m, at); name != "" {
		line = line.Add(paint.Faint, "‹"+name+"› ")
	}
	for call := range at.Chain() {
		text := sources.Text(m, call.Line)
		if text == "" {
			continue
		}
		if call != at {
			line = line.Add(paint.Faint, "in "+call.String()+" ")
		}
		if sources.File(m, call.File).ByName {
			line = line.Add(paint.Warning, "(by name) ")
		}
		return line.Add(paint.Source, text)
	}
	if at.InlinedAt != nil {
		line = line.Add(paint.Faint, "in "+at.Outermost().String())
	}
	return line
}

// InlinedName returns the bare name of the inlined function that a location is in, or "".
func InlinedName(sources *workspace.Sources, m *model.Module, at *source.Location) string {
	return Bare(&model.Function{Name: sources.InlinedFunction(m, at)})
}

// QuoteGroup is [QuoteSource] for the heading of some statements, which may have no line of their own.
func QuoteGroup(sources *workspace.Sources, m *model.Module, at *source.Location) paint.Line {
	at = at.Own()
	line := QuoteSource(sources, m, at)
	if at.Number == 0 {
		line = line.Add(paint.Faint, "(no line of its own)")
	}
	return line
}

// Loop says "loop of 45: 8 ld.shared, 32 fma, 2 add".
func Loop(graph *flow.Graph, loop int) paint.Line {
	name := "loop"
	if depth := graph.Loops[loop].Depth; depth > 1 {
		name = fmt.Sprint("depth-", depth, " loop")
	}
	size := style.Count(graph.Loops[loop].Instructions)
	return paint.Text(paint.Accent, name+" of "+size).Add(paint.Faint, ": "+Mix(graph.Mix(loop)))
}

// Mix lists the first kinds of a sorted mix, and the commonest of the ordinary ones in any case.
func Mix(mix []flow.Share) string {
	const most = 4
	listed := slices.Clone(mix[:min(len(mix), most)])
	if i := slices.IndexFunc(mix, func(s flow.Share) bool { return s.Rank == flow.Ordinary }); i >= most {
		listed = append(listed, mix[i])
	}
	var shares []string
	for _, share := range listed {
		shares = append(shares, style.Count(share.Count)+" "+share.Opcode)
	}
	return strings.Join(shares, ", ")
}

// Marked shows which letters of a name the words of text match.
func Marked(name, text string, s paint.Style) (line paint.Line) {
	for run, matched := range search.Marked(name, text) {
		if matched {
			line = line.Add(paint.Accent|paint.Match, run)
		} else {
			line = line.Add(s, run)
		}
	}
	return line
}

// HoldsWords reports whether a name has each word of text, in any case.
func HoldsWords(name, text string) bool {
	return search.ParseWords(text).HeldBy(strings.ToLower(name))
}
