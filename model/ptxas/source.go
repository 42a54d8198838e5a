package ptxas

import (
	"errors"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
)

// source is the text that ptxas is given, and the way back from its lines to the
// input's.
type source struct {
	module *model.Module
	extent model.Extent
	text   string
	lines  []string // split on first use
}

// lineMarker matches the preprocessor's "#line 5 "k.cu"" and "# 5 "k.cu" 1".
var lineMarker = lazy.Regexp(`(?m)^[ \t]*#[ \t]*(?:line[ \t]+)?\d+[ \t]+"[^"\n]*"[ \t\d]*`)

func readSource(m *model.Module) (*source, error) {
	if m.Loader == nil {
		return nil, errors.New("the module's text was not kept")
	}
	if m.Partial {
		return nil, errors.New("the module is still loading")
	}
	extent := m.Extent()
	text, err := m.Loader.Text(extent)
	if err != nil {
		return nil, err
	}
	// With these ptxas would count lines in another file.
	if strings.Contains(text, "#") {
		text = lineMarker().ReplaceAllLiteralString(text, "")
	}
	return &source{module: m, extent: extent, text: text + "\n"}, nil
}

// inputLine maps one of ptxas's lines. An error at the end of the file comes one
// line too far.
func (s *source) inputLine(line int) int {
	return s.extent.Line + min(max(line-1, 0), s.extent.EndLine-s.extent.Line)
}

// column returns where the first word on an input line starts: ptxas gives none.
func (s *source) column(line int) int {
	if line == s.extent.Line {
		return s.extent.Column
	}
	if s.lines == nil {
		s.lines = strings.Split(s.text, "\n")
	}
	if i := line - s.extent.Line; i >= 0 && i < len(s.lines) && strings.TrimSpace(s.lines[i]) != "" {
		return 1 + len(s.lines[i]) - len(strings.TrimLeft(s.lines[i], " \t"))
	}
	return 1
}
