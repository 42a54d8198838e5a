package isa

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// Version is a PTX ISA version as 100*major + minor, so versions compare with <.
// The zero Version stands for "not known".
type Version uint16

// NewestVersion is the newest version that the table describes.
const NewestVersion Version = 904

const oldestVersion Version = 100

// lastMinor is the highest minor version of each major one.
var lastMinor = [...]Version{1: 5, 2: 3, 3: 2, 4: 3, 5: 1, 6: 5, 7: 8, 8: 8, 9: 4}

// ParseVersion reads "major.minor". The version need not exist: see [Version.Known].
func ParseVersion(text string) (Version, bool) {
	before, after, _ := strings.Cut(text, ".")
	major, errMajor := strconv.ParseUint(before, 10, 8)
	minor, errMinor := strconv.ParseUint(after, 10, 8)
	if errMajor != nil || errMinor != nil || minor > 99 {
		return 0, false
	}
	return Version(100*major + minor), true
}

// Known reports whether ptxas accepts the version in a .version directive.
func (v Version) Known() bool {
	return v >= oldestVersion && v <= NewestVersion && v%100 <= lastMinor[v/100]
}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v/100, v%100) }

// Versions lists the published versions, oldest first.
func Versions() []Version {
	var all []Version
	for v := oldestVersion; v <= NewestVersion; v++ {
		if v.Known() {
			all = append(all, v)
		}
	}
	// ptxas accepts 5.1 and treats it like 6.0, but it was never published.
	return slices.DeleteFunc(all, func(v Version) bool { return v == 501 })
}
