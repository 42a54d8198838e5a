package compile

import (
	"os"
	"path/filepath"
	"strings"

	"ptxview/internal/lazy"
)

// ruleWord matches a word of a rule for make, in which a space within a name has a backslash.
var ruleWord = lazy.Regexp(`(?:\\ |\S)+`)

// prerequisites returns the files in the rule that nvcc -MD wrote, if it got that far.
func prerequisites(path string) (files []string) {
	rule, _ := os.ReadFile(path)
	_, list, _ := strings.Cut(string(rule), " : ")
	for _, word := range ruleWord().FindAllString(list, -1) {
		if word != `\` && !strings.HasSuffix(word, ":") {
			files = append(files, strings.ReplaceAll(word, `\ `, " "))
		}
	}
	return files
}

var (
	// As in "h.cuh:3:1: error", "h.cuh(3): error" and "In file included from h.cuh:3,".
	placeInLog = lazy.Regexp(`^(?:In file included from | +from )?(\S.*?)(?::\d+[:,]|\(\d+\):)`)
	// As GCC, Clang and Microsoft's compiler put it.
	missingHeader = lazy.Regexp(`fatal error: (.+): No such file|'(.+)' file not found|include file: '(.+)'`)
)

// suspects returns the files whose change could mend a build that failed. When the
// preprocessor fails there is no rule, so they are those that its log names, and the
// places where a missing header could appear.
func suspects(log []string, source string, flags []string) (files []string) {
	folders := append(includeFolders(flags), filepath.Dir(source))
	for _, line := range log {
		if place := placeInLog().FindStringSubmatch(line); place != nil {
			files = append(files, place[1])
			folders = append(folders, filepath.Dir(place[1]))
		}
		missing := missingHeader().FindStringSubmatch(line)
		if missing == nil {
			continue
		}
		name := strings.Join(missing[1:], "")
		files = append(files, name)
		for _, folder := range folders {
			files = append(files, filepath.Join(folder, name))
		}
	}
	return files
}
