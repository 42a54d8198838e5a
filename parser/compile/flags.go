package compile

import (
	"slices"
	"strings"
)

// values returns what is given to a flag of nvcc under any of its names: after "=", as
// the next argument, or for a name of one letter straight after it. Commas part values.
func values(flags []string, names ...string) (found []string) {
	for i, flag := range flags {
		for _, name := range names {
			value, has := strings.CutPrefix(flag, name)
			switch {
			case !has:
			case value == "" && i+1 < len(flags):
				found = append(found, strings.Split(flags[i+1], ",")...)
			case strings.HasPrefix(value, "=") || value != "" && len(name) == len("-I"):
				found = append(found, strings.Split(strings.TrimPrefix(value, "="), ",")...)
			}
		}
	}
	return found
}

func includeFolders(flags []string) []string {
	return values(flags, "-I", "--include-path", "-isystem", "--system-include")
}

// AssemblerOptions returns what nvcc would hand to ptxas for the flags, had it gone on,
// as a fat binary records it.
func (c *Compiler) AssemblerOptions() []string {
	options := strings.Fields(strings.Join(values(c.Flags, "-Xptxas", "--ptxas-options"), " "))
	if slices.Contains(values(c.Flags, "-rdc", "--relocatable-device-code"), "true") {
		options = append(options, "--compile-only")
	}
	for _, count := range values(c.Flags, "-maxrregcount", "--maxrregcount") {
		options = append(options, "-maxrregcount="+count)
	}
	return options
}
