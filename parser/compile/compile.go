// Package compile turns a CUDA source file into PTX with the user's nvcc, and knows
// which files the result depends on.
package compile

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"

	"ptxview/internal/cudatool"
	"ptxview/internal/ordered"
)

// IsSource reports whether a path names a file to compile.
func IsSource(path string) bool { return filepath.Ext(path) == ".cu" }

// Compiler keeps each file's last build until the file or one of its headers changes.
// It is safe for concurrent use once its fields are set.
type Compiler struct {
	// Path names nvcc or its folder. When empty, it is looked for.
	Path string
	// Flags are passed on, one argument each.
	Flags []string
	// Archs has the targets to compile for. With none, nvcc chooses.
	Archs []string

	mutex   sync.Mutex
	sources map[string]*source
	running sync.WaitGroup
	closed  bool
}

// Module is what a file gave for one target.
type Module struct {
	PTX []byte
	Err error // an [*Error] if nvcc ran
}

// source is the state of one file.
type source struct {
	turn *semaphore.Weighted // to compile it

	// These are guarded by the compiler's mutex.
	modules []Module
	read    versions
}

func (c *Compiler) sourceAt(path string) *source {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.sources == nil {
		c.sources = map[string]*source{}
	}
	if c.sources[path] == nil {
		c.sources[path] = &source{turn: semaphore.NewWeighted(1)}
	}
	return c.sources[path]
}

func (c *Compiler) last(path string) ([]Module, versions) {
	s := c.sourceAt(path)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	return s.modules, s.read
}

// Compile returns a module for each target. It fails only when nvcc is not found, or ctx ends.
func (c *Compiler) Compile(ctx context.Context, path string) ([]Module, error) {
	s := c.sourceAt(path)
	if err := s.turn.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.turn.Release(1)
	modules, read := c.last(path)
	if modules != nil && read.changes() == "" {
		return modules, nil
	}
	modules, read, err := c.build(ctx, path, read)
	if err != nil {
		return nil, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	s.modules, s.read = modules, read
	return modules, nil
}

// build compiles for all targets side by side.
func (c *Compiler) build(ctx context.Context, path string, before versions) ([]Module, versions, error) {
	nvcc, err := cudatool.Locate("nvcc", c.Path)
	if err != nil {
		return nil, nil, fmt.Errorf("cannot compile it: %w", err)
	}
	if !c.start() {
		return nil, nil, context.Canceled
	}
	defer c.running.Done()

	archs := []string{""}
	if len(c.Archs) > 0 {
		archs = distinct(c.Archs)
	}
	pool := ordered.Pool[string, outcome]{
		Work:         func(arch string) outcome { return job{nvcc, path, arch, c.Flags}.run(ctx) },
		AheadPerCore: 1,
	}
	began := time.Now()
	var modules []Module
	files := []string{path}
	for o := range pool.Map(ctx, slices.Values(archs)) {
		modules = append(modules, o.Module)
		files = append(files, o.read...)
		if o.Err != nil {
			// It may have stopped before it came to the header that will mend it.
			files = append(files, before.paths()...)
		}
	}
	return modules, versionsOf(files, began), ctx.Err()
}

func distinct(words []string) (unique []string) {
	for _, word := range words {
		if !slices.Contains(unique, word) {
			unique = append(unique, word)
		}
	}
	return unique
}

func (c *Compiler) start() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if !c.closed {
		c.running.Add(1)
	}
	return !c.closed
}

// Close waits until no nvcc and no temporary file is left. End the contexts first.
func (c *Compiler) Close() {
	c.mutex.Lock()
	c.closed = true
	c.mutex.Unlock()
	c.running.Wait()
}

// Reads returns the files that the last build of a source depends on, itself included.
// After a failure some may not exist.
func (c *Compiler) Reads(path string) []string {
	_, read := c.last(path)
	return read.paths()
}

// Changes stands for how those files differ from what the last build saw. It is ""
// if they do not, or there is no build yet.
func (c *Compiler) Changes(path string) string {
	_, read := c.last(path)
	return read.changes()
}
