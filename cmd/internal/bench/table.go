//go:build unix

package main

import (
	"fmt"
	"strings"
	"time"
)

const frame = time.Second / 60

// row is one line of the table.
type row struct {
	work    string
	ours    cost
	note    string // follows our time
	peer    string
	theirs  cost // zero when the peer is not installed
	targets []target
}

// A target says how it reads, and judges a row.
type target struct {
	text      string
	needsPeer bool
	met       func(row) bool
}

func (r row) ratio() float64 { return r.ours.time.Seconds() / r.theirs.time.Seconds() }

func within(times float64) target {
	return target{fmt.Sprintf("within %g×", times), true, func(r row) bool { return r.ratio() <= times }}
}

func faster(times float64) target {
	return target{fmt.Sprintf("%g× faster", times), true, func(r row) bool { return r.ratio() <= 1/times }}
}

var (
	sooner = target{"faster", true, faster(1).met}
	// Ten times the work is linear if it takes ten times the time, give or take
	// a fifth for the caches.
	linear   = target{"about 10×", true, within(12).met}
	oneFrame = target{"one 60 Hz frame", false, under(frame).met}
)

func under(most time.Duration) target {
	return target{"under " + duration(most), false, func(r row) bool { return r.ours.time < most }}
}

func underMemory(bytes int64) target {
	return target{"under " + megabytes(bytes), false, func(r row) bool { return r.ours.memory < bytes }}
}

func (b *bench) add(r row) {
	var memory, peer, ratio string
	if r.ours.memory > 0 {
		memory = megabytes(r.ours.memory)
	}
	compared := r.theirs.time > 0
	switch {
	case compared:
		peer, ratio = r.peer+": "+duration(r.theirs.time), fmt.Sprintf("%.1f×", r.ratio())
		if r.ratio() < 1 {
			ratio = fmt.Sprintf("%.1f× faster", 1/r.ratio())
		}
		if r.theirs.memory > r.ours.memory {
			peer += ", " + megabytes(r.theirs.memory)
		}
	case r.peer != "":
		peer = r.peer + ": not installed"
	}
	var targets []string
	verdict := "yes"
	if len(r.targets) == 0 {
		verdict = ""
	}
	for _, t := range r.targets {
		switch targets = append(targets, t.text); {
		case t.needsPeer && !compared:
			if verdict == "yes" {
				verdict = "not tried"
			}
		case !t.met(r):
			verdict = "**no**"
		}
	}
	b.printf("| %s |\n", strings.Join([]string{r.work, duration(r.ours.time) + r.note, memory, peer, ratio, strings.Join(targets, ", "), verdict}, " | "))
}

// skip adds the row of a trial that lacks its input.
func (b *bench) skip(work, why string) error {
	b.printf("| %s | %s | | | | | not tried |\n", work, why)
	return nil
}

func (b *bench) printf(format string, args ...any) { _, _ = fmt.Fprintf(b.table, format, args...) }

func duration(d time.Duration) string {
	switch {
	case d < 100*time.Millisecond:
		return fmt.Sprintf("%.1f ms", d.Seconds()*1000)
	case d < 10*time.Second:
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.0f s", d.Seconds())
}

const megabyte = 1_000_000

func megabytes(bytes int64) string { return fmt.Sprintf("%.0f MB", float64(bytes)/megabyte) }
