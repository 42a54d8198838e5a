package ptxas

import (
	"strconv"
	"strings"

	"ptxview/internal/lazy"
	"ptxview/model"
)

// report is what ptxas -v printed.
type report struct {
	arch     string
	entries  []*entry  // in its order
	messages []Message // their lines are ptxas's own, or 0
}

// entry is the figures of one function.
type entry struct {
	Resources
	name   string
	kernel bool
	// after is the last kernel that was compiled before a device function, or nil. Unless the
	// function stands alone, this is the copy of it in that kernel.
	after *entry
}

var (
	// A line starts with the name that the program was run by:
	//
	//	ptxas info    : Used 24 registers, used 1 barriers, 2112 bytes smem
	//	ptxas-blackwell k.ptx, line 35; error   : Unknown modifier '.xx'
	logLine      = lazy.Regexp(`^\S.*?(?:, line (\d+);)? (info|warning|error|fatal|advisory)\s*:\s*(.*)`)
	compiling    = lazy.Regexp(`^Compiling entry function '([^']*)' for '([^']*)'`)
	bookkeeping  = lazy.Regexp(`^(\d+ bytes |Compile time|Overriding )`)
	countAndNoun = lazy.Regexp(`(\d+) (registers|barriers|bytes (?:smem|stack frame|spill stores|spill loads))`)
	messageCode  = lazy.Regexp(`^\((C\d+)\)\s*`)
	lineInText   = lazy.Regexp(`\s*\b(?:on|at|in|in around) line (\d+)`)
)

func readLog(log string) *report {
	r := new(report)
	var kernel, described *entry
	for line := range strings.SplitSeq(log, "\n") {
		match := logLine().FindStringSubmatch(line)
		if match == nil {
			if described != nil {
				described.read(line)
			}
			continue
		}
		number, severity, text := match[1], match[2], strings.Clone(strings.TrimSpace(match[3]))
		started := compiling().FindStringSubmatch(text)
		name, describes := strings.CutPrefix(text, "Function properties for ")
		switch {
		case severity != "info" || number != "":
			r.addMessage(number, severity, text)
		case started != nil:
			kernel = &entry{name: started[1], kernel: true}
			r.arch = started[2]
		case describes && kernel != nil && name == kernel.name:
			described = kernel
		case describes:
			described = &entry{name: name, after: kernel}
			r.entries = append(r.entries, described)
		case strings.HasPrefix(text, "Used ") && kernel != nil:
			kernel.read(text)
			r.entries = append(r.entries, kernel)
		case !bookkeeping().MatchString(text):
			r.addMessage("", severity, text)
		}
	}
	return r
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

func (r *report) addMessage(number, severity, text string) {
	if text == "Ptx assembly aborted due to errors" && len(r.messages) > 0 {
		return
	}
	m := Message{Text: text, Severity: model.Warning}
	if severity == "error" || severity == "fatal" {
		m.Severity = model.Error
	}
	if match := messageCode().FindStringSubmatch(m.Text); match != nil {
		m.Code = match[1]
		m.Text = m.Text[len(match[0]):]
	}
	if match := lineInText().FindStringSubmatch(m.Text); match != nil && number == "" {
		number = match[1]
		m.Text = strings.TrimSpace(strings.Replace(m.Text, match[0], "", 1))
	}
	m.Line, _ = strconv.Atoi(number)
	r.messages = append(r.messages, m)
}

// firstError returns the message that ended a run, or nil.
func (r *report) firstError() *Message {
	for i := range r.messages {
		if r.messages[i].Severity == model.Error {
			return &r.messages[i]
		}
	}
	return nil
}
