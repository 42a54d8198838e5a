package slice

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"ptxview/model"
)

// Write writes the slice as a module. stripDebug leaves out .loc, .file, the debug
// sections and the word "debug" in .target, which ptxas refuses without them.
func (s *Slice) Write(ctx context.Context, w io.Writer, stripDebug bool) error {
	out := writer{Slice: s, out: bufio.NewWriter(w), stripDebug: stripDebug}
	if !stripDebug {
		var err error
		out.needs, err = s.findDebugNeeds(ctx)
		if err != nil {
			return err
		}
	}
	for _, item := range s.module.Items {
		if err := out.item(item); err != nil {
			return err
		}
		if ctx.Err() != nil {
			return ctx.Err()
		}
	}
	out.addressTable()
	return out.out.Flush()
}

type writer struct {
	*Slice
	out        *bufio.Writer // which keeps its first error for Flush
	stripDebug bool
	needs      debugNeeds

	last  *model.Item // that was written
	isPTX bool        // more than comments has been
}

func (w *writer) put(text string) { _, _ = w.out.WriteString(text + "\n") }

func (w *writer) item(item *model.Item) error {
	text, err := w.textOf(item)
	if text == "" || err != nil {
		return err
	}
	// A blank line stands wherever the module has any lines between two items.
	if w.last != nil && item.Line > w.last.EndLine+1 {
		w.put("")
	}
	w.put(text)
	w.last = item
	w.isPTX = w.isPTX || item.Kind.IsPTX()
	return nil
}

// textOf returns what the slice has of an item, which may be nothing.
func (w *writer) textOf(item *model.Item) (string, error) {
	isCode := item.Kind == model.FunctionItem || item.Kind == model.VariableItem || item.Name == ".alias"
	if isCode && !w.has(item) || !item.Kind.IsPTX() && item.Kind != model.CommentItem {
		return "", nil
	}
	text, err := w.module.Loader.Text(item.Extent)
	switch {
	case err != nil:
		return "", err
	case isDebug(item, text) && (w.stripDebug || !w.needs.keeps(item)):
		return "", nil
	case item.Kind == model.SectionItem:
		return w.edited(item, w.needs.sectionEdits)
	case item.Kind == model.CommentItem && w.isPTX && w.code != nil && !isDebug(item, text):
		return "", nil // Below the compiler's banner, they may be about what was left out.
	case w.stripDebug && item.Kind == model.FunctionItem:
		return w.edited(item, dropDebugDirectives)
	case w.stripDebug && item.Name == ".target":
		words := slices.DeleteFunc(slices.Clone(item.Args), func(word string) bool { return word == "debug" })
		return ".target " + strings.Join(words, ", "), nil
	}
	return text, nil
}

// edit replaces a span of an item's text.
type edit struct {
	model.Span
	text string
}

// removal takes out a statement, and its line if that has only blanks and a comment besides.
func removal(text string, statement model.Span) edit {
	before := strings.TrimRight(text[:statement.Start], " \t")
	after := strings.TrimLeft(text[statement.End:], " \t\r")
	endsLine := strings.HasPrefix(after, "\n") || strings.HasPrefix(after, "//")
	if !strings.HasSuffix(before, "\n") || !endsLine {
		return edit{Span: statement}
	}
	_, rest, _ := strings.Cut(after, "\n")
	return edit{Span: model.Span{Start: int32(len(before)), End: int32(len(text) - len(rest))}}
}

// edited returns an item's text after some edits, which come in order.
func (w *writer) edited(item *model.Item, edits func(*model.Body) []edit) (string, error) {
	body, err := w.module.Body(item.Extent)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	var from int32
	for _, e := range edits(body) {
		text.WriteString(body.Text[from:max(e.Start, from)])
		text.WriteString(e.text)
		from = max(e.End, from)
	}
	text.WriteString(body.Text[from:])
	return text.String(), nil
}

// addressTable takes the addresses that the rest of the module took.
func (w *writer) addressTable() {
	if len(w.untaken) == 0 {
		return
	}
	names := make([]string, len(w.untaken))
	for i, f := range w.untaken {
		names[i] = f.Name
	}
	table := "$address_taken"
	for w.module.Table().Lookup(table) != nil {
		table += "_"
	}
	w.put("\n// The rest of the module took these addresses, which bears on how ptxas compiles the calls.")
	w.put(fmt.Sprintf(".global .u%d %s[] = {%s};", max(w.module.AddressSize, 32), table, strings.Join(names, ", ")))
}
