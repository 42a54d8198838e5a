package search

import (
	"cmp"
	"context"
	"iter"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/sahilm/fuzzy"

	"ptxview/model"
)

// Options narrow and order a search.
type Options struct {
	// Limit is the most results to return; 0 means all.
	Limit int
	// Near is the function in view, with its module. Other functions' labels rank last.
	Near       *model.Function
	NearModule *model.Module
}

// How well one word matches, from the best.
const (
	whole      = iota * 100 // the name itself
	atStart                 // the start of the name, or of its last part after "::"
	inCore                  // somewhere in the name
	inLong                  // in its template arguments, parameters or mangled form
	scattered               // its letters are in the name, in order, plus up to 99 for the gaps
	noMatch    = 1 << 20
	farPenalty = 1 << 16
)

type hit struct {
	*entry
	cost  int
	order int // in the input
}

func compareHits(a, b hit) int {
	if a.cost != b.cost {
		return a.cost - b.cost
	}
	if a.Kind != b.Kind {
		return int(a.Kind) - int(b.Kind)
	}
	if a.Kind == Opcode {
		return cmp.Or(b.Count-a.Count, a.order-b.order)
	}
	return cmp.Or(len(a.core)-len(b.core), a.order-b.order)
}

// ranking keeps the best hits, and counts all of them.
type ranking struct {
	words   []string
	letters letterSet
	limit   int
	hits    []hit
	worst   *hit // that can still be among the best
	total   int
}

// Search returns the names that match every word of text, best first, and how
// many match in all. Case is ignored. A name that holds a word comes before one
// that only has its letters in order. When ctx ends, so does the search.
func (x *Index) Search(ctx context.Context, text string, options Options) (results []Name, total int) {
	query := ranking{words: strings.Fields(lower(text)), limit: options.Limit}
	if len(query.words) == 0 {
		return nil, 0
	}
	query.letters = lettersOf(strings.Join(query.words, ""))
	x.mutex.RLock()
	defer x.mutex.RUnlock()

	near := x.nearLabels(options)
	parameters := strings.Contains(lower(text), parameterWord)
	const batch = 1024
	shares := make([]ranking, min(runtime.GOMAXPROCS(0), len(x.entries)/batch+1))
	var running sync.WaitGroup
	for s := range shares {
		running.Go(func() {
			share := query
			for start := s * batch; start < len(x.entries) && ctx.Err() == nil; start += len(shares) * batch {
				for i := start; i < min(start+batch, len(x.entries)); i++ {
					if share.letters&^x.letters[i] == 0 {
						share.consider(x.entries[i], i, near)
					}
					if parameters && x.entries[i].Kind == Function {
						share.considerParameters(x.entries[i], i)
					}
				}
			}
			shares[s] = share
		})
	}
	running.Wait()
	for _, share := range shares {
		query.hits, total = append(query.hits, share.hits...), total+share.total
	}
	query.trim()
	query.rankScattered()
	for _, h := range query.hits {
		results = append(results, h.Name)
	}
	return results, total
}

// nearLabels maps each label of the function in view to an entry that is placed there.
func (x *Index) nearLabels(options Options) map[*entry]*entry {
	if options.Near == nil {
		return nil
	}
	near := map[*entry]*entry{}
	for _, label := range options.Near.Labels {
		if e := x.byName[Label][label.Name]; e != nil && near[e] == nil {
			here := *e
			here.Module, here.Function, here.Line = options.NearModule, options.Near, label.Line
			near[e] = &here
		}
	}
	return near
}

func (r *ranking) consider(e *entry, order int, near map[*entry]*entry) {
	if e.Count == 0 {
		return
	}
	cost := 0
	for _, word := range r.words {
		if cost += e.cost(word); cost >= noMatch {
			return
		}
	}
	if e.Kind == Label {
		if here := near[e]; here != nil {
			e = here
		} else {
			cost += farPenalty
		}
	}
	r.keep(hit{e, cost, order})
}

func (r *ranking) keep(h hit) {
	r.total++
	if r.worst != nil && compareHits(h, *r.worst) > 0 {
		return
	}
	if r.hits = append(r.hits, h); r.limit > 0 && len(r.hits) >= 2*r.limit {
		r.trim()
		r.worst = new(r.hits[r.limit-1])
	}
}

func (r *ranking) trim() {
	slices.SortStableFunc(r.hits, compareHits)
	if r.limit > 0 {
		r.hits = r.hits[:min(len(r.hits), r.limit)]
	}
}

// considerParameters matches those named after a function: each word must lie in
// the function's name, or in the parameter's own end, or run from one to the other.
func (r *ranking) considerParameters(function *entry, order int) {
	f, cost := function.Function, 0
	var ends []string
	for _, word := range r.words {
		switch before, after, found := strings.Cut(word, parameterWord); {
		case found:
			ends = append(ends, parameterWord+"_"+strings.TrimPrefix(after, "_"))
			word = strings.TrimRight(before, "_")
		case strings.Trim(word, "0123456789") == "":
			ends, word = append(ends, "_"+word), ""
		}
		if word != "" {
			if cost += function.cost(word); cost >= noMatch {
				return
			}
		}
	}
	for i := range f.Params {
		param := &f.Params[i]
		if namedAfter(f, param) && !slices.ContainsFunc(ends, func(end string) bool { return !strings.Contains(param.Name[len(f.Name):], end) }) {
			name := Name{Parameter, param.Name, function.Count, function.Module, f, param.Line}
			r.keep(hit{&entry{Name: name, core: param.Name}, cost + inCore, order})
		}
	}
}

func (e *entry) cost(word string) int {
	if i := strings.LastIndex(e.core, word); i >= 0 {
		starts := i == 0 || e.core[i-1] == ':'
		switch {
		case starts && i+len(word) == len(e.core):
			return whole
		case starts || strings.HasPrefix(e.core, word):
			return atStart
		}
		return inCore
	}
	if strings.Contains(e.long, word) {
		if len(word) == len(e.Name.Name) && strings.HasSuffix(e.long, word) {
			return whole
		}
		return inLong
	}
	gaps := 0
	for i, at := 0, 0; i < len(word); i++ {
		n := strings.IndexByte(e.core[at:], word[i])
		if n < 0 {
			return noMatch
		}
		// Leaving out only the dots of a mnemonic is as good as typing them.
		if n > 1 || n == 1 && e.core[at] != '.' && e.core[at] != '_' {
			gaps++
		}
		at += n + 1
	}
	if gaps == 0 {
		return inLong - 1
	}
	return scattered + min(10*gaps, 99)
}

// rankScattered lets the fuzzy matcher, which favours the starts of words, order
// the hits that it can judge better than a count of gaps does. On long C++ names
// it is slow and prefers chance hits, which is why it sees only these.
func (r *ranking) rankScattered() {
	if len(r.words) > 1 {
		return
	}
	for i := range r.hits {
		if h := &r.hits[i]; h.cost%farPenalty >= scattered && h.Kind != Parameter {
			for _, match := range fuzzy.Find(r.words[0], []string{h.core}) {
				h.cost = h.cost - h.cost%farPenalty + scattered + h.cost%farPenalty%100*50 + max(0, min(4000, 2000-match.Score))
			}
		}
	}
	r.trim()
}

// Marked cuts a name into runs, and says of each whether the words of text match it.
func Marked(name, text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		start := 0
		for marks := marks(name, text); len(marks) > 0; {
			n := 1
			for n < len(marks) && marks[n] == marks[0]+n {
				n++
			}
			if !yield(name[start:marks[0]], false) || !yield(name[marks[0]:marks[0]+n], true) {
				return
			}
			start, marks = marks[0]+n, marks[n:]
		}
		yield(name[start:], false)
	}
}

func marks(name, text string) []int {
	var marks []int
	folded := lower(name)
	for word := range strings.FieldsSeq(lower(text)) {
		if at := strings.Index(folded, word); at >= 0 {
			for i := range len(word) {
				marks = append(marks, at+i)
			}
			continue
		}
		// The letters matched in the name proper, before its arguments.
		proper := folded
		if end := strings.IndexAny(folded, "<("); end > 0 {
			proper = folded[:end]
		}
		for _, match := range fuzzy.Find(word, []string{proper}) {
			marks = append(marks, match.MatchedIndexes...)
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}
