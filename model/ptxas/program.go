package ptxas

import (
	"cmp"
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/sass"
)

// program is all that one run made, from which each function's figures are drawn.
//
// As a rule ptxas gives each kernel a copy of its callees, inlined or not. With -c or -g
// each function has a section of its own.
type program struct {
	result *Result
	calls  calls
	module *model.Module
	own    map[string]*section
	hosts  map[string][]*section // the kernels with a copy of a device function that is not inlined
}

// section is a kernel, or a device function that stands alone.
type section struct {
	*entry
	cubinFunction
	copies []*entry // of its callees

	code          *sass.Code
	tally         *sass.Tally
	spills, local []Site
}

func newProgram(j *job, r *report, result *Result) *program {
	p := &program{
		result: result, calls: j.calls, module: j.module.Module,
		own: map[string]*section{}, hosts: map[string][]*section{},
	}
	file := readCubin(j.cubin)
	for _, e := range r.entries {
		if e.kernel || e.after == nil || file[e.name] != nil {
			p.own[e.name] = newSection(e, file[e.name])
		}
	}
	for _, e := range r.entries {
		if e.after == nil || p.own[e.name] != nil {
			continue
		}
		if host := p.own[e.after.name]; host != nil {
			host.copies = append(host.copies, e)
			p.hosts[e.name] = append(p.hosts[e.name], host)
		}
	}
	return p
}

func newSection(e *entry, inCubin *cubinFunction) *section {
	s := &section{entry: e}
	if inCubin != nil {
		s.cubinFunction = *inCubin
	}
	if e.kernel && !e.HasBarriers {
		e.Barriers, e.HasBarriers = s.barriers, s.hasBarriers
	}
	return s
}

// spilled returns the bytes that all of the section's code stores and loads.
func (s *section) spilled() (stores, loads int64) {
	for _, e := range append([]*entry{s.entry}, s.copies...) {
		stores += e.SpillStoreBytes
		loads += e.SpillLoadBytes
	}
	return stores, loads
}

// figuresOf returns nil for a function that has no code.
func (p *program) figuresOf(f *model.Function) *Figures {
	var figures *Figures
	if s := p.own[f.Name]; s != nil {
		figures = p.ofSection(f, s)
	} else {
		figures = p.ofCopies(f)
	}
	if figures == nil {
		return nil
	}
	figures.Result = p.result
	figures.Messages = slices.DeleteFunc(slices.Clone(p.result.Messages), func(m Message) bool { return !p.concerns(m, f) })
	return figures
}

// concerns reports whether a message is about a function, what it calls, or no function at all.
func (p *program) concerns(m Message, f *model.Function) bool {
	item := p.module.ItemAt(m.Line)
	if item == nil || item.Function == nil || !item.Function.Defined {
		return true
	}
	return f.Extent.Line <= m.Line && m.Line <= f.Extent.EndLine || slices.Contains(p.calls.callees[f], item.Function)
}

func (p *program) ofSection(f *model.Function, s *section) *Figures {
	figures := &Figures{Resources: s.Resources, SASS: s.tally, Spills: s.spills, Local: s.local}
	figures.TotalSpillStoreBytes, figures.TotalSpillLoadBytes = s.spilled()
	if !s.kernel {
		figures.Form = Apart
	}
	for _, callee := range p.calls.callees[f] {
		if apart := p.own[callee.Name]; apart != nil {
			figures.TotalSpillStoreBytes += apart.SpillStoreBytes
			figures.TotalSpillLoadBytes += apart.SpillLoadBytes
			figures.calleeSpills = append(figures.calleeSpills, apart.spills...)
			figures.CalleeRegisters = max(figures.CalleeRegisters, apart.registers)
		}
	}
	return figures
}

// ofCopies takes the figures of a device function from the copy that spills most.
func (p *program) ofCopies(f *model.Function) *Figures {
	hosts := slices.Clone(p.hosts[f.Name])
	for _, kernel := range p.calls.callers[f] {
		if s := p.own[kernel.Name]; s != nil && !slices.Contains(hosts, s) {
			hosts = append(hosts, s)
		}
	}
	if len(hosts) == 0 {
		return nil
	}
	spilled := func(s *section) int64 {
		if e := s.copyOf(f); e != nil {
			return e.SpillStoreBytes + e.SpillLoadBytes
		}
		return -1
	}
	host := slices.MaxFunc(hosts, func(a, b *section) int { return cmp.Compare(spilled(a), spilled(b)) })

	figures := &Figures{Form: Inlined, Host: strings.Clone(host.name)}
	if e := host.copyOf(f); e != nil {
		figures.Form, figures.Resources = Copied, e.Resources
		figures.TotalSpillStoreBytes, figures.TotalSpillLoadBytes = e.SpillStoreBytes, e.SpillLoadBytes
	}
	if host.tally == nil {
		return figures
	}
	var tallies []*sass.Tally
	for _, s := range hosts {
		if s != host {
			tallies = append(tallies, s.tally)
		}
	}
	outside := func(s Site) bool { return s.Line < f.Extent.Line || s.Line > f.Extent.EndLine }
	figures.SASS = host.tally.Part(f.Extent, tallies...)
	figures.Spills = slices.DeleteFunc(slices.Clone(host.spills), outside)
	figures.Local = slices.DeleteFunc(slices.Clone(host.local), outside)
	return figures
}

func (s *section) copyOf(f *model.Function) *entry {
	i := slices.IndexFunc(s.copies, func(e *entry) bool { return e.name == f.Name })
	if i < 0 {
		return nil
	}
	return s.copies[i]
}
