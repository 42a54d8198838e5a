package ptxas

import (
	"fmt"

	"ptxview/internal/lazy"
	"ptxview/model"
	"ptxview/model/check"
	"ptxview/model/isa"
)

var compilerVersion = lazy.Regexp(`Cuda compilation tools, release [\d.]+, V([\d.]+)`)

// versionNote says so if a module shows that another toolkit built it, and is "" otherwise.
func (a *Assembler) versionNote(m *model.Module) string {
	const consequence = ": the figures may differ from the build's"
	if a.Version == "" {
		return ""
	}
	if match := compilerVersion().FindStringSubmatch(m.Banner()); match != nil {
		if match[1] == a.Version {
			return ""
		}
		return fmt.Sprintf("this is %s, and CUDA %s compiled the module", a.name(), match[1]) + consequence
	}
	// A binary keeps no comments. But nvcc and Triton write the newest PTX that their ptxas reads.
	written, _ := isa.ParseVersion(m.Version)
	own, err := check.ParseToolkit(a.Version)
	if !m.Embedded && m.Build == nil && m.Cache == nil || err != nil || written == own.NewestPTX() {
		return ""
	}
	const text = "this is %s, which goes with PTX %s, and the module was built as PTX %s"
	return fmt.Sprintf(text, a.name(), own.NewestPTX(), written) + consequence
}
