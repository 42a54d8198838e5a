// Package earlyterm keeps Bubble Tea from querying the terminal as it is
// initialised, which stalls for five seconds on a terminal that stays silent and
// swallows keys typed ahead.
//
// It must import nothing but os, so that it is initialised before Bubble Tea.
package earlyterm

import "os"

var term, wasSet = os.LookupEnv("TERM")

func init() { _ = os.Setenv("TERM", "dumb") }

// Restore puts TERM back. It is the first thing that main does.
func Restore() {
	if wasSet {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
