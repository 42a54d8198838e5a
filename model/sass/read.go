package sass

import (
	"bufio"
	"io"
	"iter"
	"strconv"
	"strings"
	"unique"
)

// maxLine bounds a line of the listing. A symbol can take thousands of bytes, and a line holds three.
const maxLine = 16 << 20

// Read yields each function in what nvdisasm prints with --print-code. It takes the
// PTX lines that --print-line-info-ptx adds, as that counts them, and the registers
// that --life-range-mode narrow adds. An error comes last.
func Read(listing io.Reader) iter.Seq2[*Code, error] {
	return func(yield func(*Code, error) bool) {
		lines := bufio.NewScanner(listing)
		lines.Buffer(nil, maxLine)
		var s section
		for lines.Scan() {
			name, starts := sectionName(lines.Text())
			if !starts {
				s.read(lines.Text())
				continue
			}
			if code := s.finish(); code != nil && !yield(code, nil) {
				return
			}
			s = section{code: Code{Name: name}}
		}
		if lines.Err() != nil {
			yield(nil, lines.Err())
		} else if code := s.finish(); code != nil {
			yield(code, nil)
		}
	}
}

// sectionName reads `.section .text.NAME,"ax",@progbits`. The name is "" for a section of data.
func sectionName(line string) (name string, ok bool) {
	rest, ok := strings.CutPrefix(strings.TrimSpace(line), ".section")
	if !ok || rest == "" || rest[0] != ' ' && rest[0] != '\t' {
		return "", false
	}
	rest, _, _ = strings.Cut(strings.TrimSpace(rest), ",")
	name, isCode := strings.CutPrefix(rest, ".text.")
	if !isCode {
		return "", true
	}
	return name, true
}

// section is the function that is being read.
type section struct {
	code    Code
	next    Instruction // what has been said of it so far
	columns lifeColumns
}

func (s *section) read(line string) {
	const ptxLine = `//## File ".nv_debug_ptx_txt`
	text, chart, _ := strings.Cut(line, "// |")
	text, _, _ = strings.Cut(text, "// +")
	switch text = strings.TrimSpace(text); {
	case strings.HasPrefix(text, "/*"):
		s.readInstruction(text, chart)
	case strings.HasPrefix(text, ptxLine):
		_, number, _ := strings.Cut(text, ", line ")
		number, _, _ = strings.Cut(number, " ")
		s.next.Line, _ = strconv.Atoi(number)
	case len(s.code.Instructions) == 0:
		s.columns.readHeading(chart)
	case strings.HasPrefix(text, ".type") && strings.HasSuffix(text, ",@function"):
		symbol := strings.TrimSpace(text[len(".type") : len(text)-len(",@function")])
		// The assembler's own routines, such as division, have no lines.
		s.next = Instruction{Routine: s.routineName(symbol)}
	case strings.HasSuffix(text, ":"):
		s.next.Labels = append(s.next.Labels, strings.Clone(text[:len(text)-1]))
	}
}

// routineName takes the callee out of "$kernel$callee" or "$__internal_3_$callee".
func (s *section) routineName(symbol string) string {
	name, ok := strings.CutPrefix(symbol, "$"+s.code.Name+"$")
	if !ok {
		name = symbol[strings.LastIndexByte(symbol, '$')+1:]
	}
	return name
}

// readInstruction reads "/*01a0*/ @!P0 BRA `(.L_x_1) ;".
func (s *section) readInstruction(text, chart string) {
	digits, text, _ := strings.Cut(text[len("/*"):], "*/")
	address, err := strconv.ParseUint(digits, 16, 31)
	words := strings.Fields(strings.TrimSuffix(text, ";"))
	in := s.next
	if len(words) > 0 && words[0][0] == '@' {
		in.Guard = unique.Make(words[0]).Value()
		words = words[1:]
	}
	if err != nil || len(words) == 0 {
		return
	}
	in.Address = int(address)
	in.Opcode = unique.Make(words[0]).Value()
	in.Operands = strings.Clone(strings.Join(words[1:], " "))
	s.code.Instructions = append(s.code.Instructions, in)
	s.next = Instruction{Line: in.Line}
	if s.columns.found() {
		s.code.Lives = append(s.code.Lives, s.columns.read(chart))
	}
}

// finish returns the code without the NOPs that fill it up to its alignment, or nil if there is none.
func (s *section) finish() *Code {
	code := s.code
	end := len(code.Instructions)
	for end > 0 && code.Instructions[end-1].Opcode == "NOP" {
		end--
	}
	if code.Name == "" || end == 0 {
		return nil
	}
	code.Instructions = code.Instructions[:end]
	if code.Lives != nil {
		code.Lives = code.Lives[:end]
	}
	return &code
}

// lifeColumns reads the chart beside the code. Its first cell has a column for each
// general register, headed by its number written downwards:
//
//	|    00000000001 |
//	|  # 01234567890 |
//	|  3 v:  ^       |
type lifeColumns struct {
	numbers []int // for each byte of the cell: its register, or -1
	marked  bool  // the last row of the heading has come
}

func (c *lifeColumns) found() bool { return c.marked && c.numbers != nil }

func (c *lifeColumns) readHeading(chart string) {
	cell, _, _ := strings.Cut(chart, "|")
	if c.marked {
		return
	}
	c.marked = strings.Contains(cell, "#")
	for i, digit := range []byte(cell) {
		if digit < '0' || digit > '9' {
			continue
		}
		for len(c.numbers) <= i {
			c.numbers = append(c.numbers, -1)
		}
		c.numbers[i] = 10*max(c.numbers[i], 0) + int(digit-'0')
	}
}

func (c *lifeColumns) read(chart string) (life Life) {
	for i := range min(len(chart), len(c.numbers)) {
		if c.numbers[i] < 0 || chart[i] == ' ' {
			continue
		}
		life.Live.Add(uint8(c.numbers[i]))
		if chart[i] == '^' || chart[i] == 'x' {
			life.Written.Add(uint8(c.numbers[i]))
		}
	}
	return life
}
