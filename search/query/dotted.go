package query

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"ptxview/model/isa"
)

// names holds each instruction's name and its leading parts: "cp", "cp.async".
var names = sync.OnceValue(func() map[string]bool {
	all := withPrefixes(isa.InstructionNames(), ".")
	// ld.global is every global load, and not only ld.global.nc.
	maps.DeleteFunc(all, func(name string, _ bool) bool { return strings.Contains(name, ".global") })
	return all
})

// modifiers holds each modifier and what covers it: "shared::cta", "shared".
var modifiers = sync.OnceValue(func() map[string]bool { return withPrefixes(isa.ModifierNames(), "::") })

func withPrefixes(words []string, separator string) map[string]bool {
	all := map[string]bool{}
	for _, word := range words {
		for end := len(word); end > 0; end = strings.LastIndex(word[:end], separator) {
			all[word[:end]] = true
		}
	}
	return all
}

// startsWith reports whether text is prefix, or goes on from it with a separator.
func startsWith(text, prefix, separator string) bool {
	rest, ok := strings.CutPrefix(text, prefix)
	return ok && (rest == "" || strings.HasPrefix(rest, separator))
}

// splitName cuts a word into the longest instruction name at its start, which
// may be empty, and the modifiers after it.
func splitName(word string) (name string, rest []string) {
	parts := strings.Split(word, ".")
	n := 0
	for n < len(parts) && names()[strings.Join(parts[:n+1], ".")] {
		n++
	}
	if parts[0] == "" {
		return "", parts[1:]
	}
	return strings.Join(parts[:n], "."), parts[n:]
}

// parseDotted reads an instruction's name, modifiers, or a name with modifiers.
func parseDotted(word string) (term, error) {
	name, wanted := splitName(word)
	if slices.ContainsFunc(wanted, func(part string) bool { return !modifiers()[part] }) {
		return term{}, unknownTerm(word, respell(word))
	}
	t := onMnemonic(func(op *isa.Mnemonic) bool {
		if name != "" && !startsWith(op.Name, name, ".") {
			return false
		}
		for _, part := range wanted {
			if !hasModifier(op, part) {
				return false
			}
		}
		return true
	})
	t.instruction, t.modifiers = name, wanted
	return t, nil
}

func hasModifier(op *isa.Mnemonic, word string) bool {
	// alloca takes local memory without saying so.
	return word == "local" && op.Opcode == "alloca" ||
		slices.ContainsFunc(op.Modifiers, func(m isa.Modifier) bool { return !m.Implied && startsWith(m.Text[1:], word, "::") })
}

func unknownTerm(word, suggestion string) error {
	if suggestion == "" {
		return fmt.Errorf("unknown term %q: it is no instruction, modifier or class (see ptxview grep --help)", word)
	}
	return fmt.Errorf("unknown term %q; did you mean %q?", word, suggestion)
}

// respell returns the known term that is nearest to an unknown one, or "".
func respell(word string) string {
	var fixed, values []string
	for _, k := range keywords {
		fixed = append(fixed, k.text)
		// "loop" and "is:loop" both mean in:loop.
		if value := k.text[strings.Index(k.text, ":")+1:]; value == word[strings.Index(word, ":")+1:] {
			values = append(values, k.text)
		}
	}
	if len(values) > 0 {
		return values[0]
	}
	parts := strings.Split(word, ".")
	for i, part := range parts {
		if modifiers()[part] || i == 0 && (part == "" || names()[part]) {
			continue
		}
		candidates := slices.Sorted(maps.Keys(modifiers()))
		if i == 0 {
			candidates = append(slices.Sorted(maps.Keys(names())), candidates...)
		}
		if len(parts) == 1 {
			candidates = append(candidates, fixed...)
		}
		if j := slices.IndexFunc(candidates, func(c string) bool { return strings.EqualFold(c, part) }); j >= 0 {
			parts[i] = candidates[j]
		} else if parts[i] = isa.Suggest(part, candidates); parts[i] == "" {
			return ""
		}
	}
	return strings.Join(parts, ".")
}
