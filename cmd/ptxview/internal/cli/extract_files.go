package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"ptxview/internal/outfile"
	"ptxview/parser/input"
	"ptxview/parser/load"
)

func (e *extractor) writeFile(ctx context.Context, text load.Text) error {
	if err := os.MkdirAll(e.folder, 0o777); err != nil {
		return fmt.Errorf("-o: %w", err)
	}
	path := filepath.Join(e.folder, e.fileName(text))
	// Writing through a link would lead out of the folder.
	if info, err := os.Lstat(path); err == nil && e.force && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is in the way, and --force replaces only plain files", path)
	}
	options := e.protected
	options.Force = e.force && !text.Cut
	err := outfile.Write(path, options, func(w io.Writer) error { return cmp.Or(copyLines(w, text), ctx.Err()) })
	switch {
	case errors.Is(err, fs.ErrExist) && e.force:
		e.fail(path, errors.New("it is kept, since its module could not be read to the end"))
		return nil
	case errors.Is(err, fs.ErrExist):
		return fmt.Errorf("%s exists: choose another folder, or replace it with --force", path)
	case err != nil:
		return err
	case e.json != nil:
		e.json.Add(extractedRecord{text.Input, text.Member, text.Index, text.Target, "", path})
		return nil
	}
	e.printf("%s\n", e.Paint(path))
	return e.out.Flush()
}

// fileName names a module's file, unlike any other of this run.
func (e *extractor) fileName(text load.Text) string {
	from := strings.TrimSuffix(filepath.Base(text.Input), ".ptx")
	if text.Input == input.Stdin {
		from = "stdin"
	}
	inside := cmp.Or(text.Member, text.Source)
	inside = inside[strings.LastIndexAny(inside, `/\`)+1:]
	inside = strings.TrimSuffix(inside, filepath.Ext(inside))
	if text.Cache != nil {
		inside = fmt.Sprintf("%.8s", text.Cache.Hash)
	}
	parts := []string{cmp.Or(harmless(from), "input"), strconv.Itoa(text.Index), harmless(inside), harmless(text.Target)}
	stem := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ".")
	name := stem + ".ptx"
	for n := 2; e.taken[strings.ToLower(name)]; n++ {
		name = fmt.Sprintf("%s-%d.ptx", stem, n)
	}
	e.taken[strings.ToLower(name)] = true
	return name
}

// harmless makes text part of a file name that means nothing to a file system, a
// shell or a terminal.
func harmless(text string) string {
	const maxBytes = 72 // three such parts fit in a name of 255
	text = strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(".-+", r) {
			return r
		}
		return '_'
	}, text)
	text = strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
	return strings.ReplaceAll(strings.Trim(text, ".-"), "..", "__")
}
