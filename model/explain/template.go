package explain

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model/isa"
)

// shortNames stand for the roles that most instructions share, and for those of addresses with several parts.
var shortNames = map[string]string{
	"destination": "d", "source": "a", "first source": "a", "second source": "b", "third source": "c", "addend": "c",

	"tensor map and coordinates": "tensor_map", "tensor map with endpoint and coordinates": "tensor_map",
	"texture and coordinates": "texture", "surface and coordinates": "surface", "endpoint and offset": "endpoint",
}

// nameFor makes an identifier of a role, different from those taken.
func nameFor(role string, taken []string) string {
	name, ok := shortNames[role]
	if !ok {
		words := strings.Fields(strings.NewReplacer("'s", "", "-", " ").Replace(role))
		words = slices.DeleteFunc(words, func(word string) bool { return slices.Contains(fillers, word) })
		name = strings.Join(words[:min(len(words), 5)], "_")
	}
	for stem, n := name, 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprint(stem, n)
	}
	return name
}

var fillers = strings.Fields("a and at in is it of that the this to whether")

// operandNames returns a name for each operand.
func operandNames(wants []isa.Want) []string {
	var names []string
	for _, w := range wants {
		names = append(names, nameFor(w.Role, names))
	}
	return names
}

// required leaves out the optional operands.
func required(wants []isa.Want) []isa.Want {
	return slices.DeleteFunc(slices.Clone(wants), func(w isa.Want) bool { return w.Optional })
}

// standIns returns what to call the operands of a bare mnemonic.
func standIns(operands []isa.Operand) []string {
	var names, shown []string
	for _, o := range operands {
		name := nameFor(o.Role, names)
		names = append(names, name)
		if o.Space != 0 {
			name = "[" + name + "]"
		}
		shown = append(shown, name)
	}
	return shown
}

// operandsWanted lists what each form of a bare mnemonic takes.
func operandsWanted(forms [][]isa.Want) []Section {
	var sections []Section
	for _, wants := range forms {
		s := Section{Title: "Operands to write"}
		if len(sections) > 0 {
			s.Title = "Or these"
		}
		for i, name := range operandNames(wants) {
			s.add(name, "%s", describeWant(&wants[i], name))
		}
		if !slices.ContainsFunc(sections, func(other Section) bool { return slices.Equal(other.Facts, s.Facts) }) {
			sections = append(sections, s)
		}
	}
	return sections
}

func describeWant(w *isa.Want, name string) string {
	text := strings.ReplaceAll(w.Wording, "`", "")
	if strings.ReplaceAll(name, "_", " ") != w.Role {
		text = w.Role + ": " + text
	}
	if w.Optional {
		text = "optional; " + text
	}
	if meaning := addressMeaning(w.Operand); w.Kind == isa.ArgAddress && meaning != "" {
		return text + "; " + meaning
	}
	if w.Access != isa.Read {
		text += ", " + pastTense[w.Access]
	}
	return text
}
