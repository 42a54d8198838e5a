// Package export writes the model as JSON, in the versioned form that
// docs/schema.json describes.
//
// Output is streamed, so its size does not bound the input's. It holds no raw
// control character, and is safe to print on a terminal.
package export

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"unicode"
	"unicode/utf8"
)

// schemaVersion changes only if a released name changes its meaning.
const schemaVersion = 1

// Document writes one JSON object that starts with the schema's version, with
// each element of its lists on a line. The first error sticks until Close.
type Document struct {
	w       *bufio.Writer
	scratch []byte
	inList  bool
	empty   bool // the open list has no element yet
	err     error
}

// NewDocument starts a document, which reaches w as a buffer fills.
func NewDocument(w io.Writer) *Document {
	d := &Document{w: bufio.NewWriterSize(w, 64<<10)}
	d.text(fmt.Sprintf(`{"schema":%d`, schemaVersion))
	return d
}

// Field adds a member to the object.
func (d *Document) Field(name string, value any) {
	d.member(name)
	d.value(value)
}

// List adds a member that is a list, which Add fills until the next member.
func (d *Document) List(name string) {
	d.member(name)
	d.text("[")
	d.inList, d.empty = true, true
}

// Add appends an element to the open list.
func (d *Document) Add(value any) {
	d.element(d.empty)
	d.value(value)
	d.empty = false
}

// Close ends the object, and returns the first error.
func (d *Document) Close() error {
	d.endList()
	d.text("}\n")
	d.note(d.w.Flush())
	return d.err
}

func (d *Document) member(name string) {
	d.endList()
	d.text(",\n\"" + name + `":`)
}

func (d *Document) endList() {
	if d.inList {
		d.text("]")
	}
	d.inList = false
}

func (d *Document) element(first bool) {
	if !first {
		d.text(",")
	}
	d.text("\n")
}

func (d *Document) value(value any) {
	d.scratch = appendJSON(d.scratch[:0], value)
	d.bytes(d.scratch)
}

// open writes an object without its closing brace, for more members to follow.
func (d *Document) open(object any) {
	d.scratch = appendJSON(d.scratch[:0], object)
	d.bytes(d.scratch[:len(d.scratch)-1])
}

func (d *Document) text(text string) {
	_, err := d.w.WriteString(text)
	d.note(err)
}

func (d *Document) bytes(text []byte) {
	_, err := d.w.Write(text)
	d.note(err)
}

func (d *Document) note(err error) {
	if d.err == nil {
		d.err = err
	}
}

// appendJSON also escapes the controls that JSON allows and terminals obey.
func appendJSON(dst []byte, value any) []byte {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		panic(fmt.Sprintf("export: a record cannot be encoded: %v", err))
	}
	for text := bytes.TrimSuffix(encoded.Bytes(), []byte("\n")); len(text) > 0; {
		plain := 0
		for plain < len(text) && text[plain] < 0x7F {
			plain++
		}
		r, size := utf8.DecodeRune(text[plain:])
		if size > 0 && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) {
			dst = fmt.Appendf(append(dst, text[:plain]...), `\u%04x`, r)
		} else {
			dst = append(dst, text[:plain+size]...)
		}
		text = text[plain+size:]
	}
	return dst
}

// appendString is appendJSON for the plain text that nearly all of PTX is.
func appendString[T string | []byte](dst []byte, text T) []byte {
	for i := range len(text) {
		if c := text[i]; c < ' ' || c >= 0x7F || c == '"' || c == '\\' {
			return appendJSON(dst, string(text))
		}
	}
	return append(append(append(dst, '"'), text...), '"')
}
