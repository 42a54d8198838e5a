package main

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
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
		"cr.ptx":         strings.ReplaceAll(clean, "\n", "\r"),
		"web.ptx":        strings.ReplaceAll(clean, "\n\t", "\n\u00a0\u00a0 \u2003"),
		"latin1-web.ptx": strings.ReplaceAll(clean, "\n\t", "\n\xa0"),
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

func TestCheckReportsWhatOnlyPtxviewReads(t *testing.T) {
	clean := fixture.Read(t, fixture.Sample("saxpy.ptx"))
	folder := t.TempDir()
	for want, text := range map[string]string{
		"k.ptx:1:1: error: the lines end in CR alone":                strings.ReplaceAll(clean, "\n", "\r"),
		"k.ptx:13:1: error: the character U+00A0 stands for a space": strings.ReplaceAll(clean, "\n\t", "\n\u00a0"),
	} {
		plant(t, filepath.Join(folder, "k.ptx"), []byte(text))
		if code, output := exitOf(folder, "check", "k.ptx"); code != 1 || strings.Count(output, "error: ") != 1 || !strings.Contains(output, want) {
			t.Errorf("exit code %d, want %q: %s", code, want, output)
		}
		if code, output := exitOf(folder, "diff", "k.ptx", fixture.Sample("saxpy.ptx")); code != 0 {
			t.Errorf("diff gave %d: %s", code, output)
		}
	}
}

func TestWrappedTextGetsOneMessageThatShowsTheCause(t *testing.T) {
	clean := fixture.Read(t, fixture.Sample("saxpy.ptx"))
	behind := func(prefix string) string { return prefix + strings.ReplaceAll(clean, "\n", "\n"+prefix) }
	unmarked, _ := unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM).NewEncoder().String(clean)
	_, belowVersion, _ := strings.Cut(clean, ".version")
	random := make([]byte, 4<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(random)
	folder := t.TempDir()
	for _, test := range []struct{ text, want string }{
		{behind("    12\t"), `line 9 is within other text: ` + "`    12\\t.version 9.2`"},
		{behind("2026-01-02T03:04:05Z "), "`2026-01-02T03:04:05Z .version 9.2`"},
		{behind("> "), "`> .version 9.2`"},
		{behind("+"), "`+.version 9.2`"},
		{behind("// "), "`// .version 9.2`"},
		{`{"ptx": ` + strconv.Quote(clean) + "}", `\n\n.version 9.2\n.target sm_80`},
		{`ptx = """` + ".version" + belowVersion + `"""`, "`ptx = \"\"\".version 9.2`"},
		{unmarked, "it starts with `/\\x00/\\x00"},
		{"BZh11AY&SY" + string(random[:99]), "it starts with `BZh11AY&SY"},
		{string(random) + "\nret;\n", "it starts with `"},
	} {
		plant(t, filepath.Join(folder, "k.ptx"), []byte(test.text))
		code, output := exitOf(folder, "summary", "k.ptx")
		if code != 2 || strings.Count(output, "\n") != 1 || !strings.Contains(output, test.want) {
			t.Errorf("exit code %d, want %q: %.300s", code, test.want, output)
		}
	}
}
