package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/flow"
	"ptxview/model/isa"
	"ptxview/model/param"
	"ptxview/model/source"
	"ptxview/views/internal/code"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/pane"
	"ptxview/views/internal/workspace"
	"ptxview/views/style"
)

// parameter is what is known of one beyond its declaration.
type parameter struct {
	param.Declared
	*param.Usage     // nil if the body cannot be trusted to be whole
	statement    int // that declares it
}

// parametersOf reads source files, so it is for a task.
func parametersOf(page *workspace.Page, sources *workspace.Sources) (parameters []parameter) {
	if page.Function() == nil {
		return nil
	}
	open := func(path string) *source.File {
		file, _ := sources.Finder.Open(page.Module, path) // The source pane says why not.
		return file
	}
	usages, statement := param.Usages(page.Code), 0
	for i, declared := range param.Declarations(page.Code, open) {
		rest := page.Body.Statements[statement+1:]
		statement += 1 + slices.IndexFunc(rest, func(s model.Statement) bool { return s.Kind == model.Parameter })
		parameters = append(parameters, parameter{Declared: declared, statement: statement})
		if usages != nil && !page.IsArriving() {
			parameters[i].Usage = &usages[i]
		}
	}
	return parameters
}

var useStyles = [...]paint.Style{
	param.Unused: paint.Faint, param.Value: paint.Faint, param.Read: paint.Accent,
	param.Written: paint.Memory, param.ReadWritten: paint.Memory, param.Escapes: paint.Warning,
}

func (p parameter) use(width int) paint.Line {
	if p.Usage == nil {
		return nil
	}
	return paint.Text(useStyles[p.Use], style.Pad(p.Use.String(), width))
}

func (p parameter) hasAccesses() bool { return p.Usage != nil && len(p.Statements) > 0 }

// marks notes each parameter's use and declaration beside it.
func marks(page *workspace.Page, sources *workspace.Sources) pane.Marking {
	if f := page.Function(); f == nil || len(f.Params) == 0 {
		return pane.Marking{}
	}
	return pane.Marking{Slow: page.Function().HasLineInfo, Find: func(context.Context) (marks []pane.Mark) {
		for _, p := range parametersOf(page, sources) {
			mark := pane.Mark{Statement: p.statement, Note: p.use(0)}
			if written := strings.TrimSpace(p.Type + " " + p.Name); written != "" {
				mark.Note = mark.Note.Add(paint.Source, "  "+written)
			}
			if p.hasAccesses() {
				mark.Alert = p.use(0)
				if p.Why != "" {
					mark.Alert = mark.Alert.Add(paint.Warning, ": "+p.Why)
				}
				mark.Alert = mark.Alert.Add(paint.Faint, paint.Dot+"enter lists "+style.Plural(len(p.Statements), "instruction"))
			}
			marks = append(marks, mark)
		}
		return marks
	}}
}

// enter takes that key on a parameter.
func enter(host pane.Lister, c pane.Cursor) bool {
	if c.Statement().Kind != model.Parameter || c.Page.Function() == nil {
		return false
	}
	w := host.Workspace()
	sources, id := w.Sources, c.Subject()
	w.Tasks.Answer(func(context.Context) (func(), error) {
		parameters := parametersOf(c.Page, sources)
		i := slices.IndexFunc(parameters, func(p parameter) bool { return p.statement == c.Index })
		return func() {
			if i >= 0 && parameters[i].hasAccesses() {
				listAccesses(host, c.Page, i, parameters[i])
				return
			}
			name := code.Readable(c.Statement().Variables()[0].Name, c.Page.Function(), false)
			pane.ListStatements(host, c.Place, "Uses of "+name, func(*workspace.Page) []int {
				return flow.Statements(c.Page.Code.Names(), id, isa.ReadWrite)
			})
		}, nil
	})
	return true
}

func listAccesses(host pane.Lister, page *workspace.Page, index int, p parameter) {
	f := page.Function()
	name := cmp.Or(p.Name, host.Names().Variable(f.Params[index].Name, f))
	title := "Accesses through " + name
	if p.Use == param.Escapes {
		title = name + " escapes: " + p.Why
	}
	pane.ListStatements(host, page.Place(p.statement), title, func(*workspace.Page) []int { return p.Statements })
}
