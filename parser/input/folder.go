package input

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/internal/untrusted"
)

// A listing is what a list of paths stands for at one moment.
type listing struct {
	files   []file
	folders []string

	ctx     context.Context
	options Options
	root    string          // the named folder that is being walked
	seen    map[string]bool // real paths, true for the folders being walked
}

func list(ctx context.Context, paths []string, options Options) *listing {
	l := &listing{ctx: ctx, options: options}
	for _, path := range paths {
		f := fileAt(path, "")
		if path == Stdin {
			l.files = append(l.files, f)
			continue
		}
		switch info, err := os.Stat(path); {
		case err != nil:
			l.files = append(l.files, f.failing(err))
		case info.IsDir():
			l.tree(path)
		default:
			f.origin.Cache = cacheEntry(path)
			l.files = append(l.files, f.with(info))
		}
	}
	return l
}

// tree lists the inputs under a folder.
func (l *listing) tree(path string) {
	first := len(l.files)
	l.root = path
	l.seen = map[string]bool{}
	l.folder(path, realPath(path))
	arrange(l.files[first:])
	end := fileAt(path, path)
	end.endsFolder = true
	l.files = append(l.files, end)
}

// arrange takes the files of a folder or an archive in order of name. It puts the
// kernels of a Triton cache first, newest first, and gives each cubin its sibling.
func arrange(files []file) {
	slices.SortStableFunc(files, func(a, b file) int {
		switch {
		case a.origin.Cache != nil && b.origin.Cache != nil:
			return b.origin.Modified.Compare(a.origin.Modified)
		case a.origin.Cache != nil:
			return -1
		case b.origin.Cache != nil:
			return 1
		}
		return 0
	})
	texts := map[string]*file{}
	for i, f := range files {
		if stem, isText := strings.CutSuffix(f.path, ".ptx"); isText && f.err == nil {
			texts[stem+".cubin"] = &files[i]
		}
	}
	for i, f := range files {
		files[i].sibling = texts[f.path]
	}
}

func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	return path
}

func (l *listing) folder(path, resolved string) {
	l.seen[resolved] = true
	defer func() { l.seen[resolved] = false }()
	l.folders = append(l.folders, path)
	entries, err := os.ReadDir(path)
	if err != nil {
		l.files = append(l.files, fileAt(path, "").failing(err))
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	stages := tritonStages(names)
	for _, entry := range entries {
		if l.ctx.Err() != nil {
			return
		}
		name := entry.Name()
		isStage := stages[name] && !entry.IsDir()
		if name != ".git" && !isStage {
			l.entry(filepath.Join(path, name), filepath.Join(resolved, name), entry)
		}
	}
}

var (
	errLoop    = fmt.Errorf("%w: the link loops back to a folder above it", ErrSkipped)
	errOutside = errors.New("the link leads out of the folder: name it as an input to follow it")
	errPipe    = errors.New("a pipe or a device is read only when named as an input")
)

func (l *listing) entry(path, resolved string, entry fs.DirEntry) {
	f := fileAt(path, l.root)
	info, err := os.Stat(path)
	isLink := entry.Type()&fs.ModeSymlink != 0
	if err == nil && isLink {
		resolved = realPath(resolved)
	}
	walking, seen := l.seen[resolved]
	switch {
	case err != nil && namedAsPTX(path):
		f.err = err
	case errors.Is(err, fs.ErrNotExist) && (!isLink || !namedAsCode(path)):
		return // a compiler's temporary files come and go
	case err != nil:
		f.err = notRead(f.origin, err)
	case walking:
		f.err = errLoop
	case seen:
		return // libx.so and libx.so.1 are one library
	case isLink && l.options.StayInside && !untrusted.Within(l.root, resolved):
		f.err = notRead(f.origin, errOutside)
	case info.IsDir():
		l.folder(path, resolved)
		return
	case info.Mode().IsRegular():
		l.regular(f.with(info), resolved, isLink && !untrusted.Within(l.root, resolved))
		return
	case namedAsPTX(path):
		f.err = notRead(f.origin, errPipe)
	default:
		return
	}
	l.files = append(l.files, f)
}

// regular lists a file if its name or its content says that it matters.
func (l *listing) regular(f file, resolved string, isOutside bool) {
	found, err := look(f, new(allowance), l.options.Thorough)
	if isOutside && namedAsPTX(f.path) && !mayHoldPTX(f) {
		// The message for a file that is no PTX would quote its start.
		err = errOutside
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return
	case err != nil:
		f.err = notRead(f.origin, err)
	case found == nothing:
		return
	default:
		l.seen[resolved] = false
		f.optional = found == packed
		f.origin.Cache = cacheEntry(f.path)
	}
	l.files = append(l.files, f)
}

func mayHoldPTX(f file) bool {
	found, err := sniff(f, new(allowance), true)
	return found != nothing || errors.Is(err, errBuried)
}
