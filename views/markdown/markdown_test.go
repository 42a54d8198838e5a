package markdown_test

import (
	"bytes"
	"fmt"
	"html"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"pgregory.net/rapid"

	"ptxview/views/markdown"
	"ptxview/views/style"
)

func Example() {
	var d markdown.Document
	d.Heading(markdown.Code("scale<float>"))
	d.Paragraph(markdown.Text("A 32-way conflict (see k.cu:7), if @p is 1.5% of --arg n=4."))
	d.Table(
		[]markdown.Column{markdown.Right("Line"), markdown.Left("Source"), markdown.Left("Instruction")},
		[][]markdown.Inline{{markdown.Number(7), {}, markdown.Code("setp %p|%q")}},
	)
	fmt.Print(&d)
	// Output:
	// ### `scale<float>`
	//
	// A 32-way conflict (see `k.cu:7`), if `@p` is 1.5% of `--arg n=4`.
	//
	// | Line | Instruction   |
	// | ---: | ------------- |
	// |    7 | `setp %p\|%q` |
}

func TestANameStaysInOneSpan(t *testing.T) {
	var d markdown.Document
	d.Heading(markdown.Text("Waste in gemm<128, 256>(int, float*) at ns::tile + 8·i (if n < 4, or so)"))
	want := "### Waste in `gemm<128, 256>(int, float*)` at `ns::tile` + 8·i (if n `<` 4, or so)\n"
	if d.String() != want {
		t.Errorf("got %s", &d)
	}
}

var (
	pieces = []string{
		"a", "word", "1", "1.", "1)", " ", " ", "|", `\`, "`", "```", "~~~", "\n", "\r", "\x1b[2J", "\u202e", "\u00a0", "\xff",
		"<b>", "<!--", "&amp;", "[a](b)", "![", "]", "(", ")", "*", "_", "$", "#", "#12", "GH-12", "@name", ":smile:",
		":", ".", "-", "+", ">", "=", "'", "/", "%", "×", "www.example.com", "https://example.com", "a@example.com",
	}
	tag  = regexp.MustCompile(`<[^>]*>`)
	span = regexp.MustCompile(`(?s)<code[^>]*>.*?</code>`)
	// live is what GitHub acts on after rendering, unless it is in code.
	live = regexp.MustCompile(`[@#$]|GH-\d|:\w+:|\w\.[a-z]`)
)

func render(t *rapid.T, d *markdown.Document) string {
	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithExtensions(extension.GFM)).Convert([]byte(d.String()), &page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestAFilesTextStaysText(t *testing.T) {
	writers := map[string]func(*markdown.Document, string){
		"h3":    func(d *markdown.Document, text string) { d.Heading(markdown.Text(text)) },
		"p":     func(d *markdown.Document, text string) { d.Paragraph(markdown.Text(text)) },
		"ul li": func(d *markdown.Document, text string) { d.List(markdown.Code(text)) },
		"pre":   func(d *markdown.Document, text string) { d.Block("text", []string{text}) },
		"table thead tr th tbody tr td": func(d *markdown.Document, text string) {
			d.Table([]markdown.Column{markdown.Left("")}, [][]markdown.Inline{{markdown.Text(text)}})
		},
	}
	opening := regexp.MustCompile(`<(\w+|!)`)
	unspaced := func(text string) string {
		return strings.ReplaceAll(strings.Join(strings.Fields(text), ""), `\x5c`, `\`)
	}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		want := unspaced(style.Printable(text))
		if want == "" {
			return
		}
		for wantTags, write := range writers {
			var d markdown.Document
			write(&d, text)
			page := render(t, &d)
			prose := span.ReplaceAllString(page, " ")
			var tags []string
			for _, match := range opening.FindAllStringSubmatch(prose, -1) {
				tags = append(tags, match[1])
			}
			shown := unspaced(html.UnescapeString(tag.ReplaceAllString(page, "")))
			if strings.Join(tags, " ") != wantTags || shown != want || live.MatchString(prose) {
				t.Fatalf("%q is written\n%s\nand shown as\n%s", text, &d, page)
			}
		}
	})
}
