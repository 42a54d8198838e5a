package isa

import (
	"fmt"
	"slices"
	"strings"
)

// Requirement is one reason for a statement's needs.
type Requirement struct {
	Needs
	Cause string // "ld", ".L2::cache_hint", ".v4 with .f64", "%clusterid", "operand 2 (size) as a .b32 register"

	whole   bool // it comes with the form, and not with some of its modifiers
	operand int  // counted from 1, or 0 if the mnemonic has the need
}

// ban rules a form out on some targets, since one version or before one.
type ban struct {
	since, before Version
	targets       TargetSet
	cause         string
}

func (b *ban) covers(version Version) bool {
	return version >= b.since && (b.before == 0 || version < b.before)
}

// Requirements lists what makes up Needs. It leaves out whatever every module has.
func (b *Binding) Requirements() []Requirement {
	if b.signature == nil {
		return nil
	}
	all := slices.Clone(b.signature.requirements)
	for i, r := range all {
		if at := b.operandThatChose(r.Needs); at >= 0 {
			all[i] = b.operandRequirement(r.Needs, at)
		}
	}
	for i := range b.args {
		if needs := b.signature.expects[i].needsFor(&b.args[i]); needs != anywhere {
			all = append(all, b.operandRequirement(needs, i))
		}
	}
	return all
}

// operandThatChose returns the operand that keeps the statement from a form of the
// same mnemonic that does without some needs, or -1 if there is no such form.
func (b *Binding) operandThatChose(needs Needs) int {
	at := -1
	for i := range b.mnemonic.signatures {
		other := &b.mnemonic.signatures[i]
		if other.needs.And(needs) == other.needs || len(other.expects) > len(b.args) {
			continue
		}
		fitting := 0
		for fitting < len(other.expects) && other.expects[fitting].check(&b.args[fitting]) == fits {
			fitting++
		}
		if fitting < len(b.args) {
			at = max(at, fitting)
		}
	}
	return at
}

func (b *Binding) operandRequirement(needs Needs, at int) Requirement {
	a := &b.args[at]
	if a.Special != nil {
		return Requirement{Needs: needs, Cause: a.Special.Name, operand: at + 1}
	}
	cause := fmt.Sprintf("operand %d (%s) as %s", at+1, b.signature.expects[at].Role, a.describe())
	return Requirement{Needs: needs, Cause: strings.ReplaceAll(cause, "`", ""), operand: at + 1}
}

// unmet says that a statement lacks something. It spells the mnemonic as the file
// does, so that it can be searched for.
func (b *Binding) unmet(r Requirement, needed, actual string) Problem {
	written := b.mnemonic.Text
	message := quote(written) + " needs " + needed
	switch {
	case r.operand > 0:
		message = quoteCause(r.Cause) + " needs " + needed
	case !r.whole && r.Cause != b.mnemonic.Name && b.mnemonic.Name+r.Cause != written:
		message += " for " + quoteCause(r.Cause)
	}
	return Problem{Message: message + ", and " + actual, Modifier: -1, Operand: r.operand - 1}
}

// accepting returns the targets on which a version accepts the statement.
func (b *Binding) accepting(version Version) TargetSet {
	if version < b.Needs.Version {
		return 0
	}
	targets := b.Needs.Targets
	if b.signature != nil {
		for i := range b.signature.bans {
			if ban := &b.signature.bans[i]; ban.covers(version) {
				targets &^= ban.targets
			}
		}
	}
	return targets
}

// Targets returns the targets that accept the statement in the newest version.
func (b *Binding) Targets() TargetSet { return b.accepting(NewestVersion) }

// MinVersion returns the lowest version in which some target of that version
// accepts the statement, or 0 if there is none.
func (b *Binding) MinVersion() Version {
	// The assembler lets early versions name sm_82, but there is no such GPU.
	unreleased := Target{Number: 82}.bit()
	for _, version := range Versions() {
		for _, t := range (b.accepting(version) &^ unreleased).List() {
			if t.LowestVersion() <= version {
				return version
			}
		}
	}
	return 0
}

// oldestSupported is the first target that today's assembler makes code for.
var oldestSupported = Target{Number: 75}

// Check returns why a module of the given version and target cannot hold the
// statement. It allocates only to report a problem.
//
// A version or target that is zero or not known is not held against the
// statement. If both are zero, some target of today's assembler must accept it.
func (b *Binding) Check(version Version, target Target) []Problem {
	if b.Problems != nil || b.signature == nil || b.Needs == anywhere && b.signature.bans == nil {
		return nil
	}
	targets := target.bit()
	if version == 0 && target == (Target{}) {
		targets = TargetsFrom(oldestSupported)
	} else if targets == 0 {
		targets = AllTargets
	}
	if version == 0 {
		version = NewestVersion
	}
	if b.accepting(version)&targets != 0 {
		return nil
	}
	return b.refusals(version, target, targets)
}

func (b *Binding) refusals(version Version, target Target, targets TargetSet) []Problem {
	var problems []Problem
	add := func(format string, args ...any) {
		problems = append(problems, Problem{Message: fmt.Sprintf(format, args...), Modifier: -1, Operand: -1})
	}
	requirements := b.Requirements()
	if version < b.Needs.Version {
		r := slices.MaxFunc(requirements, func(a, b Requirement) int { return int(a.Version) - int(b.Version) })
		needed := fmt.Sprintf("`.version %s` or later", r.Version)
		problems = append(problems, b.unmet(r, needed, "the module declares "+version.String()))
	}
	if b.Needs.Targets&targets == 0 {
		// Name the narrowest requirement, since meeting a wider one would not help.
		requirements = slices.DeleteFunc(requirements, func(r Requirement) bool { return r.Targets&targets != 0 })
		if !target.Known() || len(requirements) == 0 {
			add("no target has everything that this instruction needs")
			return problems
		}
		r := slices.MinFunc(requirements, func(a, b Requirement) int { return len(a.Targets.List()) - len(b.Targets.List()) })
		problem := b.unmet(r, r.Targets.String(), "the module's target is "+target.String())
		// A later version may bring it to more targets.
		problem.Unknown = true
		problems = append(problems, problem)
	}
	for _, ban := range b.signature.bans {
		switch {
		case problems != nil || !ban.covers(version) || ban.targets&targets == 0:
		case ban.before != 0:
			add("on %s, %s needs `.version %s` or later, and the module declares %s", target, ban.cause, ban.before, version)
		case ban.targets == AllTargets:
			add("%s is not allowed since PTX %s", ban.cause, ban.since)
		default:
			add("%s is not allowed on %s since PTX %s", ban.cause, ban.targets, ban.since)
		}
	}
	return problems
}

// quoteCause quotes the pieces of PTX in a requirement's cause.
func quoteCause(cause string) string {
	words := strings.Fields(cause)
	for i, word := range words {
		if bare := strings.TrimSuffix(word, ","); len(words) == 1 || word[0] == '.' || i == 0 && strings.HasPrefix(words[1], "with") {
			words[i] = quote(bare) + word[len(bare):]
		}
	}
	return strings.Join(words, " ")
}
