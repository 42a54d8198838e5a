package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"ptxview/model"
	"ptxview/model/check"
	"ptxview/parser/input"
	"ptxview/views/style"
)

// GitHub reads a line "::error file=k.cu,line=4::text" as an annotation. Escaped thus,
// no text from a file can end a part of one, or start a line of its own.
var (
	githubText     = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// annotation returns one line for GitHub Actions. properties is "", or starts with a space.
func annotation(severity, properties, text string) string {
	return "::" + severity + properties + "::" + githubText.Replace(style.Printable(text)) + "\n"
}

// annotate writes a finding as an annotation of the innermost source line that is in
// the repository, or else of the PTX.
func (o *output) annotate(m *model.Module, f *check.Finding) {
	var properties string
	if !m.Embedded && m.Input != input.Stdin {
		path, _ := inRepository(m.Input)
		properties = fileProperties(path, f.Line, f.Column)
	}
	for at := range f.Source.Chain() {
		if path, ok := inRepository(at.File); ok && at.Number > 0 {
			properties = fileProperties(path, at.Number, at.Column)
			break
		}
	}
	o.printf("%s", annotation(f.Severity.String(), properties, placeOf(m, f.Line)+": "+f.Text()))
}

func fileProperties(path string, line, column int) string {
	properties := fmt.Sprintf(" file=%s,line=%d", githubProperty.Replace(style.Printable(path)), line)
	if column > 0 {
		properties += fmt.Sprint(",col=", column)
	}
	return properties
}

// inRepository returns a path as GitHub wants it, from the root of the checkout, if it is in there.
func inRepository(path string) (string, bool) {
	root, errRoot := filepath.Abs(cmp.Or(os.Getenv("GITHUB_WORKSPACE"), "."))
	whole, errWhole := filepath.Abs(path)
	relative, err := filepath.Rel(root, whole)
	if cmp.Or(errRoot, errWhole, err) != nil || !filepath.IsLocal(relative) {
		return path, false
	}
	return filepath.ToSlash(relative), true
}
