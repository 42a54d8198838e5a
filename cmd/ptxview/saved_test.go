package main

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"ptxview/testdata/fixture"
)

func TestFilesAsPeopleSaveThem(t *testing.T) {
	type content struct {
		Modules []struct {
			Version   string
			Functions []struct {
				Name         string
				Instructions []struct{ Text string }
			}
		}
	}
	export := func(name, text string) (c content) {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		output, err := exec.Command("ptxview", "export", path).Output()
		if err != nil || json.Unmarshal(output, &c) != nil || !bytes.Contains(output, []byte(`"opcode"`)) {
			t.Fatalf("%s: %v: %s", name, err, output)
		}
		return c
	}
	clean := fixture.Read(t, fixture.Sample("calls.ptx"))
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	want := export("clean.ptx", clean)
	for name, text := range map[string]string{
		"crlf.ptx":       crlf,
		"bom.ptx":        "\ufeff" + clean,
		"powershell.ptx": utf16,
		"latin1.ptx":     strings.ReplaceAll(clean, "ret;", "ret; // gr\xf6\xdfe"),
		"padded.ptx":     clean + "\x00\x00\x00",
		"unended.ptx":    strings.TrimSpace(clean),
		"warnings.ptx":   "k.cu(3): warning #177-D: variable \"x\" was declared but never referenced\n    { int x;\n          ^\n\n" + clean,
		"mein größter 核": clean,
	} {
		if got := export(name, text); !reflect.DeepEqual(got, want) {
			t.Errorf("%s differs from the clean file", name)
		}
	}
}
