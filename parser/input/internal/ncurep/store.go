package ncurep

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"ptxview/parser/internal/spool"
)

// inMemory is how much a store keeps before it turns to a file.
const inMemory = 32 << 20

// store keeps the parts of a report that are read again. Its file has no name, and is
// closed by the garbage collector once no part is in use.
type store struct {
	held int
	file *os.File
	size int64
}

func (s *store) keep(data []byte) (*io.SectionReader, error) {
	size := int64(len(data))
	if s.held+len(data) <= inMemory {
		s.held += len(data)
		return io.NewSectionReader(bytes.NewReader(bytes.Clone(data)), 0, size), nil
	}
	if s.file == nil {
		file, err := spool.Create()
		if err != nil {
			return nil, err
		}
		s.file = file
	}
	_, err := s.file.WriteAt(data, s.size)
	if err != nil {
		return nil, fmt.Errorf("cannot keep a part of the report: %w", err)
	}
	s.size += size
	return io.NewSectionReader(s.file, s.size-size, size), nil
}
