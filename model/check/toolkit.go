package check

import (
	"fmt"
	"slices"
	"strings"

	"ptxview/model/isa"
)

// Toolkit is a release of CUDA: its assembler, and the driver that came with it.
type Toolkit struct {
	Name    string      // "12.4"
	version isa.Version // the newest PTX that it reads
	oldest  int         // the oldest architecture that it makes code for
}

// toolkits follows the release history in the PTX manual, and the release notes of CUDA.
var toolkits = []Toolkit{
	{"6.0", 400, 10}, {"6.5", 401, 11}, {"7.0", 402, 20}, {"7.5", 403, 20}, {"8.0", 500, 20},
	{"9.0", 600, 30}, {"9.1", 601, 30}, {"9.2", 602, 30},
	{"10.0", 603, 30}, {"10.1", 604, 30}, {"10.2", 605, 30},
	{"11.0", 700, 35}, {"11.1", 701, 35}, {"11.2", 702, 35}, {"11.3", 703, 35}, {"11.4", 704, 35},
	{"11.5", 705, 35}, {"11.6", 706, 35}, {"11.7", 707, 35}, {"11.8", 708, 35},
	{"12.0", 800, 50}, {"12.1", 801, 50}, {"12.2", 802, 50}, {"12.3", 803, 50}, {"12.4", 804, 50},
	{"12.5", 805, 50}, {"12.6", 805, 50}, {"12.7", 806, 50}, {"12.8", 807, 50}, {"12.9", 808, 50},
	{"13.0", 900, 75}, {"13.1", 901, 75}, {"13.2", 902, 75}, {"13.3", 903, 75}, {"13.4", 904, 75},
}

// ParseToolkit reads a release such as "12.4" or "12.4.1".
func ParseToolkit(name string) (Toolkit, error) {
	for _, t := range toolkits {
		if name == t.Name || strings.HasPrefix(name, t.Name+".") {
			return t, nil
		}
	}
	return Toolkit{}, fmt.Errorf("%q is no release of CUDA that ptxview knows: give one from %s to %s, as in 12.4",
		name, toolkits[0].Name, toolkits[len(toolkits)-1].Name)
}

// NewestPTX returns the last version that the toolkit reads.
func (t Toolkit) NewestPTX() isa.Version { return t.version }

// makesCodeFor reports whether the toolkit supports a GPU.
func (t Toolkit) makesCodeFor(gpu isa.Target) bool {
	const renamed = 101 // to sm_110, in PTX 9.0
	if gpu.Number == renamed && t.version >= 900 {
		return false
	}
	return gpu.Number >= t.oldest && gpu.LowestVersion() <= t.version
}

// toolkitsThat returns those for which a test holds, oldest first.
func toolkitsThat(test func(Toolkit) bool) []Toolkit {
	return slices.DeleteFunc(slices.Clone(toolkits), func(t Toolkit) bool { return !test(t) })
}

// span words a run of toolkits: "CUDA 9.0 to 12.9", or "CUDA 12.8 or later".
func span(run []Toolkit) string {
	switch {
	case len(run) == 0:
		return "a CUDA after " + toolkits[len(toolkits)-1].Name
	case run[len(run)-1] == toolkits[len(toolkits)-1]:
		return "CUDA " + run[0].Name + " or later"
	}
	return "CUDA " + run[0].Name + " to " + run[len(run)-1].Name
}
