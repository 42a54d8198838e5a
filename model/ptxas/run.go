package ptxas

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"

	"ptxview/internal/cudatool"
)

// maxOutput bounds what is kept of a tool's messages.
const maxOutput = 256 << 20

type output struct{ stdout, stderr capped }

// log returns all that a tool said: which stream ptxas uses depends on its version.
func (o *output) log() string {
	return strings.ReplaceAll(o.stdout.text.String()+"\n"+o.stderr.text.String(), "\r", "")
}

// explain turns a tool's failure into a message.
func (o *output) explain(path string, err error) error {
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	if !exited(err) {
		return fmt.Errorf("cannot run %s: %w", path, cudatool.RootCause(err))
	}
	said := strings.TrimSpace(o.stderr.text.String())
	if said == "" {
		return fmt.Errorf("%s failed: %w", path, err)
	}
	return fmt.Errorf("%s failed (%w): %.300s", path, err, said[strings.LastIndexByte(said, '\n')+1:])
}

type capped struct{ text strings.Builder }

func (c *capped) Write(p []byte) (int, error) {
	if c.text.Len()+len(p) > maxOutput {
		return 0, fmt.Errorf("its output is past the limit of %d MiB", maxOutput>>20)
	}
	return c.text.Write(p)
}

// run runs a tool to its end. The arguments name files by [scratch.path].
func run(ctx context.Context, path string, args []string, files ...*scratch) (*output, error) {
	out := new(output)
	return out, out.run(ctx, &out.stdout, path, args, files)
}

// stream runs a tool, and gives its standard output to read as it comes. Its errors are explained.
func stream(ctx context.Context, path string, args []string, file *scratch, read func(io.Reader) error) error {
	reader, writer := io.Pipe()
	defer reader.Close() //nolint:errcheck // it cannot fail
	out, ended := new(output), make(chan error, 1)
	go func() {
		ended <- out.run(ctx, writer, path, args, []*scratch{file})
		_ = writer.Close()
	}()
	readErr := read(reader)
	_ = reader.Close()
	runErr := <-ended
	switch {
	case readErr != nil:
		return fmt.Errorf("cannot read what %s prints: %w", path, readErr)
	case runErr != nil:
		return out.explain(path, runErr)
	}
	return nil
}

func (o *output) run(ctx context.Context, stdout io.Writer, path string, args []string, files []*scratch) error {
	command := exec.CommandContext(ctx, path, args...)
	command.Stdout, command.Stderr = stdout, &o.stderr
	// A wrapper script's own children may hold the pipes open.
	command.WaitDelay = time.Second
	err := runTethered(command, files)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	return err
}

func exited(err error) bool {
	var exit *exec.ExitError
	return errors.As(err, &exit)
}
