package load

import (
	"regexp"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
)

// Choice is one value of --function: a name as ptxview prints it, or a pattern.
type Choice struct {
	text    string
	pattern *regexp.Regexp // nil for what can only be a name
	clipped *regexp.Regexp // for a name with a "…" in it, or nil
	fault   error          // why the text is no pattern
}

// onlyAName matches the parts of C++ names that, in a pattern, would match much
// else: an empty list of parameters, and an operator with a bar.
var onlyAName = lazy.Regexp(`^[^\[\\]*[\w>]\(\)|\)\|\|\(|operator\|[|=]?[(<]`)

// NewChoice takes any text. What is no pattern may still be a name.
func NewChoice(text string) Choice {
	c := Choice{text: text}
	if strings.Contains(text, "…") {
		quoted := regexp.QuoteMeta(strings.TrimSpace(text))
		c.clipped, c.fault = regexp.Compile("^" + strings.ReplaceAll(quoted, "…", ".*") + "$")
	} else if !onlyAName().MatchString(text) {
		c.pattern, c.fault = regexp.Compile(text)
	}
	return c
}

func (c Choice) String() string { return c.text }

// Has reports whether the choice names a function, or matches its mangled or demangled name.
func (c Choice) Has(f *model.Function) bool {
	if c.pattern != nil && (c.pattern.MatchString(f.Name) || c.pattern.MatchString(f.Names().Full)) {
		return true
	}
	return c.names(f)
}

// names reports whether the text is one of the ways in which ptxview prints a function's name.
func (c Choice) names(f *model.Function) bool {
	text, names := strings.TrimSpace(c.text), f.Names()
	forms := []string{f.Name, names.Full, names.Short, names.Plain, names.Instance}
	if c.clipped != nil {
		return slices.ContainsFunc(forms, c.clipped.MatchString)
	}
	lacksOnlyParameters := strings.HasSuffix(text, ">") && strings.HasPrefix(names.Short, text+"(")
	return slices.Contains(forms, text) || lacksOnlyParameters || strings.TrimSuffix(text, "()") == f.Name
}

// Narrowest returns those of some functions that the choice names in full. If there
// are none, it returns those that it matches.
func (c Choice) Narrowest(functions []*model.Function) []*model.Function {
	takes := c.Has
	if slices.ContainsFunc(functions, c.names) {
		takes = c.names
	}
	return slices.DeleteFunc(slices.Clone(functions), func(f *model.Function) bool { return !takes(f) })
}

// Choose is [Choice.Narrowest] for a text.
func Choose(text string, among []*model.Function) []*model.Function {
	return NewChoice(text).Narrowest(among)
}

// Hint returns what to say after "matches no function".
func (c Choice) Hint() string {
	if c.fault != nil {
		return "as a name, and is no pattern: " + c.fault.Error()
	}
	return "(`ptxview summary` lists them)"
}
