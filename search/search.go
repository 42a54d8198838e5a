package search

import (
	"cmp"
	"context"
	"iter"
	"math/bits"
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
	// Families gives one result for the functions of a family that match, and one for each of their variables.
	Families bool
	// Near is the function in view, with its module. Other functions' labels rank last.
	Near       *model.Function
	NearModule *model.Module
}

// How well one word matches, from the best.
const (
	whole      = iota * 100  // the name itself
	atStart                  // the start of the name, or of its last part after "::"
	inCore                   // somewhere in the name
	inLong                   // in its template arguments, parameters or mangled form
	scattered                // its letters are in the name, in order, plus up to 99 for the gaps
	slipped    = inLong + 50 // no name holds it, and this one does but for a slip
	noMatch    = 1 << 20
	farPenalty = 1 << 16
)

type hit struct {
	*entry
	cost             int
	order            int // in the input
	guessed          bool
	instances, count int // of a family that it is the best of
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
	Words
	slips   []bool    // for each wanted word, whether to allow one
	letters letterSet // that a name must have, whatever slips
	limit   int

	hits     []hit
	worst    *hit // that can still be among the best
	total    int
	families []hit // the best of each, if they are gathered
}

// Search returns the names that match every word of text, best first, and how many
// match in all. Case is ignored, and "!word" leaves out the names that hold it. A name
// that holds a word comes before one that only has its letters in order. If none holds
// it, those one slip away come first. When ctx ends, so does the search.
func (x *Index) Search(ctx context.Context, text string, options Options) (results []Name, total int) {
	query := ranking{Words: ParseWords(text), limit: options.Limit}
	if query.IsEmpty() {
		return nil, 0
	}
	x.mutex.RLock()
	defer x.mutex.RUnlock()
	for _, word := range query.Wanted {
		slips := canSlip(word) && !strings.Contains(word, parameterWord) && !x.anyHolds(word)
		query.slips = append(query.slips, slips)
		if !slips {
			query.letters |= lettersOf(word)
		}
	}

	const batch = 1024
	near := x.nearLabels(options)
	shares := make([]ranking, min(runtime.GOMAXPROCS(0), len(x.entries)/batch+1))
	var running sync.WaitGroup
	for s := range shares {
		running.Go(func() {
			share := query
			if options.Families {
				share.families = make([]hit, len(x.families))
			}
			for start := s * batch; start < len(x.entries) && ctx.Err() == nil; start += len(shares) * batch {
				share.scan(x, start, min(start+batch, len(x.entries)), near)
			}
			shares[s] = share
		})
	}
	running.Wait()
	query.merge(shares)
	query.trim()
	query.rankScattered()
	for _, h := range query.hits {
		name := h.Name
		name.Guessed = h.guessed
		if h.instances > 1 {
			name.Instances, name.Count = h.instances, h.count
		}
		results = append(results, name)
	}
	return results, query.total
}

func (x *Index) anyHolds(word string) bool {
	letters := lettersOf(word)
	for i, has := range x.letters {
		if letters&^has == 0 && x.entries[i].Count > 0 && x.entries[i].cost(word) <= inLong {
			return true
		}
	}
	return false
}

func (r *ranking) scan(x *Index, start, end int, near map[*entry]*entry) {
	all := lettersOf(strings.Join(r.Wanted, ""))
	// Each slip may bring one letter that the name lacks.
	spare := len(slices.DeleteFunc(slices.Clone(r.slips), func(slips bool) bool { return !slips }))
	parameters := slices.ContainsFunc(r.Wanted, func(word string) bool { return strings.Contains(word, parameterWord) })
	for i := start; i < end; i++ {
		if r.letters&^x.letters[i] == 0 && bits.OnesCount64(uint64(all&^x.letters[i])) <= spare {
			r.consider(x.entries[i], i, near)
		}
		if parameters && x.entries[i].Kind == Function {
			r.considerParameters(x.entries[i], i)
		}
	}
}

func (r *ranking) merge(shares []ranking) {
	families := make([]hit, len(shares[0].families))
	for _, share := range shares {
		r.hits = append(r.hits, share.hits...)
		r.total += share.total
		for i, h := range share.families {
			families[i].join(h)
		}
	}
	for _, h := range families {
		if h.instances > 0 {
			r.keep(h)
		}
	}
}

// join makes a family's hit stand for another too. Either may be zero.
func (h *hit) join(other hit) {
	instances, count := h.instances+other.instances, h.count+other.count
	if h.instances == 0 || other.instances > 0 && compareHits(other, *h) < 0 {
		*h = other
	}
	h.instances, h.count = instances, count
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
	h := hit{entry: e, order: order}
	for i, word := range r.Wanted {
		cost := e.cost(word)
		if r.slips[i] {
			if s, found := findSlip(e.core, word); found {
				cost = slipped + s.cost
			}
		}
		if cost == noMatch {
			return
		}
		h.cost += cost
		h.guessed = h.guessed || cost > inLong
	}
	switch {
	case r.rulesOut(e.core) || r.rulesOut(e.long):
		return
	case e.family != noFamily && r.families != nil:
		h.instances, h.count = 1, e.Count
		r.families[e.family].join(h)
		return
	case e.Kind == Label && near[e] != nil:
		h.entry = near[e]
	case e.Kind == Label:
		h.cost += farPenalty
	}
	r.keep(h)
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
	if r.rulesOut(function.core) || r.rulesOut(function.long) {
		return
	}
	var ends []string
	for _, word := range r.Wanted {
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
		if namedAfter(f, param) && (Words{ends, r.Unwanted}).HeldBy(param.Name[len(f.Name):]) {
			name := function.Name
			name.Kind, name.Name, name.Line = Parameter, param.Name, param.Line
			r.keep(hit{entry: &entry{Name: name, core: param.Name}, cost: cost + inCore, order: order})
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
	if len(r.Wanted) != 1 {
		return
	}
	for i := range r.hits {
		if h := &r.hits[i]; h.cost%farPenalty >= scattered && h.Kind != Parameter {
			for _, match := range fuzzy.Find(r.Wanted[0], []string{h.core}) {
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
	for _, word := range ParseWords(text).Wanted {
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
		if matches := fuzzy.Find(word, []string{proper}); len(matches) > 0 {
			marks = append(marks, matches[0].MatchedIndexes...)
			continue
		}
		s, _ := findSlip(proper, word)
		for at := s.start; at < s.end; at++ {
			marks = append(marks, at)
		}
	}
	slices.Sort(marks)
	return slices.Compact(marks)
}
