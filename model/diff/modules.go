package diff

import (
	"context"
	"slices"
	"strconv"

	"ptxview/model/diff/internal/align"
)

// pairModules finds each module's partner. Modules have no names, so they pair by equal
// content, then by path, and then by the functions that they define: never by their order.
func (b *builds) pairModules(ctx context.Context) error {
	p := newPairing(b.old, b.new)
	rosters := map[*unit]string{}
	for _, u := range slices.Concat(b.old, b.new) {
		rosters[u] = u.roster()
	}
	byRoster := func(u *unit) key { return key{target: u.target, name: rosters[u]} }
	atPath := func(keyOf func(*unit) key) func(*unit) key {
		return func(u *unit) key {
			k := keyOf(u)
			k.path = u.path
			return k
		}
	}

	// Content is costly, and not needed of a module that is still alone at its path.
	for olds, news := range p.groups(byRoster) {
		if len(olds)+len(news) == 2 && b.old[olds[0]].path == b.new[news[0]].path {
			p.zip(olds, news)
		}
	}
	namesakes := p.sharing(byRoster, 2)
	if err := b.prints.take(ctx, definitions(namesakes)); err != nil {
		return err
	}
	contents := map[*unit]uint64{}
	for _, u := range namesakes {
		content, err := u.content(b.prints)
		if err != nil {
			return err
		}
		contents[u] = content
	}
	byContent := func(u *unit) key {
		k := byRoster(u)
		k.content = contents[u]
		return k
	}
	byTarget := func(u *unit) key { return key{target: u.target} }
	whole := func(u *unit) sketch { return u.sketch(u.Module.Functions...) }

	p.alike(atPath(byContent))
	p.alike(byContent)
	p.closest(atPath(byRoster), whole)
	b.elect(p)
	p.unique(atPath(byTarget))
	p.closest(byRoster, whole)
	p.unique(byTarget)

	for x, y := range p.pairs() {
		x.partner, y.partner, y.couple = y, x, x.couple
	}
	return nil
}

// roster stands for the names of the functions that a module defines, in any order.
func (u *unit) roster() string {
	var sum uint64
	for _, f := range u.Module.Functions {
		if f.Defined {
			sum += hashText(stableName(f.Name))
		}
	}
	return strconv.FormatUint(sum, 16)
}

// elect pairs the remaining modules that share the most functions which no other has.
func (b *builds) elect(modules *pairing[*unit]) {
	election := align.NewElection(len(b.old), len(b.new))
	functions := newPairing(definitions(b.old), definitions(b.new))
	functions.unique(func(s Side) key { return key{target: s.unit.target, name: s.Function.Name} })
	for x, y := range functions.pairs() {
		match := align.Match{Old: int32(x.unit.couple), New: int32(y.unit.couple - len(b.old))}
		if modules.OfOld[match.Old] == align.None && modules.OfNew[match.New] == align.None {
			election.Vote(match, 1)
		}
	}
	for old, new := range election.Result().OfOld {
		if new != align.None {
			modules.Join(align.Match{Old: int32(old), New: new})
		}
	}
}
