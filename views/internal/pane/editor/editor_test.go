package editor

import (
	"strings"
	"testing"
)

func TestEditorCommands(t *testing.T) {
	for editor, want := range map[string]string{
		"vim -R":      "vim|-R|+7|/a b;c.cu",
		"code --wait": "code|--wait|--goto|/a b;c.cu:7",
	} {
		if got := strings.Join(editorCommand(editor, "/a b;c.cu", 7), "|"); got != want {
			t.Errorf("%s, want %s", got, want)
		}
	}
}
