package views

import (
	"bytes"
	"cmp"
	"context"
	_ "embed"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"

	"ptxview/parser/input"
	"ptxview/testdata/fixture"
	"ptxview/views/internal/code"
)

// user runs an explorer with no terminal. Its methods chain, so that a test reads
// as a transcript: keys, and then what the screen shows.
type user struct {
	*explorer
	t        *testing.T
	messages chan tea.Msg
	output   bytes.Buffer
}

type file struct{ name, text string }

func fileAt(t *testing.T, path string) file { return file{path, fixture.Read(t, path)} }
func sample(t *testing.T, name string) file { return fileAt(t, fixture.Sample(name)) }

//go:embed testdata/tour.ptx
var tour string

const header = ".version 8.0\n.target sm_80\n.address_size 64\n"

// longRun is too much to parse between two frames.
var longRun = strings.Repeat("\tadd.s32 %r1, %r1, 1;\n", 6000)

// pathsOf writes files into the test's own working folder. Samples are read where they lie.
func pathsOf(t *testing.T, files ...file) (paths []string) {
	for _, f := range files {
		paths = append(paths, f.name)
		if filepath.IsAbs(f.name) || f.name == input.Stdin {
			continue
		}
		err := errors.Join(os.MkdirAll(filepath.Dir(f.name), 0o700), os.WriteFile(f.name, []byte(f.text), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	return paths
}

// alsoOpen adds inputs.
func alsoOpen(t *testing.T, files ...file) func(*Config) {
	return func(c *Config) { c.Inputs.Paths = append(c.Inputs.Paths, pathsOf(t, files...)...) }
}

// since opens on the changes from an earlier build.
func since(t *testing.T, before file) func(*Config) {
	return func(c *Config) { c.Baseline = pathsOf(t, before) }
}

// start moves to an empty folder, and does not wait for the input to load.
func start(t *testing.T, width, height int, f file, adjust ...func(*Config)) *user {
	t.Chdir(t.TempDir())
	u := &user{t: t, messages: make(chan tea.Msg)}
	config := Config{Theme: "dark"}
	config.Inputs.Paths = pathsOf(t, f)
	config.Assembler.Path = "/nowhere/ptxas"
	for _, change := range adjust {
		change(&config)
	}
	u.explorer = newExplorer(t.Context(), config, terminal{output: &u.output, width: width, height: height})
	t.Cleanup(u.close)
	u.prepare()
	u.run(u.Init())
	return u
}

func open(t *testing.T, width, height int, f file, adjust ...func(*Config)) *user {
	return start(t, width, height, f, adjust...).settle()
}

func openTour(t *testing.T, adjust ...func(*Config)) *user {
	return open(t, 200, 50, file{"tour.ptx", tour}, adjust...)
}

// pipe is a standard input that comes as slowly as a test likes.
type pipe struct{ *os.File }

func openPipe(t *testing.T, width, height int, first string, adjust ...func(*Config)) (*user, pipe) {
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	p, stdin := pipe{writer}, os.Stdin
	os.Stdin = reader
	go p.send(first)
	u := start(t, width, height, file{name: input.Stdin}, adjust...)
	store := u.load.Store
	t.Cleanup(func() {
		_ = p.Close()
		store.Wait(context.Background()) //nolint:usetesting // the test's has ended
		os.Stdin = stdin
	})
	return u, p
}

func (p pipe) send(text string) { _, _ = io.WriteString(p, text) }

func (p pipe) end(text string) {
	p.send(text)
	_ = p.Close()
}

// watch opens a file under --watch, and returns a way to rebuild it.
func watch(t *testing.T, f file, adjust ...func(*Config)) (*user, func(text string) *user) {
	changes := make(chan struct{}, 1)
	t.Cleanup(func() { close(changes) })
	u := open(t, 200, 50, f, append(adjust, func(c *Config) { c.Changes = changes })...)
	return u, func(text string) *user {
		pathsOf(t, file{f.name, text})
		changes <- struct{}{}
		return u.until(func() bool { return u.reloader.next != nil }).settle()
	}
}

func (u *user) run(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	go func() {
		select {
		case u.messages <- cmd():
		case <-u.t.Context().Done():
		}
	}()
}

func (u *user) deliver(msg tea.Msg) {
	if batch, ok := msg.(tea.BatchMsg); ok {
		for _, cmd := range batch {
			u.run(cmd)
		}
		return
	}
	_, cmd := u.Update(msg)
	u.run(cmd)
	u.View()
}

// until delivers what the background sends, until something holds.
func (u *user) until(holds func() bool) *user {
	u.t.Helper()
	for deadline := time.After(time.Minute); !holds(); {
		select {
		case msg := <-u.messages:
			u.deliver(msg)
		case <-deadline:
			u.t.Fatalf("the screen stays at:\n%s", u.screen())
		}
	}
	return u
}

// settle waits for all the background work. While a pipe is open that never ends: use sees.
func (u *user) settle() *user {
	u.t.Helper()
	return u.until(func() bool { return u.tasks.Pending == 0 })
}

// keyNamed takes Bubble Tea's name for a key, or a character.
func keyNamed(name string) tea.KeyMsg {
	if name == "space" || name == " " {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune(" ")}
	}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && kind.String() == name {
			return tea.KeyMsg{Type: kind}
		}
	}
	if utf8.RuneCountInString(name) != 1 {
		panic("no key is named " + name)
	}
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(name)}
}

// hit sends keys by their names, "j j enter", all at once as a fast typist does. It does not wait.
func (u *user) hit(keys string) *user {
	for name := range strings.FieldsSeq(keys) {
		u.deliver(keyNamed(name))
	}
	return u
}

// types is hit for text.
func (u *user) types(text string) *user {
	for _, r := range text {
		u.deliver(keyNamed(string(r)))
	}
	return u
}

// press is hit, and waits for the outcome.
func (u *user) press(keys string) *user { return u.hit(keys).settle() }

// answer opens a prompt with a key, and gives it a text.
func (u *user) answer(key, text string) *user { return u.hit(key).types(text).press("enter") }

func (u *user) line(number int) *user { return u.answer(":", strconv.Itoa(number)) }

func (u *user) screen() string { return ansi.Strip(u.View()) }

// has looks for text on the screen, where any run of spaces counts as one.
func (u *user) has(text string) bool {
	return strings.Contains(strings.Join(strings.Fields(u.screen()), " "), text)
}

// sees waits for a text.
func (u *user) sees(text string) *user {
	u.t.Helper()
	return u.until(func() bool { return u.has(text) })
}

func (u *user) shows(texts ...string) *user {
	u.t.Helper()
	for _, text := range texts {
		if !u.has(text) {
			u.t.Fatalf("the screen lacks %q:\n%s", text, u.screen())
		}
	}
	return u
}

func (u *user) hides(text string) *user {
	u.t.Helper()
	if u.has(text) {
		u.t.Fatalf("the screen has %q:\n%s", text, u.screen())
	}
	return u
}

// at checks the start of the statement under the listing's cursor.
func (u *user) at(start string) *user {
	u.t.Helper()
	c := u.Cursor()
	if c.Page == nil || !strings.HasPrefix(c.Page.Body.Flat(c.Statement().Span), start) {
		u.t.Fatalf("the cursor is not on %q:\n%s", start, u.screen())
	}
	return u
}

// pointsAt checks the part that the listing's cursor is on, which is "" for none.
func (u *user) pointsAt(want string) *user {
	u.t.Helper()
	if got := cmp.Or(u.Cursor().Part, new(code.Token)).Text; got != want {
		u.t.Fatalf("the cursor points at %q, want %q:\n%s", got, want, u.screen())
	}
	return u
}

// click clicks on the first place that shows a text.
func (u *user) click(text string) *user {
	u.t.Helper()
	for y, row := range strings.Split(u.screen(), "\n") {
		if before, _, found := strings.Cut(row, text); found {
			u.deliver(tea.MouseMsg{X: ansi.StringWidth(before), Y: y, Button: tea.MouseButtonLeft})
			return u.settle()
		}
	}
	u.t.Fatalf("there is no %q to click:\n%s", text, u.screen())
	return u
}
