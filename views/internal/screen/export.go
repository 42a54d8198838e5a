package screen

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"ptxview/model"
	"ptxview/model/export"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// selection is what e, y and Y take.
type selection struct {
	export.Selection
	what    string // "the kernel saxpy"
	name    string // for a file
	extents []model.Extent
}

func (s *selection) writeJSON(ctx context.Context, w io.Writer) error {
	return export.Write(ctx, w, slices.Values([]export.Selection{s.Selection}))
}

// mayGrow reports whether more of the input could add to the selection. The
// names of source files come last in a module.
func (s *selection) mayGrow() bool {
	return s.Module.Partial && slices.ContainsFunc(s.Items, func(item *model.Item) bool {
		return item == s.Module.Items[len(s.Module.Items)-1] || item.Function != nil && item.Function.HasLineInfo
	})
}

// withSelection runs use on what the focused pane has selected, once it has all come.
func (e *Explorer) withSelection(use func(*selection)) {
	if !inCode(e) && !e.isOpen(e.here()) {
		return
	}
	e.await(func(last bool) bool {
		s := e.selection()
		if s == nil || s.mayGrow() && !last && !e.stalled {
			return false
		}
		use(s)
		return true
	})
}

func (e *Explorer) selection() *selection {
	l := e.listing
	if n := e.outline.current(); e.focus == e.outline && n != nil {
		if n.depth == 0 || groupOf(n.items[0]) == "Header" {
			return &selection{export.Selection{Module: n.module, Items: n.module.Items}, "the module", moduleStem(n.module), []model.Extent{n.module.Extent()}}
		}
		return selectionOf(n.module, n.items)
	}
	if l.sheet.Module == nil {
		return nil
	}
	if !inCode(e) || l.page == nil {
		at := e.here()
		sheet := workspace.SheetAt(e.snapshot.Modules[at.Slot], at)
		return selectionOf(sheet.Module, sheet.Items())
	}
	first, last := l.chosen()
	body, from, to := l.page.Body, l.page.Place(first), l.page.Place(last)
	end := body.Extent.Offset + int64(body.Statements[last].Span.End)
	s := selectionOf(l.sheet.Module, slices.DeleteFunc(slices.Clone(l.sheet.Items()), func(item *model.Item) bool {
		return item.Offset >= end || item.Offset+int64(item.Size) <= from.Offset
	}))
	if first == last && body.Statements[first].Kind != model.Instruction {
		return s
	}
	s.what, s.name = fmt.Sprint("line ", from.Line), fmt.Sprint(s.name, "-", from.Line)
	if to.Line > from.Line {
		s.what, s.name = fmt.Sprint("lines ", from.Line, " to ", to.Line), fmt.Sprint(s.name, "-", to.Line)
	}
	s.extents = []model.Extent{{Offset: from.Offset, Size: int(end - from.Offset), Line: from.Line}}
	s.Only = func(body *model.Body, statement *model.Statement) bool {
		offset := body.Extent.Offset + int64(statement.Span.Start)
		return from.Offset <= offset && offset < end
	}
	return s
}

func selectionOf(m *model.Module, items []*model.Item) *selection {
	s := &selection{Selection: export.Selection{Module: m, Items: items}, what: style.Plural(len(items), "item"), name: moduleStem(m)}
	for _, item := range items {
		s.extents = append(s.extents, item.Extent)
	}
	switch item := items[0]; {
	case len(items) > 1:
	case item.Function != nil:
		s.name = lastPart(item.Function.Names().Plain)
		s.what = style.Clip(style.Printable(s.name), 24)
	case len(item.Variables) > 0:
		s.name = readableName(item.Variables[0].Name, nil, false)
		s.what = style.Clip(style.Printable(s.name), 24)
	}
	return s
}

func moduleStem(m *model.Module) string {
	if m.Input == "-" {
		return "module"
	}
	return strings.TrimSuffix(filepath.Base(m.Input), filepath.Ext(m.Input))
}

// fileName makes a name from a file safe: it stays in the current folder, and is no flag.
func fileName(name, extension string) string {
	const longest = 80
	safe := strings.Map(func(r rune) rune {
		if r < 0x80 && isWordByte(byte(r)) && r != '$' || r == '-' {
			return r
		}
		return '_'
	}, name)
	return cmp.Or(strings.Trim(safe[:min(len(safe), longest)], "_-"), "selection") + extension
}

func (e *Explorer) export() {
	e.withSelection(func(s *selection) {
		if e.config.Pick {
			e.picked = s.writeJSON
			e.quit()
			return
		}
		e.askFileName(s, "")
	})
}

func (e *Explorer) askFileName(s *selection, typed string) {
	p := e.ask("Export "+s.what+" to", fileName(s.name, ".json"))
	p.setText(typed)
	p.completed = func() { p.setText(cmp.Or(p.input.Value(), p.placeholder)) }
	p.accepted = func(text string) {
		e.prompt = nil
		e.save(s, cmp.Or(strings.TrimSpace(text), p.placeholder), false)
	}
}

func (e *Explorer) save(s *selection, typed string, replace bool) {
	path, save := expandHome(typed), e.config.Save
	e.say("Writing " + typed + "… (esc stops)")
	e.untidy(answerTask, func(ctx context.Context) (func(), error) {
		err := save(path, replace, func(w io.Writer) error { return s.writeJSON(ctx, w) })
		if errors.Is(err, fs.ErrExist) {
			return func() {
				e.notice = nil
				e.confirm(typed+" exists. Overwrite it?", func() { e.save(s, typed, true) }, func() { e.say("Nothing was written.") })
			}, nil
		}
		return func() { e.listing.anchor = -1; e.say("Exported " + s.what + " to " + typed + ".") }, err
	})
}

func expandHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(path, "~/") {
		return filepath.Join(home, path[2:])
	}
	return path
}

// clipboardBytes is about the most that terminals take.
const clipboardBytes = 1 << 20

var errTooMuchToCopy = errors.New("that is over 1 MiB, more than terminals take on the clipboard: e writes it to a file")

// clipboard is a buffer that refuses to grow past what can be copied.
type clipboard struct{ text bytes.Buffer }

func (c *clipboard) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > clipboardBytes {
		return 0, errTooMuchToCopy
	}
	return c.text.Write(p)
}

func (e *Explorer) copyJSON() { e.copyAs("JSON", (*selection).writeJSON) }

func (e *Explorer) copyText() {
	e.copyAs("text", func(s *selection, _ context.Context, w io.Writer) error {
		for i, extent := range s.extents {
			if extent.Size > clipboardBytes {
				return errTooMuchToCopy
			}
			text, err := s.Module.Loader.Text(extent)
			if i > 0 {
				text = "\n" + text
			}
			if err == nil {
				_, err = io.WriteString(w, text)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func (e *Explorer) copyAs(format string, write func(*selection, context.Context, io.Writer) error) {
	e.withSelection(func(s *selection) {
		e.background(answerTask, func(ctx context.Context) (func(), error) {
			var copied clipboard
			err := write(s, ctx, &copied)
			return func() {
				_, _ = io.WriteString(e.config.Output, ansi.SetSystemClipboard(copied.text.String()))
				e.listing.anchor = -1
				e.say("Copied " + s.what + " as " + format + ".")
			}, err
		})
	})
}
