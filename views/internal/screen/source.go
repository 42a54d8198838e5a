package screen

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/source"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// sourcePane shows the file that the listing came from. Each follows the other's cursor.
type sourcePane struct {
	*Explorer
	window
	finder *source.Finder
	files  map[sourceKey]sourceFile
	counts map[source.Line]source.Count // of the listing's page

	path     string          // of the file that shows
	followed workspace.Place // where the listing was when the cursor was last set
	level    int             // how many calls out along the chain of inlining
}

type sourceKey struct{ input, path string }

type sourceFile struct {
	*source.File
	err error
}

func newSourcePane(e *Explorer) *sourcePane {
	s := &sourcePane{Explorer: e}
	s.forget()
	return s
}

func (s *sourcePane) forget() {
	s.finder, s.files = &source.Finder{Dirs: s.config.SourceDirs}, map[sourceKey]sourceFile{}
}

// openSources reads the files that a page's counts name. It does I/O.
func openSources(finder *source.Finder, m *model.Module, counts map[source.Line]source.Count) map[sourceKey]sourceFile {
	files := map[sourceKey]sourceFile{}
	for line := range counts {
		if key := (sourceKey{m.Input, line.File}); files[key] == (sourceFile{}) {
			file, err := finder.Open(m, line.File)
			files[key] = sourceFile{file, err}
		}
	}
	return files
}

// fetch reads the source files of the listing's page.
func (s *sourcePane) fetch() {
	page, finder := s.listing.page, s.finder
	s.counts, s.followed = nil, workspace.Place{}
	if f := page.Function(); f == nil || !f.HasLineInfo {
		s.tasks.cancel(sourceTask)
		return
	}
	s.background(sourceTask, func(context.Context) (func(), error) {
		counts := page.Locations.Counts()
		files := openSources(finder, page.Module, counts)
		return func() { s.counts, s.followed = counts, workspace.Place{}; s.learn(files) }, nil
	})
}

func (s *sourcePane) learn(files map[sourceKey]sourceFile) {
	for key, file := range files {
		s.files[key] = file
	}
}

func (s *sourcePane) text(m *model.Module, line source.Line) string {
	return strings.TrimSpace(s.files[sourceKey{m.Input, line.File}].Text(line.Number))
}

// quote returns "gemm.cu:41  acc += a[k] * b[k];". Of code inlined from a file
// that is missing, it quotes the call.
func (s *sourcePane) quote(m *model.Module, at *source.Location) paint.Line {
	line := faint(at.String() + " ")
	for call := range at.Chain() {
		if text := s.text(m, call.Line); text != "" && call == at {
			return line.Add(paint.Source, text)
		} else if text != "" {
			return line.Add(paint.Faint, "in "+call.String()+" ").Add(paint.Source, text)
		}
	}
	if at.InlinedAt != nil {
		line = line.Add(paint.Faint, "in "+at.Outermost().String())
	}
	return line
}

// nearestLocation returns the location of the cursor's statement, or of the next that has one.
func (l *listing) nearestLocation() *source.Location {
	const reach = 500
	if l.page == nil {
		return nil
	}
	for i := l.statement(); i < min(l.statement()+reach, len(l.page.Body.Statements)); i++ {
		if at := l.page.Locations.At(i); at != nil && at.Number > 0 && l.page.Body.Statements[i].Kind == model.Instruction {
			return at
		}
	}
	return nil
}

// wantedLocation picks from the chain of inlining: the innermost call whose file
// was found, or as many further out as the user has stepped.
func (s *sourcePane) wantedLocation() *source.Location {
	var chain []*source.Location
	for at := range s.listing.nearestLocation().Chain() {
		if len(chain) > 0 || at.InlinedAt == nil || s.files[sourceKey{s.listing.sheet.Module.Input, at.File}].File != nil {
			chain = append(chain, at)
		}
	}
	if len(chain) == 0 {
		return nil
	}
	s.level = min(s.level, len(chain)-1)
	return chain[s.level]
}

func (s *sourcePane) follow() {
	if place := s.listing.place(); place != s.followed {
		s.followed = place
		if at := s.wantedLocation(); at != nil {
			s.path = at.File
			s.jump(at.Number - 1)
		}
	}
}

// line returns the one under the pane's cursor.
func (s *sourcePane) line() source.Line {
	s.follow()
	return source.Line{File: s.path, Number: s.cursor + 1}
}

func (s *sourcePane) file() sourceFile {
	if s.listing.sheet.Module == nil {
		return sourceFile{}
	}
	return s.files[sourceKey{s.listing.sheet.Module.Input, s.path}]
}

// missingLines says why the listing has no source lines, or returns "".
func (l *listing) missingLines() string {
	switch f := l.sheet.Function(); {
	case l.sheet.Module == nil || f == nil:
		return "Move into a function to see its source."
	case !f.HasLineInfo:
		return "This function has no line information: " + source.Hint(l.sheet.Module) + "."
	}
	return ""
}

func (l *listing) explainMissingLines() {
	if why := l.missingLines(); why != "" {
		l.say(why)
	}
}

func (s *sourcePane) panel(width, height int) paint.Panel {
	if why := s.listing.missingLines(); why != "" {
		return paint.Panel{Title: title("Source"), Rows: prose(why, width)}
	}
	line, file := s.line(), s.file()
	if file.File == nil {
		text := "Reading…"
		if file.err != nil {
			text = fmt.Sprintf("Line %d cannot be shown: %v. Press tab and enter to name the folder that has it, as --source-dir does.", line.Number, file.err)
		}
		return paint.Panel{Title: title(line.String()), Rows: prose(text, width)}
	}
	digits := len(strconv.Itoa(len(file.Lines)))
	panel := s.rows(len(file.Lines), height, s.hasFocus(s), func(i int) paint.Row {
		count, counted := "", s.counts[source.Line{File: s.path, Number: i + 1}]
		if total := counted.Own + counted.Inlined; total > 0 {
			count = strconv.Itoa(total)
		}
		margin := paint.Text(paint.Accent, style.Pad(count, -4)).Add(paint.Faint, style.Pad(strconv.Itoa(i+1), -digits-1)+" ")
		return paint.Row{Line: margin.Join(highlight(file.Lines[i], strings.HasSuffix(s.path, ".py"), wrappedRows*width))}
	})
	s.wrapCursor(&panel, width, digits+10)
	panel.Title, panel.Corner = title(line.String()), paint.Text(paint.Accent, "instructions").Add(paint.Faint, " per line")
	if at := s.listing.nearestLocation(); at != nil && at.InlinedAt != nil {
		panel.Footnote = faint("inlined: h and l step along the calls")
	}
	return panel
}

// move takes the listing to the first instruction of the line, if it has any.
func (s *sourcePane) move(rows int) {
	file := s.file()
	if s.follow(); file.File == nil || s.listing.page == nil {
		return
	}
	s.moveBy(rows, len(file.Lines))
	if s.counts[s.line()] != (source.Count{}) {
		s.listing.jumpTo(s.listing.page.Locations.Instructions(s.line())[0])
		s.followed = s.listing.place()
	}
}

func (s *sourcePane) sideways(step int) {
	s.level, s.followed = max(s.level-step, 0), workspace.Place{}
}

func (s *sourcePane) click(_, y int) bool {
	before := s.cursor
	s.move(s.top + y - s.cursor)
	return s.cursor == before
}

// enter lists the instructions of the line, or asks where a missing file is.
func (s *sourcePane) enter() {
	if line := s.line(); s.file().err != nil {
		s.askFolder()
	} else if s.listing.page != nil && s.counts[line] != (source.Count{}) {
		s.listStatements(s.listing.page, "From "+line.String(), s.listing.page.Locations.Instructions(line), nil)
	}
}

func (s *sourcePane) askFolder() {
	m, path := s.listing.sheet.Module, s.path
	p := s.ask("Folder with "+filepath.Base(path)+":", "")
	p.accepted = func(text string) {
		folder := expandHome(strings.TrimSpace(text))
		if _, err := (&source.Finder{Dirs: []string{folder}}).Open(m, path); err != nil {
			p.note = paint.Text(paint.Error, "it is not there")
			return
		}
		s.prompt, s.config.SourceDirs = nil, append(slices.Clip(s.config.SourceDirs), folder)
		s.forget()
		s.pageChanged()
	}
}
