package parser

import (
	"fmt"
	"os"
	"sync"

	"ptxview/model"
	"ptxview/parser/internal/spool"
)

// spoolMemory is how much text a spool holds before it needs its file.
const spoolMemory = 16 << 20

// Spool keeps the text of inputs so that their bodies can be parsed later,
// however large they are and whatever happens to the files meanwhile. Past its
// first 16 MB it writes to a nameless file in the user's cache folder, since the
// temporary folder is often memory. The zero Spool is ready to use, and its file
// goes away with the last module that uses it.
type Spool struct {
	mutex    sync.Mutex
	inMemory int
	file     *os.File
	size     int64
	outlines map[string]*model.Function // the first of each name
}

func (s *Spool) keep(text segment) (segment, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.inMemory+text.size <= spoolMemory {
		s.inMemory += text.size
		return text, nil
	}
	var err error
	if s.file == nil {
		s.file, err = spool.Create()
	}
	if err == nil {
		_, err = s.file.WriteString(text.text)
	}
	if err != nil {
		return text, fmt.Errorf("cannot keep a copy of the text (XDG_CACHE_HOME chooses where): %w", err)
	}
	text.text, text.spooled = "", s.size
	s.size += int64(text.size)
	return text, nil
}

// read needs no lock: a segment that is in the file was made after the file was.
func (s *Spool) read(into []byte, offset int64) error {
	if _, err := s.file.ReadAt(into, offset); err != nil {
		return fmt.Errorf("cannot read the kept copy of the text: %w", err)
	}
	return nil
}
