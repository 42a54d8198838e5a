package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"ptxview/model"
	"ptxview/views/style"
)

// Exit codes.
const (
	exitDone   = 0
	exitNo     = 1 // the answer is no
	exitFailed = 2 // it could not be done
	exitSignal = 128
)

// verdict gathers what a command found, and is the one place that turns it into an
// exit code. An answer about all that was asked, such as "passed", "same" or "none",
// does not hold over a gap.
type verdict struct {
	no, failed bool
	// aboutAll says that the answer is such a one, unless a counterexample is found.
	aboutAll bool
	// allowGaps is --allow-unjudged. It is nil for a command without that flag.
	allowGaps *bool
	gaps      []*model.Gap
}

func (v *verdict) gapsAllowed() bool { return v.allowGaps != nil && *v.allowGaps }

// voids reports whether a gap keeps the command from answering.
func (v *verdict) voids(gap *model.Gap) bool { return !v.gapsAllowed() && (v.aboutAll || gap.Damage) }

func (v *verdict) status() int {
	switch {
	case v.failed || slices.ContainsFunc(v.gaps, v.voids):
		return exitFailed
	case v.no:
		return exitNo
	}
	return exitDone
}

// refute answers no, for something found that no gap could undo.
func (v *verdict) refute() {
	v.no = true
	v.aboutAll = false
}

// answerNone answers no, for having found nothing anywhere.
func (v *verdict) answerNone() {
	v.no = true
	v.aboutAll = true
}

// passOver records gaps. They are reported when the answer is known.
func (v *verdict) passOver(gaps ...*model.Gap) { v.gaps = append(v.gaps, gaps...) }

func (a *app) allowUnjudgedFlag(cmd *cobra.Command) {
	a.allowFlags[cmd] = cmd.Flags().Bool("allow-unjudged", false, "pass over what cannot be read or judged, and say how much that is")
}

// fail reports an error and sets exit code 2. The command goes on with its other inputs.
func (a *app) fail(place string, err error) {
	a.message(place, "error", err.Error())
	a.failed = true
}

// noteDamage reports the syntax errors that can change an answer about some functions,
// and records them as gaps.
func (a *app) noteDamage(m *model.Module, functions []*model.Function) {
	for _, d := range m.Damage(functions) {
		a.diagnose(m, d)
		if d.Severity == model.Error {
			gap := m.GapAt(d.Line, d.Column, d.Message)
			gap.Damage = true
			a.passOver(gap)
		}
	}
}

// reportGaps names the gaps, and says what they mean for the answer.
func (a *app) reportGaps() {
	const mostListed = 50
	listed, damage, voiding := 0, 0, 0
	for _, gap := range a.gaps {
		severity := "warning"
		if a.voids(gap) {
			severity = "error"
			voiding++
		}
		if gap.Damage {
			damage++ // It was shown in its place.
			continue
		}
		listed++
		if listed <= mostListed {
			a.message(gap.Where(), severity, gap.Reason)
		}
	}
	if listed > mostListed {
		a.message("ptxview", "warning", fmt.Sprintf("and %s more; --json lists them all", style.Count(listed-mostListed)))
	}

	const advice = "; --allow-unjudged passes over what cannot be judged"
	switch {
	case len(a.gaps) > 0 && a.gapsAllowed():
		a.message("ptxview", "warning", "passed over "+style.Plural(len(a.gaps), "part")+" of the input that could not be judged")
	case voiding == 0:
	case voiding > damage:
		a.message("ptxview", "error", "no answer: "+style.Plural(voiding, "part")+" of the input could not be judged"+advice)
	case a.allowGaps != nil:
		a.message("ptxview", "error", "the result may be wrong after "+style.Plural(damage, "syntax error")+advice)
	default:
		a.message("ptxview", "error", "the result may be wrong after "+style.Plural(damage, "syntax error"))
	}
}
