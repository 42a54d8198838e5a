package compile

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"
)

// versions has what a build saw of each file, by its path.
type versions map[string]string

// unknown is the version of a file that was written during the build. It equals no other.
const unknown = "?"

func versionsOf(paths []string, began time.Time) versions {
	seen := versions{}
	for _, path := range paths {
		version, written := versionOf(path)
		// A time in the future comes from another machine's clock, and says nothing.
		if written.After(began) && written.Before(time.Now()) {
			version = unknown
		}
		seen[path] = version
	}
	return seen
}

func versionOf(path string) (version string, written time.Time) {
	info, err := os.Stat(path)
	if err != nil {
		return "none", time.Time{}
	}
	return fmt.Sprint(info.Size(), " ", info.ModTime().UnixNano()), info.ModTime()
}

func (v versions) paths() []string { return slices.Sorted(maps.Keys(v)) }

// changes lists the files that are no longer as they were, with their versions now.
func (v versions) changes() string {
	var list strings.Builder
	for _, path := range v.paths() {
		if version, _ := versionOf(path); version != v[path] {
			fmt.Fprintln(&list, path, version)
		}
	}
	return list.String()
}
