package isa

import (
	"cmp"
	"strconv"
	"strings"
	"sync"
)

// Special is a predefined read-only register, such as %tid.x.
type Special struct {
	Name    string
	Meaning string
	Type    Type
	Vector  int // 4 for a whole vector such as %tid, else 0
	Needs   Needs

	narrowest int // the fewest bits that mov may read: old code has %tid.x as 16 bits
}

// LookupSpecial returns the special register with the given name, such as
// "%tid", "%tid.x", "%envreg3" or "WARP_SZ".
func LookupSpecial(name string) (*Special, bool) {
	// Compilers name registers with one or two letters and a number. Of the
	// special ones only %pm0 and its kin look like that.
	if len(name) < 4 || isDigit(name[2]) || isDigit(name[3]) && name[2] != 'm' {
		return nil, false
	}
	special, ok := specials()[name]
	return special, ok
}

// SpecialNames lists the name of every special register, sorted.
func SpecialNames() []string { return sortedKeys(specials()) }

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

var specials = sync.OnceValue(func() map[string]*Special {
	all := map[string]*Special{}
	for cells := range rows(specialTable) {
		typeName, isVector := strings.CutPrefix(cells[1], "v4 ")
		typeName, older, _ := strings.Cut(typeName, " or ")
		special := Special{Meaning: cells[3], Type: typeRows()[typeName].Type, Needs: parseNeeds(cells[2])}
		special.narrowest = typeRows()[cmp.Or(older, typeName)].Bits
		for _, special.Name = range numberedRun(cells[0]) {
			whole := special
			all[special.Name] = &whole
			if isVector {
				whole.Vector = 4
				addComponents(all, special)
			}
		}
	}
	return all
})

func addComponents(all map[string]*Special, vector Special) {
	for i, axis := range []string{"x", "y", "z", "w"} {
		part := vector
		part.Name += "." + axis
		part.Meaning += ", " + axis
		if i == 3 {
			part.Meaning += " (unused, always 0)"
		}
		all[part.Name] = &part
		// Any vector also answers to the names of colours.
		colour := part
		colour.Name = vector.Name + "." + "rgba"[i:i+1]
		all[colour.Name] = &colour
	}
}

// numberedRun expands "x{1..3}y" to x1y, x2y and x3y, and "{8..24..8}" to 8, 16 and 24.
func numberedRun(pattern string) []string {
	prefix, rest, found := strings.Cut(pattern, "{")
	if !found {
		return []string{pattern}
	}
	span, suffix, _ := strings.Cut(rest, "}")
	bounds := append(strings.Split(span, ".."), "1")
	var names []string
	for i := number(bounds[0]); i <= number(bounds[1]); i += number(bounds[2]) {
		names = append(names, prefix+strconv.Itoa(i)+suffix)
	}
	return names
}
