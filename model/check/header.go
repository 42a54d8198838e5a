package check

import (
	"slices"
	"strings"

	"ptxview/model"
	"ptxview/model/isa"
)

var headerRule = Rule{
	Name:     "header",
	Doc:      "`.version`, `.target` and `.address_size`: their order and values",
	topLevel: checkHeader,
}

var targetOptions = []string{"texmode_unified", "texmode_independent", "debug", "map_f64_to_f32"}

func checkHeader(p *pass) {
	items := slices.DeleteFunc(slices.Clone(p.module.Items), func(item *model.Item) bool { return !item.Kind.IsPTX() })
	if len(items) == 0 {
		return
	}
	is := func(i int, name string) bool {
		return i < len(items) && items[i].Kind == model.DirectiveItem && items[i].Name == name
	}
	if !is(0, ".version") {
		p.noHeader(items[0])
		return
	}
	if !p.broken[items[0]] {
		p.checkVersion(items[0])
	}
	// Stray text behind a directive, such as a ";", has its own error.
	items = slices.DeleteFunc(items, func(item *model.Item) bool {
		return item.Kind == model.InvalidItem && p.module.ItemAt(item.Line) != item
	})
	end := 1
	for is(end, ".target") {
		end++
	}
	if next := items[min(1, len(items)-1)]; end == 1 && !p.hasOwnError(next) {
		p.errorf(atItem(next), "`.target` must follow `.version`, as in `.target sm_80`")
	}
	for i, item := range items {
		switch {
		case p.broken[item] || item.Kind != model.DirectiveItem:
		case item.Name == ".target" && i < end:
			p.checkTarget(atItem(item), item.Args, i == 1)
		case item.Name == ".address_size" && i == end:
			p.checkAddressSize(item)
		case end > 1 && (item.Name == ".target" || item.Name == ".address_size"):
			p.errorf(atItem(item), "`%s` belongs in the header: `.version`, `.target`, then `.address_size` once", item.Name)
		}
	}
}

// hasOwnError reports whether an item in the header's place is reported by another
// rule, as a misspelt ".version" is.
func (p *pass) hasOwnError(item *model.Item) bool {
	return p.broken[item] && item.Function == nil || isStray(item) && p.version <= isa.NewestVersion
}

func (p *pass) noHeader(first *model.Item) {
	isFragment := func(f *model.Function) bool { return f.Kind == model.Fragment }
	if p.module.Targets == nil && slices.ContainsFunc(p.module.Functions, isFragment) {
		p.errorf(atItem(first), "these statements have no header and no function around them: ptxas takes only a whole module")
	} else if !p.hasOwnError(first) {
		p.errorf(atItem(first), "a module starts with `.version` and `.target`, as in `.version 8.0 .target sm_80`")
	}
}

func (p *pass) checkVersion(item *model.Item) {
	switch {
	case p.version > isa.NewestVersion:
		p.warnf(atItem(item), "PTX %s is newer than the %s that ptxview knows, so what it does not know cannot be judged",
			p.version, isa.NewestVersion)
	case !p.version.Known():
		p.errorf(atItem(item), "there is no PTX version %s: the newest is %s", quote(p.module.Version), isa.NewestVersion)
	}
}

func (p *pass) checkTarget(at place, words []string, first bool) {
	for i, word := range words {
		target, isArchitecture := isa.ParseTarget(word)
		switch {
		case target.Known():
			if lowest := target.LowestVersion(); p.before(lowest) {
				p.errorf(at, "`%s` needs `.version %s` or later, and the module declares %s", word, lowest, p.version)
			}
		case isArchitecture:
			p.unknownf(at, "unknown target %s; the nearest below it is `%s`", quote(word), knownBelow(target))
		case !slices.Contains(targetOptions, word):
			p.unknownf(at, "unknown target %s%s", quote(word), didYouMean(word, targetWords()))
		case first && i == 0:
			p.errorf(at, "`.target` starts with an architecture such as `sm_80`, and `%s` comes after it", word)
		case word == "texmode_unified" && p.independent:
			p.errorf(at, "`texmode_unified` and `texmode_independent` exclude each other")
		case word == "map_f64_to_f32" && p.target.Number >= 13:
			p.errorf(at, "`map_f64_to_f32` is only for targets below sm_13")
		case word == "debug" && !p.module.Partial && !slices.ContainsFunc(p.module.Items, isDebugSection):
			p.errorf(at, "`debug` needs the debug sections, and the module has none")
		case word == "debug":
			p.warnf(at, "`debug` rules out optimisation: the code will be slow, and `ptxas -O3` refuses it; "+
				"for line information alone, compile with `-lineinfo` and not `-G`")
		}
	}
}

func knownBelow(unknown isa.Target) isa.Target {
	nearest := isa.AllTargets.Lowest()
	for _, target := range isa.AllTargets.List() {
		if target.Suffix == 0 && target.Number <= unknown.Number {
			nearest = target
		}
	}
	return nearest
}

func targetWords() []string {
	words := slices.Clone(targetOptions)
	for _, target := range isa.AllTargets.List() {
		words = append(words, target.String())
	}
	return words
}

func isDebugSection(item *model.Item) bool {
	return item.Kind == model.SectionItem && strings.HasPrefix(item.Name, ".debug_")
}

func (p *pass) checkAddressSize(item *model.Item) {
	switch size := p.module.AddressSize; {
	case size != 32 && size != 64:
		p.errorf(atItem(item), "`.address_size` is 32 or 64")
	case size == 32 && p.target.Number >= 90:
		p.errorf(atItem(item), "%s has no 32-bit addressing: use `.address_size 64`", p.target)
	case size == 32:
		p.warnf(atItem(item), "ptxas no longer assembles 32-bit code: only an older CUDA takes `.address_size 32`")
	}
}
