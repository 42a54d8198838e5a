// Package bundle lists the files in zip and tar archives.
package bundle

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"
	"time"
)

// HeadSize is how many bytes [Recognize] needs.
const HeadSize = 512

// Recognize reports whether a file that starts with head is a zip or a tar archive.
func Recognize(head []byte) bool { return isZip(head) || isTar(head) }

func isZip(head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK\x03\x04")) || bytes.HasPrefix(head, []byte("PK\x05\x06"))
}

func isTar(head []byte) bool {
	const magicAt = 257
	if len(head) < HeadSize || head[magicAt-1] != 0 {
		return false
	}
	if bytes.HasPrefix(head[magicAt:], []byte("ustar")) {
		return true
	}
	// The oldest format has only its checksum to be known by.
	_, err := tar.NewReader(bytes.NewReader(head[:HeadSize])).Next()
	return err == nil
}

// Member is a file or a link in an archive.
type Member struct {
	Name     string // with slashes. It is never used as a path, so it may lead anywhere
	Size     int64
	Modified time.Time
	// Link is the name of the member that a link stands for, or "".
	Link string
	// Open returns an [*io.SectionReader] for a member that is stored as it is.
	Open func() (io.Reader, error)
}

// maxListed bounds the lists of all archives in one input. PyTorch's wheel takes 1.3 MB.
const maxListed = 16 << 20

// entrySize is what a zip file takes to list a member, besides its name.
const entrySize = 46

var errTooMany = fmt.Errorf("its list of files is past the limit of %d MiB", maxListed>>20)

// Lister lists the archives of one input within one limit. The zero value is ready to use.
type Lister struct{ listed int }

// Members returns what an archive holds, in its own order. With an error it still
// returns those before the damage.
func (l *Lister) Members(data *io.SectionReader) ([]Member, error) {
	head := make([]byte, HeadSize)
	n, _ := data.ReadAt(head, 0)
	if isZip(head[:n]) {
		return l.zip(data)
	}
	return l.tar(io.NewSectionReader(data, 0, data.Size()))
}

func clean(name string) string { return path.Clean(strings.ReplaceAll(name, `\`, "/")) }

func (l *Lister) zip(data *io.SectionReader) (members []Member, err error) {
	directory := &countedReader{ReaderAt: data, count: &l.listed}
	archive, err := zip.NewReader(directory, data.Size())
	directory.count = nil
	switch {
	case l.listed > maxListed:
		return nil, errTooMany
	case archive == nil:
		return nil, fmt.Errorf("the zip archive is damaged or cut short: %w", err)
	}
	for _, file := range archive.File {
		m := Member{Name: clean(file.Name), Size: int64(file.UncompressedSize64), Modified: file.Modified}
		m.Open = func() (io.Reader, error) { return openZipped(file) }
		switch file.Mode().Type() {
		case fs.ModeSymlink:
			m.Link = linkFrom(m.Name, l.zippedLink(file))
			members = append(members, m)
		case 0:
			members = append(members, m)
		}
	}
	if l.listed > maxListed {
		return nil, errTooMany
	}
	return members, nil
}

// countedReader fails once the count is past the limit, since zip.NewReader keeps all that it reads.
type countedReader struct {
	io.ReaderAt
	count *int // nil for no limit
}

func (r *countedReader) ReadAt(p []byte, offset int64) (int, error) {
	if r.count == nil {
		return r.ReaderAt.ReadAt(p, offset)
	}
	if *r.count > maxListed {
		return 0, errTooMany
	}
	n, err := r.ReaderAt.ReadAt(p, offset)
	*r.count += n
	return n, err
}

func openZipped(file *zip.File) (io.Reader, error) {
	const encrypted = 1
	if file.Flags&encrypted != 0 {
		return nil, errors.New("it is encrypted")
	}
	return file.Open()
}

func (l *Lister) zippedLink(file *zip.File) string {
	const longest = 4096
	content, err := openZipped(file)
	if err != nil || l.listed > maxListed {
		return ""
	}
	target, _ := io.ReadAll(io.LimitReader(content, longest))
	l.listed += len(target)
	return string(target)
}

func linkFrom(name, target string) string {
	if target == "" || path.IsAbs(target) {
		return path.Join("/", target)
	}
	return path.Join(path.Dir(name), target)
}

func (l *Lister) tar(data *io.SectionReader) (members []Member, err error) {
	archive := tar.NewReader(data)
	for {
		header, err := archive.Next()
		switch {
		case errors.Is(err, io.EOF):
			return members, nil
		case errors.Is(err, io.ErrUnexpectedEOF):
			return members, errors.New("the tar archive is cut short")
		case header == nil:
			return members, fmt.Errorf("the tar archive is damaged: %w", err)
		}
		l.listed += entrySize + len(header.Name) + len(header.Linkname)
		if l.listed > maxListed {
			return members, errTooMany
		}
		m := Member{Name: strings.Clone(clean(header.Name)), Size: header.Size, Modified: header.ModTime}
		offset, _ := data.Seek(0, io.SeekCurrent)
		switch {
		case header.Typeflag == tar.TypeSymlink:
			m.Link = linkFrom(m.Name, header.Linkname)
		case header.Typeflag == tar.TypeLink:
			m.Link = strings.Clone(clean(header.Linkname))
		case isSparse(header):
			m.Open = func() (io.Reader, error) { return nil, errors.New("it is stored as a sparse file") }
		case header.FileInfo().Mode().IsRegular() && header.Typeflag != tar.TypeXGlobalHeader:
			m.Size = min(m.Size, data.Size()-offset)
			m.Open = func() (io.Reader, error) { return io.NewSectionReader(data, offset, m.Size), nil }
		default:
			continue
		}
		members = append(members, m)
	}
}

func isSparse(header *tar.Header) bool {
	return header.Typeflag == tar.TypeGNUSparse || header.PAXRecords["GNU.sparse.major"] != "" ||
		header.PAXRecords["GNU.sparse.map"] != ""
}
