package guard

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"ptxview/model"
	"ptxview/model/figure"
)

// Limits holds the figures of functions to their largest allowed values. The zero Limits has none.
type Limits struct {
	limits []*limit
}

type limit struct {
	column *figure.Column
	most   int64
	asked  bool // some function has such a figure
}

func (l *limit) String() string { return fmt.Sprintf("--max %s=%d", l.column.Key, l.most) }

// ParseLimits reads the values of --max, which name columns of a table.
func ParseLimits(table figure.Table, texts []string) (Limits, error) {
	var all Limits
	for _, text := range texts {
		key, number, _ := strings.Cut(text, "=")
		most, err := strconv.ParseUint(strings.TrimSpace(number), 10, 63)
		if err != nil {
			return all, fmt.Errorf("--max takes a column and a whole number from 0, as in registers=168, not %q", text)
		}
		column, err := table.Find(strings.TrimSpace(key))
		if err != nil {
			return all, fmt.Errorf("--max: %w", err)
		}
		all.limits = append(all.limits, &limit{column: column, most: int64(most)})
	}
	return all, nil
}

// Any reports whether there is a limit at all.
func (ls Limits) Any() bool { return len(ls.limits) > 0 }

// Columns returns those of a kind that have a limit.
func (ls Limits) Columns(kind figure.Kind) (columns figure.Table) {
	for _, l := range ls.limits {
		if l.column.Kind == kind {
			columns = append(columns, l.column)
		}
	}
	return columns
}

// Judge holds a row to the limits, apart from those on some kinds of figure whose source has failed.
// A figure that the row should have and lacks is a gap.
func (ls Limits) Judge(r *figure.Row, failed ...figure.Kind) (found Findings) {
	f := r.Function
	doubt := func(l *limit, reason string) {
		found.Gaps = append(found.Gaps, r.Module.GapAt(f.Line, 0, fmt.Sprintf("%s cannot be judged on %s: %s", l, nameOf(f), reason)))
	}
	for _, l := range ls.limits {
		c := l.column
		value, known := c.Value(r)
		if !known && c.Exempt != nil && c.Exempt(r) {
			continue
		}
		l.asked = true
		switch {
		case slices.Contains(failed, c.Kind):
		case !known:
			doubt(l, "that figure is not known")
		case value > l.most:
			message := fmt.Sprintf("%s is exceeded by %s, which has %d", l, nameOf(f), value)
			found.Broken = append(found.Broken, model.Diagnostic{Line: f.Line, Column: 1, Message: message})
		case c.Doubt != nil && c.Doubt(r, l.most) != "":
			doubt(l, c.Doubt(r, l.most))
		}
	}
	return found
}

// Finish returns the limits that held for lack of anything to hold for.
func (ls Limits) Finish() (failures []error) {
	for _, l := range ls.limits {
		if !l.asked {
			failures = append(failures, fmt.Errorf("%s has nothing to hold for: no selected function has that figure", l))
		}
	}
	return failures
}
