package container

import (
	"bytes"
	"slices"

	"ptxview/internal/cubin"
	"ptxview/internal/elffile"
)

// smallestFind is less than any GPU code takes.
const smallestFind = 32

// A sign is how some GPU code starts.
type sign struct {
	magic string
	rare  int // the index of its byte that programs have least of
	// take gets the rest of the region from the sign on, and the bytes before it that
	// nothing has taken. It returns the end of the code, or 0 for a chance match.
	take func(w *walk, before, rest region) int64
}

var signs = [...]sign{
	{fatMagic, 3, (*walk).strayFatBinary},
	{elfMagic, 0, (*walk).strayCubin},
	{versionWord, 1, (*walk).strayText},
}

// search finds GPU code among a program's other bytes, as bin2c, .incbin or a string
// literal leaves it.
func (w *walk) search(r region) {
	const longestMagic = int64(len(versionWord))
	taken := r.start
	for r.size() > 0 && !w.stopped && w.slide(r) {
		seen := w.ahead
		var next [len(signs)]int64 // where each is next in the window, once that is known
		for !w.stopped && r.start < seen.end {
			for i := range signs {
				if next[i] <= r.start {
					next[i] = signs[i].find(seen, r.start)
				}
			}
			at := slices.Min(next[:])
			if at == seen.end {
				break
			}
			end := signs[slices.Index(next[:], at)].take(w, region{taken, at}, region{at, r.end})
			taken = max(taken, end)
			r.start = max(at+1, end)
		}
		if seen.end == r.end {
			return
		}
		r.start = max(r.start, seen.end-longestMagic+1)
	}
}

// find returns where the sign is next in a window, or else the window's end. Looking
// for one rare byte is several times as fast as bytes.Index.
func (s *sign) find(in window, from int64) int64 {
	for i := int(from - in.start); i+len(s.magic) <= len(in.data); i++ {
		skipped := bytes.IndexByte(in.data[i+s.rare:], s.magic[s.rare])
		if skipped < 0 {
			break
		}
		i += skipped
		if hasPrefix(in.data[i:], s.magic) {
			return in.start + int64(i)
		}
	}
	return in.end
}

// strayFatBinary passes over a magic that is only a constant in some code.
func (w *walk) strayFatBinary(_, r region) int64 {
	var start struct {
		Fat   fatHeader
		First entryHeader
	}
	if !w.decode(r, &start) || start.Fat.HeaderSize != fatHeaderSize || start.Fat.Size == 0 {
		return 0
	}
	if start.First.isUsual() {
		return w.fatBinary(r)
	}
	if _, fits := r.slice(fatHeaderSize, start.Fat.Size); !fits || start.Fat.Size < entryHeaderSize {
		return 0
	}
	// It may be chance or damage: too little for an error, and too much for a guard to ignore.
	header, _ := r.slice(0, fatHeaderSize)
	w.found(header.entry(unknown))
	return header.end
}

func (w *walk) strayCubin(_, r region) int64 {
	head, _ := w.read(r, elffile.HeaderSize)
	header, complete := elffile.ParseHeader(head)
	if !complete || !cubin.Is(&header) || !header.HasSections() {
		return 0
	}
	// One that does not fit is taken as far as it does, and whoever opens it finds it damaged.
	whole, _ := r.slice(0, elffile.HeaderSize)
	if at, fits := r.slice(header.Shoff, header.TableSize()); fits {
		table, _ := w.read(at, at.size())
		whole, fits = r.slice(0, header.Size(table))
		if !fits {
			whole = region{r.start, at.end}
		}
	}
	whole.end = max(whole.end, r.start+elffile.HeaderSize)
	w.cubin(whole, &header)
	return whole.end
}

const versionWord = ".version"

// strayText takes the run of text around a .version that a number follows.
func (w *walk) strayText(before, r region) int64 {
	const longestComments = 64 << 10
	head, _ := w.read(r, smallestFind)
	number := bytes.TrimLeft(head[min(len(versionWord), len(head)):], " \t")
	if len(number) == 0 || number[0] < '1' || number[0] > '9' {
		return 0
	}
	before.start = max(before.start, before.end-longestComments)
	above, _ := w.read(before, before.size())
	run := region{r.start, w.textEnd(r)}
	for i := len(above) - 1; i >= 0 && isText(above[i]); i-- {
		run.start--
	}
	w.found(run.entry(Strings))
	return run.end
}

// textEnd returns where the text at the start of r ends.
func (w *walk) textEnd(r region) int64 {
	// A fat binary starts with bytes that text may have too.
	const magicText = 4
	for size := uint64(64); !w.stopped; size = min(2*size, 1<<16) {
		data, whole := w.read(r, size)
		n := slices.IndexFunc(data, func(c byte) bool { return !isText(c) })
		if n < 0 && whole {
			r.start += int64(len(data))
			continue
		}
		if n < 0 {
			return r.end
		}
		end := r.start + int64(n)
		if next, _ := w.read(region{end - magicText, r.end}, uint64(len(fatMagic))); string(next) == fatMagic {
			end -= magicText
		}
		return end
	}
	return r.end
}

func isText(c byte) bool { return c >= ' ' && c != 0x7f || c >= '\t' && c <= '\r' }
