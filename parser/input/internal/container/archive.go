package container

import (
	"bytes"
	"strconv"
	"strings"
)

const (
	archiveMagic     = "!<arch>\n"
	memberHeaderSize = 60
)

// archive walks the members of an ar archive.
func (w *walk) archive(r region) {
	var longNames region
	for r.start += int64(len(archiveMagic)); r.start < r.end && !w.stopped; {
		w.member = ""
		header, ok := w.read(r, memberHeaderSize)
		if !ok || string(header[58:]) != "`\n" {
			w.damagedArchive(r)
			return
		}
		size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 64)
		if err != nil {
			w.damagedArchive(r)
			return
		}
		body, whole := r.slice(memberHeaderSize, size)
		if !whole {
			body = region{r.start + memberHeaderSize, r.end}
		}
		r.start = body.end + int64(size%2)

		name := strings.TrimRight(string(header[:16]), " ")
		w.member = w.memberName(name, longNames, &body)
		if !whole {
			w.failf("the archive is cut short: the member claims %d bytes, and %d are there", size, body.size())
		}
		head, _ := w.read(body, headSize)
		switch walker := walkerFor(head); {
		case name == "//":
			longNames = body
		case hasPrefix(head, importMagic):
		case walker != nil:
			w.object(body, walker)
		case !isSymbolTable(w.member):
			w.found(body.entry(Foreign))
		}
	}
}

func (w *walk) damagedArchive(rest region) {
	w.failf("the archive member at byte %d has a damaged header, so the rest is searched instead", rest.start)
	w.object(rest, (*walk).fatBinaries)
}

// memberName resolves a long name, which GNU ar keeps in a table and BSD ar at
// the start of the member's body.
func (w *walk) memberName(name string, longNames region, body *region) string {
	if offset, ok := numberAfter(name, "/"); ok && offset < longNames.size() {
		text, _ := w.read(region{longNames.start + int64(offset), longNames.end}, maxName)
		text, _, _ = bytes.Cut(text, []byte("\n"))
		name = string(text)
	} else if size, ok := numberAfter(name, "#1/"); ok && size <= body.size() {
		text, _ := w.read(*body, min(size, maxName))
		name = string(text)
		body.start += int64(size)
	}
	name, _, _ = strings.Cut(name, "\x00")
	return strings.TrimSuffix(name, "/")
}

func numberAfter(text, prefix string) (uint64, bool) {
	digits, ok := strings.CutPrefix(text, prefix)
	n, err := strconv.ParseUint(digits, 10, 64)
	return n, ok && err == nil
}

func isSymbolTable(member string) bool {
	return member == "" || strings.HasPrefix(member, "/<") || member == "/SYM64" || strings.HasPrefix(member, "__.SYMDEF")
}
