package isa

import "strings"

// selectorRule says which selectors an operand of a video instruction takes.
type selectorRule struct {
	accepts func(selector string) bool
	wording string
}

var selectors = map[string]*selectorRule{
	"part":     {isPart, "`.b0` to `.b3`, `.h0` or `.h1`"},
	"halves":   {func(s string) bool { return picks(s, ".h", 2, '3') }, "`.h` and two digits from 0 to 3"},
	"quarters": {func(s string) bool { return picks(s, ".b", 4, '7') && s != ".b1024" }, "`.b` and four digits from 0 to 7, except `.b1024`, which is a type"},
	"mask2":    {func(s string) bool { return isMask(s, ".h", '1') }, "`.h0`, `.h1` or `.h10`"},
	"mask4":    {func(s string) bool { return isMask(s, ".b", '3') }, "`.b` and falling digits from 3 to 0, as in `.b310`"},
}

func isPart(s string) bool { return picks(s, ".b", 1, '3') || picks(s, ".h", 1, '1') }

// picks reports whether s is the prefix and then n digits up to highest.
func picks(s, prefix string, n int, highest rune) bool {
	digits, ok := strings.CutPrefix(s, prefix)
	return ok && len(digits) == n && !strings.ContainsFunc(digits, func(r rune) bool { return r < '0' || r > highest })
}

func isMask(s, prefix string, highest rune) bool {
	for i := 3; i < len(s); i++ {
		if s[i] >= s[i-1] {
			return false
		}
	}
	return len(s) > 2 && picks(s, prefix, len(s)-2, highest)
}

// isComponent reports whether a selector names an element of a vector register.
func isComponent(selector string) bool {
	return len(selector) == 2 && strings.IndexByte("xyzwrgba", selector[1]) >= 0
}
