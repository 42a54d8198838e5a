// Package family gathers the instances of a template, and finds what sets them apart.
//
// A family is the functions that share a qualified name, whatever their template
// arguments, parameters and modules.
package family

import (
	"strings"

	"ptxview/model"
)

// Name returns the name of a function's family, such as "cusparse::csrmv_v3_kernel".
func Name(f *model.Function) string { return f.Names().Plain }

// Family is some things that stand for the functions of one family.
type Family[T any] struct {
	Name    string
	Members []T
}

// Group gathers things by their functions' families. Both keep the order of first appearance.
func Group[T any](things []T, function func(T) *model.Function) []Family[T] {
	var families []Family[T]
	indexOf := map[string]int{}
	for _, thing := range things {
		name := Name(function(thing))
		i, known := indexOf[name]
		if !known {
			i = len(families)
			indexOf[name] = i
			families = append(families, Family[T]{Name: name})
		}
		families[i].Members = append(families[i].Members, thing)
	}
	return families
}

// Arguments returns a function's template arguments, after those of the classes that
// it is a member of. It is not ok for a function that is no instance of a template.
func Arguments(f *model.Function) (arguments []string, ok bool) {
	name := f.Names().Instance
	for name != Name(f) {
		before, list, after, found := cutArguments(name)
		if !found {
			break
		}
		if !strings.HasSuffix(before, "operator") {
			arguments, ok = append(arguments, list...), true
		}
		name = after
	}
	return arguments, ok
}

// cutArguments parts a name around its first list in angle brackets.
func cutArguments(name string) (before string, list []string, after string, found bool) {
	open := strings.IndexByte(name, '<')
	if open < 0 {
		return name, nil, "", false
	}
	if symbol := len(name[open:]) - len(strings.TrimLeft(name[open:], "<=>")); strings.HasSuffix(name[:open], "operator") {
		return name[:open], nil, name[open+symbol:], true
	}
	start := open + 1
	angles, brackets := 0, 0 // inside brackets, an angle may be a comparison
	for i := start; i < len(name); i++ {
		switch c := name[i]; {
		case c == '(' || c == '[' || c == '{':
			brackets++
		case c == ')' || c == ']' || c == '}':
			brackets--
		case brackets > 0:
		case c == '<':
			angles++
		case c == '>' && angles > 0:
			angles--
		case (c == '>' || c == ',') && angles == 0:
			if argument := strings.TrimSpace(name[start:i]); argument != "" {
				list = append(list, argument)
			}
			if c == '>' {
				return name[:open], list, name[i+1:], true
			}
			start = i + 1
		}
	}
	return name, nil, "", false
}
