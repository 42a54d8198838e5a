package compile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"ptxview/internal/cudatool"
)

const (
	maxPTX = 256 << 20
	maxLog = 64 << 10
)

// A job is one run of nvcc.
type job struct {
	nvcc, source string
	arch         string // or ""
	flags        []string
}

type outcome struct {
	Module
	read []string // the headers
}

func (j job) run(ctx context.Context) (o outcome) {
	folder, err := os.MkdirTemp("", "ptxview-")
	if err != nil {
		o.Err = fmt.Errorf("cannot make a folder to compile in: %w", err)
		return o
	}
	defer os.RemoveAll(folder) //nolint:errcheck // nothing more can be done
	source, err := safeName(j.source, folder)
	if err != nil {
		o.Err = err
		return o
	}
	result, rule := filepath.Join(folder, "result.ptx"), filepath.Join(folder, "result.d")
	args := []string{"-ptx", "-lineinfo"}
	if j.arch != "" {
		args = append(args, "-arch="+j.arch)
	}
	args = slices.Concat(args, j.flags, []string{"-MD", "-MF", rule, "-o", result, source})

	var log limitedLog
	command := exec.CommandContext(ctx, j.nvcc, args...)
	command.Stdout, command.Stderr = &log, &log
	// nvcc leaves its own temporary files behind when it is killed.
	command.Env = append(os.Environ(), "TMPDIR="+folder, "TMP="+folder, "TEMP="+folder)
	command.WaitDelay = time.Second
	err = cudatool.Run(command)

	o.read = prerequisites(rule)
	switch {
	case errors.As(err, new(*exec.ExitError)):
		failure := &Error{Target: j.arch, Log: linesOf(log.String()), exit: err}
		o.Err = failure
		o.read = append(o.read, suspects(failure.Log, j.source, j.flags)...)
	case err != nil:
		o.Err = fmt.Errorf("cannot run %s: %w", j.nvcc, cudatool.RootCause(err))
	default:
		o.PTX, o.Err = readResult(result)
	}
	o.read = slices.DeleteFunc(o.read, func(path string) bool { return strings.HasPrefix(path, folder) })
	return o
}

// safeName returns the name to give nvcc for a source. nvcc hands that name, and its whole
// path, to a shell within double quotes. So a source whose path would mean something
// there is included from a file in our own folder.
func safeName(source, folder string) (string, error) {
	whole, err := filepath.Abs(source)
	if err != nil {
		return "", err
	}
	resolved, _ := filepath.EvalSymlinks(whole)
	paths := filepath.ToSlash(source + whole + resolved)
	switch {
	case strings.ContainsAny(paths, "\"\r\n"):
		return "", errors.New("nvcc cannot compile a file whose path has a double quote or a line break: rename it")
	case strings.ContainsAny(paths, "$`\\") || os.PathSeparator == '\\' && strings.Contains(paths, "%"):
		wrapper := filepath.Join(folder, "source.cu")
		return wrapper, os.WriteFile(wrapper, []byte(`#include "`+whole+"\"\n"), 0o600)
	case strings.HasPrefix(source, "-") || strings.HasPrefix(source, "@"):
		return whole, nil // It would pass for an option, or for a file of options.
	}
	return source, nil
}

func readResult(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.New("nvcc wrote no PTX: does an --nvcc-flag ask for something else?")
	}
	defer file.Close() //nolint:errcheck // only read
	text, err := io.ReadAll(io.LimitReader(file, maxPTX+1))
	if len(text) > maxPTX {
		return nil, fmt.Errorf("its PTX is past the limit of %d MiB", maxPTX>>20)
	}
	return text, err
}

// limitedLog keeps the start of what is written to it.
type limitedLog struct{ strings.Builder }

func (l *limitedLog) Write(p []byte) (int, error) {
	l.Builder.Write(p[:min(len(p), maxLog-l.Len())])
	return len(p), nil
}

func linesOf(log string) (lines []string) {
	for line := range strings.Lines(log) {
		if line = strings.TrimRight(line, " \r\n"); line != "" {
			lines = append(lines, strings.ReplaceAll(line, "\t", " "))
		}
	}
	return lines
}

// Error is nvcc's refusal of a file.
type Error struct {
	Target string   // or "" for nvcc's default
	Log    []string // the lines that it printed
	exit   error
}

// Error quotes the first of nvcc's errors.
func (e *Error) Error() string {
	failed := "nvcc failed"
	if e.Target != "" {
		failed += " for " + e.Target
	}
	if len(e.Log) == 0 {
		return fmt.Sprintf("%s (%v)", failed, e.exit)
	}
	return failed + ": " + e.Log[max(slices.IndexFunc(e.Log, IsErrorLine), 0)]
}

// IsErrorLine reports whether a line of a log states an error, and is no warning or excerpt.
func IsErrorLine(line string) bool {
	return !strings.HasPrefix(line, " ") && (strings.Contains(line, "error:") || strings.Contains(line, "error #") ||
		strings.Contains(line, " fatal "))
}
