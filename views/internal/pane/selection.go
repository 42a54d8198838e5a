package pane

import (
	"context"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/export"
	"ptxview/views/internal/code"
	"ptxview/views/style"
)

// Selection is what e, y and Y take.
type Selection struct {
	What       string // "lines 3 to 9"
	Name       string // for a file
	JSON, Text Writer
	Unfinished bool   // more of the input could add to it
	Taken      func() // may be nil

	// Report marks JSON that is not that of the export command, which --pick promises.
	Report bool
	// Leads makes it the one that e offers first, where y takes what is under the cursor.
	Leads bool
	// Others is what else e offers in the pane.
	Others []*Selection
	// Functions, if there are any, can also be cut out of Module as a slice.
	Module    *model.Module
	Functions []*model.Function
}

// Writer writes a selection in one format, off the screen's goroutine.
type Writer func(context.Context, io.Writer) error

// SelectModule selects all of a module.
func SelectModule(m *model.Module) *Selection {
	s := SelectItems(m, m.Items)
	s.What, s.Name, s.Text = "the module", moduleStem(m), TextOf(m, m.Extent())
	s.Functions = nil
	return s
}

// SelectItems selects some of a module's items.
func SelectItems(m *model.Module, items []*model.Item) *Selection {
	s := &Selection{What: style.Plural(len(items), "item"), Name: moduleStem(m), Module: m}
	var extents []model.Extent
	for _, item := range items {
		extents = append(extents, item.Extent)
		if f := item.Function; f != nil && f.Defined && f.Kind != model.Fragment {
			s.Functions = append(s.Functions, f)
		}
		// The names of source files come last in a module.
		mayGrow := item == m.Items[len(m.Items)-1] || item.Function != nil && item.Function.HasLineInfo
		s.Unfinished = s.Unfinished || m.Partial && mayGrow
	}
	s.JSON, s.Text = JSONOf(export.Selection{Module: m, Items: items}), TextOf(m, extents...)
	switch item := items[0]; {
	case len(items) > 1:
		return s
	case item.Function != nil:
		s.Name = code.Bare(item.Function)
	case len(item.Variables) > 0:
		s.Name = code.Readable(item.Variables[0].Name, nil, false)
	default:
		return s
	}
	s.What = code.Brief(s.Name, 24)
	return s
}

func moduleStem(m *model.Module) string {
	if m.Input == "-" {
		return "module"
	}
	return strings.TrimSuffix(filepath.Base(m.Input), filepath.Ext(m.Input))
}

// JSONOf writes parts of modules as the export command does.
func JSONOf(parts ...export.Selection) Writer {
	return func(ctx context.Context, w io.Writer) error { return export.Write(ctx, w, slices.Values(parts)) }
}

// TextOf writes parts of a module's text, each from a new line.
func TextOf(m *model.Module, extents ...model.Extent) Writer {
	return func(_ context.Context, w io.Writer) error {
		separator := ""
		for _, extent := range extents {
			text, err := m.Loader.Text(extent)
			if err != nil {
				return err
			}
			if _, err := io.WriteString(w, separator+text); err != nil {
				return err
			}
			separator = "\n"
		}
		return nil
	}
}
