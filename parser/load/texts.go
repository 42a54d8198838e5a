package load

import (
	"bytes"
	"context"
	"io"
	"iter"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/parser"
	"ptxview/parser/input"
)

// Text is the text of one module.
type Text struct {
	*input.Text
	// Cut says that the input failed before the module was certain to have ended.
	Cut bool
}

// Texts is [Request.Modules] for those who want each module's text. The modules of a
// binary keep every byte and their line numbers, and are parsed only for --function.
func (r Request) Texts(ctx context.Context) iter.Seq2[Text, error] {
	return func(yield func(Text, error) bool) {
		run := r.start()
		for text, err := range input.Texts(ctx, r.Paths, run.options) {
			var more bool
			switch {
			case ctx.Err() != nil:
			case err != nil:
				more = yield(Text{}, err)
			case text.Embedded:
				more = run.embedded(ctx, text, yield)
			default:
				more = run.separate(ctx, text, yield)
			}
			if !more {
				return
			}
		}
		for _, err := range run.finish() {
			if !yield(Text{}, err) {
				return
			}
		}
	}
}

// embedded yields a binary's module if it is selected, and reports whether to go on.
func (r *reading) embedded(ctx context.Context, text *input.Text, yield func(Text, error) bool) bool {
	r.tally.noteTarget(text.Origin, text.Target)
	if !r.Selection.PicksFunctions() {
		return yield(Text{Text: text}, nil)
	}
	var seen bytes.Buffer
	probe := *text
	probe.Reader = io.TeeReader(text.Reader, &seen)
	found := false
	for m, err := range parse(ctx, &probe, parser.Options{OutlineOnly: true, Memory: r.Parse.Memory}) {
		if err != nil {
			return ctx.Err() == nil && yield(Text{}, err)
		}
		found = r.tally.NoteFunctions(m.Functions) || found
	}
	text.Reader = &seen
	return !found || yield(Text{Text: text}, nil)
}

// separate yields the selected modules of a text file, and reports whether to go on.
// Each waits for what follows it, which tells whether it is whole.
func (r *reading) separate(ctx context.Context, text *input.Text, yield func(Text, error) bool) bool {
	var waiting *model.Module
	release := func(cut bool) bool {
		if waiting == nil {
			return true
		}
		module, err := textOf(waiting)
		waiting = nil
		return yield(Text{module, cut}, err)
	}
	for m, err := range parse(ctx, text, r.Parse) {
		if ctx.Err() != nil || !release(err != nil) {
			return false
		}
		if err != nil {
			return yield(Text{}, err)
		}
		if r.selects(m, text) {
			waiting = m
		}
	}
	return release(false)
}

// textOf returns a module with its comments, but without what stands around it.
func textOf(m *model.Module) (*input.Text, error) {
	isPTX := func(item *model.Item) bool { return item.Kind.IsPTX() }
	first, last := slices.IndexFunc(m.Items, isPTX), len(m.Items)-1
	for !isPTX(m.Items[last]) {
		last--
	}
	for first > 0 && m.Items[first-1].Kind == model.CommentItem {
		first--
	}
	for last+1 < len(m.Items) && m.Items[last+1].Kind == model.CommentItem {
		last++
	}
	text, err := m.Loader.Text(m.Items[first].Through(m.Items[last].Extent))
	return &input.Text{Origin: m.Origin, Index: m.Index, Target: m.Target(), Reader: strings.NewReader(text)}, err
}
