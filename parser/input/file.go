package input

import (
	"io"
	"io/fs"
	"os"

	"ptxview/model"
)

// A file is one thing to read, or the reason why it cannot be. It lies on disk, or is a
// member of an archive.
type file struct {
	// path is where it is, or for a member where it would be if archives were folders.
	path   string
	origin model.Origin
	size   int64
	err    error

	info fs.FileInfo // of one on disk, but nil for standard input and with err
	// unpack returns a member's bytes, as an [*io.SectionReader] if they are stored as they are.
	unpack func() (io.Reader, error)
	depth  int // of the archives around it
	// library is the path of the ar archive that it is a member of, or "".
	library string

	// optional says that the file may turn out to hold no PTX, which is then no error.
	optional bool
	// sibling is the PTX file of the same name beside a cubin, which may hold its PTX too.
	sibling *file
	// endsFolder marks the place after a named folder's last file. It is no file itself.
	endsFolder bool
}

// fileAt returns a file on disk, which was found in a named folder unless that is "".
func fileAt(path, folder string) file {
	return file{path: path, origin: model.Origin{Input: path, Folder: folder}}
}

// with returns the file with what the system says of it.
func (f file) with(info fs.FileInfo) file {
	f.info = info
	if f.regular() {
		f.size = info.Size()
		f.origin.Modified = info.ModTime()
	}
	return f
}

func (f file) failing(err error) file {
	f.err = err
	return f
}

func (f file) regular() bool { return f.info != nil && f.info.Mode().IsRegular() }

// content is an open file.
type content struct {
	io.Reader
	whole *io.SectionReader // the same bytes, if they can be read in any order
}

// open opens a regular file or a member. What a member expands to is charged to the allowance.
func (f file) open(a *allowance) (content, error) {
	if f.unpack == nil {
		disk, err := os.Open(f.path)
		return content{disk, io.NewSectionReader(disk, 0, f.size)}, err
	}
	member, err := f.unpack()
	if err != nil {
		return content{}, err
	}
	if whole, isStored := member.(*io.SectionReader); isStored {
		return content{whole, whole}, nil
	}
	return content{Reader: &expander{inner: member, format: "zip", allowance: a}}, nil
}

func (c content) close() {
	if closer, ok := c.Reader.(io.Closer); ok {
		_ = closer.Close() // It was only read.
	}
}

// bytes returns the start of a regular file or a member, or nil.
func (f file) bytes(a *allowance, most int64) []byte {
	c, err := f.open(a)
	if err != nil {
		return nil
	}
	defer c.close()
	data, _ := io.ReadAll(io.LimitReader(c, most))
	return data
}
