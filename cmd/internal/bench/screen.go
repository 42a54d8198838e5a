//go:build unix

package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os/exec"
	"regexp"
	"strings"
	"time"

	"ptxview/cmd/internal/terminal"
	"ptxview/views/style"
)

// What the explorer's screen shows.
var (
	cursorRow  = regexp.MustCompile(`› *\d+`)
	loadingBar = regexp.MustCompile(`^.*(\d%|loading [\d.]+ [kM]B) *\n`)
)

func loading(screen string) bool { return loadingBar.MatchString(screen) }

func loaded(screen string) bool { return cursorRow.MatchString(screen) && !loading(screen) }

// onTerminal runs a program on a bare terminal for as long as use takes, and
// returns the time that use does with the program's peak memory.
func onTerminal(c command, use func(*terminal.Session) (time.Time, error)) (cost, error) {
	cmd := exec.Command(c.args[0], c.args[1:]...)
	if cmd.Err != nil {
		return cost{}, cmd.Err
	}
	if c.stdin != nil {
		cmd.Stdin = c.stdin()
	}
	cmd.Env = []string{"LESS=", "LESSOPEN=", "LESSHISTFILE=-"}
	shrink()
	s, err := terminal.Start(cmd, 120, 40)
	if err != nil {
		return cost{}, err
	}
	end, err := use(s)
	s.Close()
	return cost{end.Sub(s.Started), peakMemory(cmd.ProcessState)}, err
}

// until times a program from its start until its screen is as wanted.
func until(c command, what string, holds func(screen string) bool) probe {
	return func() (cost, error) {
		return onTerminal(c, func(s *terminal.Session) (time.Time, error) { return s.WaitUntil(what, holds) })
	}
}

// timeOnly is for a program that is ended early, whose peak would say nothing.
func timeOnly(p probe) probe {
	return func() (cost, error) {
		c, err := p()
		return cost{time: c.time}, err
	}
}

func (b *bench) untilCode(path string) probe {
	return timeOnly(until(b.ours(path), "a function", cursorRow.MatchString))
}

func (b *bench) firstFrame() error {
	var word string
	if _, err := fmt.Fscan(bufio.NewReader(b.dump.repeated(1)()), &word); err != nil {
		return err
	}
	less := until(program("less", b.dump.Name()), word, func(screen string) bool { return strings.Contains(screen, word) })
	return b.race(row{work: "First frame with content", peer: "`less`", targets: []target{within(6)}}, b.untilCode(b.dump.Name()), timeOnly(less))
}

func (b *bench) firstKernels() error {
	r := row{work: "First kernel on screen, the library", peer: "loading all of it", targets: []target{sooner}}
	if b.library == "" {
		return b.skip(r.work, noLibrary)
	}
	return b.race(r, b.untilCode(b.library), timeOnly(until(b.ours(b.library), "all of the library", loaded)))
}

func (b *bench) loadFromPipe(times int) probe {
	return until(b.ours("-").reading(b.dump.repeated(times)), "all of the input", loaded)
}

// press types a key, and returns how long the part of the screen that view picks
// took to change.
func press(s *terminal.Session, key string, view func(screen string) string) (cost, error) {
	// A pause of no fixed length keeps out of step with the renderer's clock.
	time.Sleep(frame + rand.N(frame))
	before, start := view(s.Screen()), time.Now()
	if err := s.Type(key); err != nil {
		return cost{}, err
	}
	end, err := s.WaitUntil(fmt.Sprintf("a change after %q", key), func(screen string) bool { return view(screen) != before })
	return cost{time: end.Sub(start)}, err
}

// addKeys adds a row for the time from a key to its frame, as use samples it.
func (b *bench) addKeys(work string, limit target, c command, use func(*terminal.Session) ([]cost, error)) error {
	var samples []cost
	_, err := onTerminal(c, func(s *terminal.Session) (end time.Time, err error) {
		if _, err = s.WaitUntil("a function", cursorRow.MatchString); err == nil {
			samples, err = use(s)
		}
		return end, err
	})
	if err == nil {
		b.add(row{work: work, ours: cost{time: percentile(samples, 95)}, note: " (median " + duration(percentile(samples, 50)) + ")", targets: []target{limit}})
	}
	return err
}

// scroll goes to a line, and then pages away from it and back.
func scroll(line int) func(*terminal.Session) ([]cost, error) {
	return func(s *terminal.Session) (samples []cost, err error) {
		const presses, pageDown, pageUp = 100, "\x1b[6~", "\x1b[5~"
		if err := s.Type(fmt.Sprintf(":%d\r", line)); err != nil {
			return nil, err
		}
		if _, err := s.WaitUntil("the line", regexp.MustCompile(fmt.Sprintf(`› *%d\b`, line)).MatchString); err != nil {
			return nil, err
		}
		time.Sleep(10 * frame) // the cursor may have been on that line before the keys came
		for i := range presses {
			sample, err := press(s, []string{pageDown, pageUp}[i%2], cursorRow.FindString)
			if err != nil {
				return nil, err
			}
			samples = append(samples, sample)
		}
		return samples, nil
	}
}

// endless gives the dump again and again, so that loading outlasts the keys.
type endless struct {
	io.Reader
	again func() io.Reader
}

func (e *endless) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	if errors.Is(err, io.EOF) {
		e.Reader, err = e.again(), nil
	}
	return n, err
}

func (b *bench) keysWhileLoading() error {
	once := b.dump.repeated(1)
	pipe := b.ours("-").reading(func() io.Reader { return &endless{once(), once} })
	return b.addKeys("A key to its frame, while loading", under(25*time.Millisecond), pipe, scroll(b.dump.first.Line))
}

func (b *bench) keysInLongestFunction() error {
	work := "A key to its frame, in the longest function (" + style.Plural(lines(b.dump.longest), "line") + ")"
	return b.addKeys(work, oneFrame, b.ours(b.dump.Name()), func(s *terminal.Session) ([]cost, error) {
		if _, err := s.WaitUntil("all of the input", loaded); err != nil {
			return nil, err
		}
		return scroll(b.dump.longest.Line)(s)
	})
}

// sortTable sorts by the name and by the next few columns, up and down.
func (b *bench) sortTable() error {
	work := "Sorting the kernel table (" + style.Plural(b.dump.functions, "row") + "), key to frame"
	return b.addKeys(work, oneFrame, b.ours(b.dump.Name()), func(s *terminal.Session) (samples []cost, err error) {
		if err := s.Type("t"); err != nil {
			return nil, err
		}
		_, err = s.WaitUntil("the whole table", func(screen string) bool {
			return strings.Contains(screen, "Kernel table") && !loading(screen) && !strings.Contains(screen, "measuring")
		})
		for keys := strings.Repeat("ssssssssl", 5); keys != "" && err == nil; keys = keys[1:] {
			var sample cost
			if sample, err = press(s, keys[:1], strings.TrimSpace); keys[0] == 's' {
				samples = append(samples, sample)
			}
		}
		return samples, err
	})
}
