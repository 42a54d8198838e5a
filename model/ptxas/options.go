package ptxas

import (
	"cmp"
	"slices"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
)

// The options that a binary records come from an untrusted file, and ptxas has some
// that read or write any path. So only those in this table are passed on, each as one
// argument, and only with a value that is a plain word or numbers.

// option is one that ptxas knows.
type option struct {
	long, short string // without their dashes
	takesValue  bool
	shapesCode  bool // the others are about messages and line information
}

const (
	gpuName     = "gpu-name"
	compileOnly = "compile-only"
	deviceDebug = "device-debug"
)

var knownOptions = slices.Concat(
	optionsLike(option{shapesCode: true, takesValue: true},
		"Ofast-compile Ofc", "allow-expensive-optimizations", "def-load-cache dlcm", "def-store-cache dscm",
		"device-function-maxrregcount func-maxrregcount", "device-stack-protector", "fmad",
		"force-load-cache flcm", "force-store-cache fscm", gpuName+" arch", "maxntid", "maxrregcount", "minnctapersm",
		"opt-level O", "position-independent-code pic", "register-usage-level regUsageLevel", "sanitize"),
	optionsLike(option{shapesCode: true},
		"compile-as-tools-patch astoolspatch", compileOnly+" c", deviceDebug+" g",
		"disable-optimizer-constants disable-optimizer-consts", "dont-merge-basicblocks no-bb-merge",
		"extensible-whole-program ewp", "g-tensor-memory-access-check g-tmem-access-check",
		"gno-tensor-memory-access-check gno-tmem-access-check", "legacy-bar-warp-wide-behavior",
		"make-errors-visible-at-exit", "optimize-float-atomics opt-fp-atomics", "override-directive-values",
		"preserve-relocs", "return-at-end ret-end", "sp-bounds-check"),
	optionsLike(option{takesValue: true}, "machine m", "split-compile"),
	optionsLike(option{},
		"compiler-annotations annotate", "disable-warnings w", "generate-line-info lineinfo", "jobserver",
		"suppress-async-bulk-multicast-advisory-warning", "suppress-debug-info", "suppress-double-demote-warning",
		"suppress-sparse-mma-advisory-info", "suppress-stack-size-warning", "verbose v", "verbose2 v2",
		"warn-on-double-precision-use warn-double-usage", "warn-on-local-memory-usage warn-lmem-usage",
		"warn-on-spills warn-spills", "warning-as-error Werror"),
)

// optionsLike makes an option of each long name, which a short one follows if it differs.
func optionsLike(kind option, names ...string) (options []option) {
	for _, name := range names {
		kind.long, kind.short, _ = strings.Cut(name, " ")
		kind.short = cmp.Or(kind.short, kind.long)
		options = append(options, kind)
	}
	return options
}

// setting is an option with its value.
type setting struct {
	option
	value    string
	argument string // both as one
}

var (
	plainValue    = lazy.Regexp(`^\w[\w,]{0,31}$`)
	attachedValue = lazy.Regexp(`^-([Om])(\d+)$`)
)

// parseOptions splits arguments into the known options and all the rest.
func parseOptions(args []string) (known []setting, unknown []string) {
	for len(args) > 0 {
		s, used := parseOption(args)
		if used == 0 {
			unknown = append(unknown, args[0])
		} else {
			known = append(known, s)
		}
		args = args[max(used, 1):]
	}
	return known, unknown
}

// parseOption returns the first option, and how many arguments it takes: 0 if it is not known.
func parseOption(args []string) (s setting, used int) {
	name, value, hasValue := strings.Cut(args[0], "=")
	if match := attachedValue().FindStringSubmatch(args[0]); match != nil {
		name, value, hasValue = "-"+match[1], match[2], true
	}
	i := slices.IndexFunc(knownOptions, func(o option) bool { return name == "--"+o.long || name == "-"+o.short })
	if i < 0 {
		return s, 0
	}
	s, used = setting{knownOptions[i], value, args[0]}, 1
	if s.takesValue && !hasValue && len(args) > 1 {
		s.value, hasValue, used = args[1], true, 2
		s.argument += "=" + s.value
	}
	if s.takesValue != hasValue || hasValue && !plainValue().MatchString(s.value) {
		return s, 0
	}
	// A ptxas that is too old for such a short name would read it as -o and the name of a file.
	if strings.HasPrefix(name, "-o") {
		s.argument = "--" + s.long + strings.TrimPrefix(s.argument, name)
	}
	return s, used
}

// recordedOptions returns those that a module's origin says it was assembled with.
func recordedOptions(m *model.Module) []string {
	switch {
	case m.Build != nil:
		return m.Build.Options
	case m.Cache != nil:
		return strings.Fields(m.Cache.Options)
	}
	return nil
}

// takeOver returns the recorded options that shape the code and that the user's flags
// do not replace, and those that are not known to be safe.
func takeOver(recorded, flags []string) (taken []setting, leftOut []string) {
	known, leftOut := parseOptions(recorded)
	given, _ := parseOptions(flags)
	for _, s := range known {
		if s.shapesCode && !sets(given, s.long) {
			taken = append(slices.DeleteFunc(taken, func(earlier setting) bool { return earlier.long == s.long }), s)
		}
	}
	return taken, slices.DeleteFunc(leftOut, func(arg string) bool { return slices.Contains(flags, arg) })
}

func sets(settings []setting, long string) bool {
	return slices.ContainsFunc(settings, func(s setting) bool { return s.long == long })
}
