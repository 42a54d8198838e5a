package screen

import (
	"bytes"
	"context"
	"io"
	"io/fs"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/muesli/termenv"

	"ptxview/model"
	"ptxview/parser"
	"ptxview/testdata/fixture"
	"ptxview/views/internal/workspace"
)

// driver runs an Explorer with no terminal, and waits for its background work.
type driver struct {
	*Explorer
	t        *testing.T
	messages chan tea.Msg
	output   bytes.Buffer
	saved    map[string]string
	quitting bool
}

type file struct{ name, text string }

func sample(t *testing.T, name string) file {
	return file{fixture.Sample(name), fixture.Read(t, fixture.Sample(name))}
}

func openerOf(files ...*file) Opener {
	return func(ctx context.Context) (*workspace.Workspace, func() (done, total int64)) {
		source := func(yield func(*model.Module, error) bool) {
			for _, f := range files {
				for m, err := range parser.Modules(ctx, strings.NewReader(f.text), parser.Options{Origin: model.Origin{Input: f.name}, Partial: true}) {
					yield(m, err)
				}
			}
		}
		return workspace.Load(source, nil), func() (int64, int64) { return 1, 2 }
	}
}

func open(t *testing.T, width, height int, f file, adjust ...func(*Config)) *driver {
	d := start(t, width, height, f, adjust...)
	d.settle()
	return d
}

// start does not wait for the input to load.
func start(t *testing.T, width, height int, f file, adjust ...func(*Config)) *driver {
	d := &driver{t: t, messages: make(chan tea.Msg), saved: map[string]string{}}
	config := Config{Output: &d.output, Width: width, Height: height, Profile: termenv.TrueColor, Theme: "dark", Load: openerOf(&f), Save: d.save}
	config.Assembler.Path = "/nowhere/ptxas"
	for _, change := range adjust {
		change(&config)
	}
	d.Explorer = New(t.Context(), config)
	d.Prepare()
	d.run(d.Init())
	return d
}

func (d *driver) save(path string, replace bool, fill func(io.Writer) error) error {
	if _, exists := d.saved[path]; exists && !replace {
		return fs.ErrExist
	}
	var text strings.Builder
	err := fill(&text)
	d.saved[path] = text.String()
	return err
}

func (d *driver) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		select {
		case d.messages <- cmd():
		case <-d.t.Context().Done():
		}
	}()
}

func (d *driver) deliver(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.BatchMsg:
		for _, cmd := range msg {
			d.run(cmd)
		}
	case tea.QuitMsg:
		d.quitting = true
	default:
		_, cmd := d.Update(msg)
		d.run(cmd)
		d.View()
	}
}

func (d *driver) settle() {
	for kind := task(0); kind < taskKinds; kind++ {
		if kind != watchTask && d.tasks.busy(kind) {
			d.deliver(<-d.messages)
			kind = taskKinds
			defer d.settle()
		}
	}
}

var namedKeys = map[rune]tea.KeyType{'\r': tea.KeyEnter, '\t': tea.KeyTab, '\x1b': tea.KeyEsc, '\x7f': tea.KeyBackspace, ' ': tea.KeySpace}

func keyOf(r rune) tea.KeyMsg {
	if named, ok := namedKeys[r]; ok {
		return tea.KeyMsg{Type: named, Runes: []rune(strings.Trim(string(r), "\r\t\x1b\x7f"))}
	}
	if r < ' ' {
		return tea.KeyMsg{Type: tea.KeyType(r)}
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}}
}

// press types all the keys at once, as a fast typist does.
func (d *driver) press(keys string) *driver {
	for _, r := range keys {
		d.deliver(keyOf(r))
	}
	d.settle()
	return d
}

func (d *driver) screen() string { return ansi.Strip(d.View()) }

func (d *driver) shows(texts ...string) *driver {
	d.t.Helper()
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(d.screen()), " "), text) {
			d.t.Fatalf("the screen lacks %q:\n%s", text, d.screen())
		}
	}
	return d
}

func (d *driver) hides(text string) *driver {
	d.t.Helper()
	if strings.Contains(strings.Join(strings.Fields(d.screen()), " "), text) {
		d.t.Fatalf("the screen has %q:\n%s", text, d.screen())
	}
	return d
}

// at checks the start of the statement under the listing's cursor.
func (d *driver) at(start string) *driver {
	d.t.Helper()
	body := d.listing.page.Body
	if got := body.Flat(body.Statements[d.listing.statement()].Span); !strings.HasPrefix(got, start) {
		d.t.Fatalf("the cursor is on %q, want %q:\n%s", got, start, d.screen())
	}
	return d
}
