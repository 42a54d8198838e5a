package inspector

import (
	"context"
	"fmt"

	"ptxview/model"
	"ptxview/model/explain"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/task"
	"ptxview/views/internal/widget"
	"ptxview/views/internal/workspace"
)

// floor is the least that one module could declare.
type floor struct {
	explain.Floor
	module  *model.Module
	finding task.Slot
}

// Floor adds the lowest version and target that would do to the explanation of a module's header.
func Floor(host Host) pane.Feature {
	return pane.Feature{
		Follow: func(change pane.Change) {
			if page := host.Cursor().Page; change.Has(pane.Page) && page != nil {
				findFloor(host.Workspace(), page)
			}
		},
		Inspect: func(in pane.Statement, r *widget.Reading) {
			s, f := in.Syntax(), workspace.Local[floor](host.Workspace())
			if f.module == in.Code.Module.Module && s.Kind == model.Directive && (s.Name == ".version" || s.Name == ".target") {
				r.Context = append(r.Context, f.facts()...)
			}
		},
	}
}

// findFloor starts when a module's header is in view.
func findFloor(w *workspace.Workspace, page *workspace.Page) {
	f := workspace.Local[floor](w)
	if page.Comments > 0 || page.Function() != nil || page.Module.Partial || f.module == page.Module {
		return
	}
	w.Tasks.Start(&f.finding, func(ctx context.Context) (func(), error) {
		found, err := explain.Module(ctx, page.Code.Module)
		return func() { f.Floor, f.module = found, page.Module }, err
	})
}

func (f *floor) facts() []widget.Fact {
	least := func(label, value string, cause *explain.Cause) widget.Fact {
		text := paint.Text(paint.Plain, value)
		if cause != nil {
			text = text.Add(paint.Faint, fmt.Sprintf(", for %s on line %d", cause.What, cause.Line))
		}
		return widget.Fact{Label: paint.Dim(label), Text: text}
	}
	target := f.Target.String()
	if f.Targets == 0 {
		target = "none takes everything"
	}
	return []widget.Fact{
		least("lowest version", f.Version.String(), f.VersionCause),
		least("lowest target", target, f.TargetCause),
	}
}
