package model

import (
	"runtime"
	"strconv"
	"strings"
	"sync"
	"weak"

	"github.com/ianlancetaylor/demangle"

	"ptxview/internal/lazy"
)

// Back references let a short name demangle to hundreds of megabytes, and the
// demangler recurses once for each level of nesting.
const (
	maxDemangledLog2 = 14
	maxMangled       = 1 << 14
)

// Names are the readable forms of a symbol. For a name that is not mangled,
// all are the name itself.
type Names struct {
	Full     string // void demo::fill<float, 4>(float*, int)
	Short    string // fill<float, 4>(float*, int): no return type and no namespaces
	Plain    string // demo::fill: what all instances of a template share
	Instance string // demo::fill<float, 4>
}

// Demangle returns the C++ or Rust form of a symbol, or the symbol itself when
// it is not mangled.
func Demangle(name string) string {
	name = withoutStaticPrefix(name)
	if !isMangled(name) {
		return name
	}
	if function, own, ok := cutNumbaSuffix(name); ok {
		return readableNames(function, false).Plain + "::" + own
	}
	return demangle.Filter(name, demangle.MaxLength(maxDemangledLog2))
}

// numbaSuffix matches what Numba puts after a kernel's mangled name, to name its helpers.
var numbaSuffix = lazy.Regexp(`__[a-z]+(_[a-z]+)*__$`)

func cutNumbaSuffix(name string) (function, own string, ok bool) {
	if !strings.HasSuffix(name, "__") {
		return "", "", false
	}
	own = numbaSuffix().FindString(name)
	function = strings.TrimSuffix(name, own)
	_, err := demangle.ToAST(function)
	return function, own, own != "" && err == nil
}

const staticPrefix = "__nv_static_"

// withoutStaticPrefix drops what nvcc -rdc puts before a static name to keep it apart from
// those of other files: a number, and that many bytes that depend on the file's path.
func withoutStaticPrefix(name string) string {
	rest, isStatic := strings.CutPrefix(name, staticPrefix)
	if !isStatic {
		return name
	}
	digits, rest, _ := strings.Cut(rest, "_")
	size, err := strconv.Atoi(digits)
	if err != nil || size < 0 || size >= len(rest)-1 || rest[size] != '_' {
		return name
	}
	return rest[size+1:]
}

// SourceName returns a symbol's name as its source has it, with its namespaces and
// without arguments. A function's static variable is known by its own name alone.
func SourceName(symbol string) string {
	// nvcc numbers the second variable of one name: _ZZ1kvE4tile_$_0.
	mangled, _, _ := strings.Cut(symbol, "_$_")
	demangled := Demangle(mangled)
	if demangled == mangled {
		return symbol
	}
	mangled = withoutStaticPrefix(mangled)
	local := strings.LastIndex(demangled, "::")
	_, _, isNumbas := cutNumbaSuffix(mangled)
	if local >= 0 && (isNumbas || strings.HasPrefix(mangled, "_ZZ")) && !strings.ContainsAny(demangled[local:], ")>") {
		return demangled[local+len("::"):]
	}
	return readableNames(mangled, false).Plain
}

func isMangled(name string) bool {
	return len(name) <= maxMangled && (strings.HasPrefix(name, "_Z") || strings.HasPrefix(name, "_R"))
}

// inUse maps a namesKey to a weak pointer to its Names, which the functions of
// that name share: a library holds each kernel once for each target.
var inUse sync.Map

type namesKey struct {
	name        string
	mayBeMethod bool
}

func sharedNames(name string, mayBeMethod bool) *Names {
	name = withoutStaticPrefix(name)
	if !isMangled(name) {
		return readableNames(name, mayBeMethod)
	}
	key := namesKey{name, mayBeMethod}
	if known, ok := inUse.Load(key); ok {
		if names := known.(weak.Pointer[Names]).Value(); names != nil {
			return names
		}
	}
	names := readableNames(name, mayBeMethod)
	entry := weak.Make(names)
	inUse.Store(key, entry)
	runtime.AddCleanup(names, func(key namesKey) { inUse.CompareAndDelete(key, entry) }, key)
	return names
}

// readableNames keeps the last qualifier of what may be a method, which no kernel is.
func readableNames(name string, mayBeMethod bool) *Names {
	full := Demangle(name)
	title, bare := cutTitle(name, withoutABITags(full))
	start, base, end := qualifiedName(bare)
	names := &Names{Full: full, Short: WithoutNamespaces(bare[base:]), Plain: withoutTemplateArguments(bare[start:end])}
	if parts := strings.Split(names.Plain, "::"); mayBeMethod && len(parts) > 1 && parts[len(parts)-2] != anonymous {
		names.Short = parts[len(parts)-2] + "::" + names.Short
	}
	names.Short, names.Plain, names.Instance = title+names.Short, title+names.Plain, title+bare[start:end]
	return names
}

// titled matches how the name of something that a compiler makes starts: "vtable for ".
var titled = lazy.Regexp(`^[\w #-]+? (for|to) `)

// cutTitle parts such words from the name that they are about.
func cutTitle(mangled, full string) (title, name string) {
	if strings.HasPrefix(mangled, "_ZT") || strings.HasPrefix(mangled, "_ZG") {
		title = titled().FindString(full)
	}
	return title, full[len(title):]
}

// withoutABITags drops each "[abi:…]", in which Numba keeps a hundred bytes of options.
func withoutABITags(name string) string {
	for {
		before, rest, found := strings.Cut(name, "[abi:")
		if !found {
			return name
		}
		_, after, _ := strings.Cut(rest, "]")
		name = before + after
	}
}

const anonymous = "(anonymous namespace)"

// qualifiedName finds the function's own name in a demangled signature: where it
// starts, where its last component starts, and where its parameters do.
func qualifiedName(full string) (start, base, end int) {
	depth := 0
	for i := 0; i < len(full); i++ {
		switch c := full[i]; {
		case strings.HasPrefix(full[i:], anonymous):
			i += len(anonymous) - 1
		case depth == 0 && i == base && strings.HasPrefix(full[i:], "operator"):
			// An operator's symbol is no bracket.
			symbol := min(i+len("operator")+1, len(full))
			if paren := strings.IndexByte(full[symbol:], '('); paren >= 0 {
				return start, base, symbol + paren
			}
		case c == '(' && depth == 0 && i > base:
			return start, base, i
		case c == '<' || c == '(' || c == '{':
			depth++
		case (c == '>' || c == ')' || c == '}') && depth > 0:
			depth--
		case depth == 0 && c == ' ' && i+1 < len(full):
			start, base = i+1, i+1
		case depth == 0 && c == ':' && i+1 < len(full):
			base = i + 1
		}
	}
	return start, base, len(full)
}

// WithoutNamespaces drops them from a name's arguments, where they are most of its length.
func WithoutNamespaces(name string) string {
	if !strings.Contains(name, "::") {
		return name
	}
	var short []byte
	for rest, found := strings.ReplaceAll(name, anonymous+"::", ""), true; found; {
		var part string
		part, rest, found = strings.Cut(rest, "::")
		switch start := strings.LastIndexAny(part, "<>(), *&}") + 1; {
		case !found:
			short = append(short, part...)
		case start == len(part): // a member of a template's instance
			short = append(append(short, part...), "::"...)
		default:
			short = append(short, part[:start]...)
		}
	}
	return string(short)
}

func withoutTemplateArguments(name string) string {
	if !strings.Contains(name, "<") {
		return name
	}
	var plain []byte
	depth := 0
	for _, c := range []byte(name) {
		switch {
		case c == '<' && (depth > 0 || !endsInOperator(plain)):
			depth++
		case c == '>' && depth > 0:
			depth--
		case depth == 0:
			plain = append(plain, c)
		}
	}
	return strings.TrimSpace(string(plain))
}

func endsInOperator(name []byte) bool {
	return strings.HasSuffix(strings.TrimSuffix(string(name), "<"), "operator")
}
