package explain

import (
	"cmp"
	"fmt"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// argumentRoles names the arguments of each directive. The last one repeats.
var argumentRoles = map[string][]string{
	".version":           {"PTX version"},
	".target":            {"target"},
	".address_size":      {"bits in an address"},
	".file":              {"file number", "path", "time of change", "size"},
	".loc":               {"file", "line", "column", "inlined function", "caller's file", "caller's line", "caller's column"},
	".loc_intermediate":  {"file", "line", "column"},
	".language":          {"language"},
	".minperctamemory":   {"bytes"},
	".alias":             {"new name", "function"},
	".pragma":            {"hint"},
	".maxntid":           {"threads in x", "threads in y", "threads in z"},
	".reqntid":           {"threads in x", "threads in y", "threads in z"},
	".reqnctapercluster": {"blocks in x", "blocks in y", "blocks in z"},
	".maxclusterrank":    {"blocks"},
	".minnctapersm":      {"blocks"},
	".maxnctapersm":      {"blocks"},
	".maxnreg":           {"registers"},
	".branchtargets":     {"target"},
	".calltargets":       {"callee"},
}

func explainDirective(names *scope.Names, index int) *Explanation {
	s := &names.Body.Statements[index]
	e := &Explanation{Title: s.Name, Summary: capitalised(isa.Describe(s.Name))}
	if t, ok := isa.LookupType(s.Name[min(1, len(s.Name)):]); ok {
		e.Summary = fmt.Sprintf("Data for a debugger, in units of %d bits", t.Bits)
		return e
	}
	if e.Summary == "" {
		e.Summary = "Not a directive of PTX " + isa.NewestVersion.String()
		line, column := names.Body.Position(s, s.Span.Start)
		e.Problems = []model.Diagnostic{{Line: line, Column: column, Message: "unknown directive `" + s.Name + "`"}}
	}
	roles := argumentRoles[s.Name]
	if roles == nil {
		roles = []string{"argument"}
	}
	for i := range s.Operands {
		o := &s.Operands[i]
		argument := Operand{Span: o.Span, Kind: cmp.Or(kindOf(names, index, o), "symbol"), Role: roles[min(i, len(roles)-1)], Access: isa.Read}
		switch {
		case (s.Name == ".loc" || s.Name == ".loc_intermediate") && i%4 == 0:
			argument.Meaning, _ = names.Table.Module.File(int(o.Value))
		case s.Name == ".target" || s.Name == ".pragma":
			argument.Meaning = isa.Describe(o.Name)
		case o.IsName():
			argument.Meaning = operandMeaning(names, index, o, isa.Operand{})
		}
		e.Operands = append(e.Operands, argument)
	}
	switch {
	case s.Declares != nil && s.Declares.Prototype != nil:
		e.Details = []Section{{Title: "Callee"}}
		describeSignature(&e.Details[0], s.Declares.Prototype)
	case (s.Name == ".maxntid" || s.Name == ".reqntid") && len(s.Operands) > 0:
		threads := int64(1)
		for _, o := range s.Operands {
			threads *= o.Value
		}
		e.Details = []Section{{Title: "Block"}}
		e.Details[0].add("threads", "%d, in %d warps", threads, (threads+warpSize-1)/warpSize)
	}
	return e
}

func capitalised(text string) string {
	first := min(1, len(text))
	return strings.ToUpper(text[:first]) + text[first:]
}

func explainLabel(names *scope.Names, index int) *Explanation {
	s := &names.Body.Statements[index]
	e := &Explanation{Title: s.Name, Summary: "A label"}
	id := names.At(index, s.Span.Start)
	if id == scope.None {
		return e
	}
	if kind := names.Symbols[id].Kind; kind != scope.Label {
		e.Summary = "Names the " + kind.String() + " that follows"
	}
	uses := names.Uses(id)
	if len(uses) == 0 {
		e.Summary += ". No instruction here names it, though debug information may"
		return e
	}
	section := Section{Title: "Named by"}
	for _, use := range uses[:min(len(uses), maxListed)] {
		user := &names.Body.Statements[use.Statement]
		direction := ""
		if user.Kind == model.Instruction && user.Op.Effects&isa.Branch != 0 && int(use.Statement) > index {
			direction = ", backwards"
		}
		section.add(fmt.Sprint("line ", user.Line), "%s%s", user.Name, direction)
	}
	if len(uses) > maxListed {
		section.add("…", "and %d more", len(uses)-maxListed)
	}
	e.Details = []Section{section}
	return e
}
