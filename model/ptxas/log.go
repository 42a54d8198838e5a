package ptxas

import (
	"strconv"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
)

var (
	// ptxas info    : Used 24 registers, used 1 barriers, 2112 bytes smem
	// ptxas k.ptx, line 35; error   : Unknown modifier '.xx'
	logLine      = lazy.Regexp(`^ptxas (?:.*?, line (\d+); )?(info|warning|error|fatal|advisory)\s*:\s*(.*)`)
	compiling    = lazy.Regexp(`^Compiling entry function '([^']*)' for '([^']*)'`)
	countAndNoun = lazy.Regexp(`(\d+) (registers|barriers|bytes (?:smem|stack frame|spill stores|spill loads))`)
	lineInText   = lazy.Regexp(`\b((?:on|at|in) line )(\d+)`)
)

// read takes the figures and the diagnostics from the output of ptxas -v.
func (r *Result) read(log string, source *source) {
	r.Kernels = map[string]Resources{}
	var kernel, described string // "Function properties" also describe callees
	var resources Resources
	for line := range strings.SplitSeq(log, "\n") {
		match := logLine().FindStringSubmatch(line)
		if match == nil {
			if described == kernel {
				resources.read(line)
			}
			continue
		}
		number, severity, message := match[1], match[2], strings.TrimSpace(match[3])
		if severity != "info" || number != "" || strings.Contains(message, "Performance Loss") {
			r.report(source, number, severity, message)
		} else if entry := compiling().FindStringSubmatch(message); entry != nil {
			kernel, r.Arch, resources = entry[1], entry[2], Resources{}
		} else if name, ok := strings.CutPrefix(message, "Function properties for "); ok {
			described = name
		} else if strings.HasPrefix(message, "Used ") && kernel != "" {
			resources.read(message)
			r.Kernels[strings.Clone(kernel)], kernel = resources, ""
		}
	}
	model.SortDiagnostics(r.Diagnostics)
}

// read takes the figures in one line. ptxas leaves out those that are zero.
func (r *Resources) read(line string) {
	for _, match := range countAndNoun().FindAllStringSubmatch(line, -1) {
		n, _ := strconv.ParseInt(match[1], 10, 64)
		switch match[2] {
		case "registers":
			r.Registers = int(n)
		case "barriers":
			r.Barriers, r.HasBarriers = int(n), true
		case "bytes smem":
			r.SharedBytes = n
		case "bytes stack frame":
			r.StackBytes = n
		case "bytes spill stores":
			r.SpillStoreBytes = n
		case "bytes spill loads":
			r.SpillLoadBytes = n
		}
	}
}

func (r *Result) report(source *source, number, severity, message string) {
	if message == "Ptx assembly aborted due to errors" && len(r.Diagnostics) > 0 {
		return
	}
	if match := lineInText().FindStringSubmatch(message); match != nil && number == "" {
		number, message = match[2], strings.TrimSpace(strings.Replace(message, match[0], "", 1))
	}
	d := model.Diagnostic{Severity: model.Warning, Message: message}
	if severity == "error" || severity == "fatal" {
		d.Severity = model.Error
	}
	if line, err := strconv.Atoi(number); err == nil {
		d.Line = source.inputLine(line)
	} else {
		d.Line = source.lineNamedIn(message)
	}
	d.Column = source.column(d.Line)
	r.Diagnostics = append(r.Diagnostics, d)
}
