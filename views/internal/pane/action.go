package pane

import (
	"slices"
	"strings"
)

// Group is a heading of the help.
type Group uint8

// The groups, in the order of the help.
const (
	Moving Group = iota
	Finding
	Following
	Showing
	Taking
	Program
	Elsewhere // the help's own, for the other meanings of a key
)

func (g Group) String() string {
	return [...]string{"Move", "Find", "Follow the name under the cursor", "Show", "Take", "Program", "In some panes"}[g]
}

// Action is one thing that the user can do. The keys, the help, the palette and
// the footer are all made from the list of them. Of those with the same key, the
// first that applies runs.
type Action struct {
	Group  Group
	Keys   string // as the help shows them: "j, ↓". With none, only the palette has it
	Name   string
	Run    func()
	Topics string // more words that the palette finds it by

	// The footer shows the hints of the lowest ranks that fit.
	Hint string
	Rank int

	when, hintWhen func(Mode) bool
}

// On makes an action of the group.
func (g Group) On(keys, name string, run func()) Action {
	return Action{Group: g, Keys: keys, Name: name, Run: run}
}

// Only limits where the action applies.
func (a Action) Only(when func(Mode) bool) Action {
	a.when = when
	return a
}

// About gives the action its topics.
func (a Action) About(topics string) Action {
	a.Topics = topics
	return a
}

// Hinted offers the action in the footer: when it applies, and when is nil or true.
func (a Action) Hinted(rank int, hint string, when func(Mode) bool) Action {
	a.Rank, a.Hint, a.hintWhen = rank, hint, when
	return a
}

// Applies reports whether the action can run.
func (a Action) Applies(m Mode) bool { return a.when == nil || a.when(m) }

// IsOffered reports whether the footer should show the hint.
func (a Action) IsOffered(m Mode) bool {
	return a.Hint != "" && a.Applies(m) && (a.hintWhen == nil || a.hintWhen(m))
}

// FirstKey returns the key that stands for all of the action's.
func (a Action) FirstKey() string {
	first, _, _ := strings.Cut(a.Keys, ", ")
	return first
}

var keySigns = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→", " ": "space", "backspace": "⌫"}

// Takes reports whether a key, by Bubble Tea's name for it, is one of the action's.
func (a Action) Takes(key string) bool {
	if sign, ok := keySigns[key]; ok {
		key = sign
	}
	return key != "" && slices.Contains(strings.Split(a.Keys, ", "), key)
}

// Actions returns those of all the features, by group.
func Actions(features []Feature) (actions []Action) {
	for _, f := range features {
		actions = append(actions, f.Actions...)
	}
	slices.SortStableFunc(actions, func(a, b Action) int { return int(a.Group) - int(b.Group) })
	return actions
}
