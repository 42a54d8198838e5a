package take

import (
	"os"
	"path/filepath"
	"strings"

	"ptxview/views/internal/widget"
)

// complete extends a path as far as the files that start like it agree, and returns
// their names if there are several. A folder's ends in a separator.
func complete(typed string) (completed string, candidates []string) {
	folder, start := filepath.Split(typed)
	entries, _ := os.ReadDir(filepath.Join(widget.PathOf(folder), ".")) // Then nothing completes it.
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, start) || start == "" && strings.HasPrefix(name, ".") {
			continue
		}
		if info, err := os.Stat(filepath.Join(widget.PathOf(folder), name)); err == nil && info.IsDir() {
			name += string(filepath.Separator)
		}
		candidates = append(candidates, name)
	}
	if len(candidates) == 0 {
		return typed, nil
	}
	shared := candidates[0]
	for _, name := range candidates {
		for !strings.HasPrefix(name, shared) {
			shared = shared[:len(shared)-1]
		}
	}
	if len(candidates) == 1 {
		candidates = nil
	}
	return folder + strings.ToValidUTF8(shared, ""), candidates
}
