package check

import (
	"fmt"
	"slices"

	"ptxview/model"
	"ptxview/model/isa"
)

// Platform is where modules are to run. Either part may be zero, and then any will do.
type Platform struct {
	GPU     isa.Target // with no suffix
	Toolkit Toolkit
}

// Check returns what keeps a module from being compiled there, by ptxas or by the driver.
func (p Platform) Check(m *model.Module) (found []model.Diagnostic) {
	add := func(directive string, severity model.Severity, message string) {
		i := slices.IndexFunc(m.Items, func(item *model.Item) bool { return item.Name == directive })
		if message != "" && i >= 0 {
			found = append(found, model.Diagnostic{Line: m.Items[i].Line, Column: m.Items[i].Column, Severity: severity, Message: message})
		}
	}
	version, _ := isa.ParseVersion(m.Version)
	target, _ := isa.ParseTarget(m.Target())
	add(".version", model.Error, p.versionFault(version))
	add(".target", model.Error, p.targetFault(target))
	if p.GPU.Known() {
		add(".target", model.Error, p.supportFault())
	} else if target.Number > 0 && target.Number < p.Toolkit.oldest {
		add(".target", model.Warning, fmt.Sprintf("CUDA %s makes no code for %s, so it assembles this module only for sm_%d or later",
			p.Toolkit.Name, target, p.Toolkit.oldest))
	}
	if m.AddressSize == 32 && p.Toolkit.version >= 900 {
		add(".address_size", model.Error, "CUDA "+p.Toolkit.Name+" assembles no 32-bit code")
	}
	return found
}

func (p Platform) versionFault(version isa.Version) string {
	reading := toolkitsThat(func(t Toolkit) bool { return t.version >= version })
	if p.Toolkit.Name != "" {
		if version <= p.Toolkit.version {
			return ""
		}
		return fmt.Sprintf("CUDA %s reads PTX up to %s, and `.version %s` needs %s", p.Toolkit.Name, p.Toolkit.version, version, span(reading))
	}
	if !p.GPU.Known() {
		return ""
	}
	serving := toolkitsThat(func(t Toolkit) bool { return t.makesCodeFor(p.GPU) })
	last := serving[len(serving)-1]
	if version <= last.version || last == toolkits[len(toolkits)-1] {
		return ""
	}
	return fmt.Sprintf("`.version %s` needs %s, and the last that makes code for %s is %s, which reads PTX up to %s",
		version, span(reading), p.GPU, last.Name, last.version)
}

func (p Platform) targetFault(target isa.Target) string {
	if !p.GPU.Known() || target.Number == 0 || target.RunsOn(p.GPU) {
		return ""
	}
	where := map[byte]string{0: "sm_%d and later GPUs", 'a': "sm_%d", 'f': "sm_%d and the later GPUs of its family"}[target.Suffix]
	return fmt.Sprintf("`.target %s` will not load on %s: it runs only on "+where, target, p.GPU, target.Number)
}

func (p Platform) supportFault() string {
	if p.Toolkit.Name == "" || p.Toolkit.makesCodeFor(p.GPU) {
		return ""
	}
	serving := toolkitsThat(func(t Toolkit) bool { return t.makesCodeFor(p.GPU) })
	return fmt.Sprintf("CUDA %s makes no code for %s, which needs %s", p.Toolkit.Name, p.GPU, span(serving))
}
