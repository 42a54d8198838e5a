package screen

import (
	"strings"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
)

// action is one thing that the user can do. The keys, the help, the palette and
// the footer are all made from the list of them.
type action struct {
	group   string
	binding key.Binding
	run     func(*Explorer)
	when    func(*Explorer) bool // nil for everywhere
	topics  string               // more words that the palette finds it by

	// The footer shows the hints of the lowest ranks that fit.
	hint   string
	rank   int
	hintIf func(*Explorer) bool
}

func (a action) applies(e *Explorer) bool { return a.when == nil || a.when(e) }

// on makes an action. The help shows its keys as they are written here.
func on(keys, name string, run func(*Explorer)) action {
	names := strings.Split(keys, ", ")
	for i, name := range names {
		if alias, ok := map[string]string{"↑": "up", "↓": "down", "←": "left", "→": "right", "space": " ", "⌫": "backspace"}[name]; ok {
			names[i] = alias
		}
	}
	return action{binding: key.NewBinding(key.WithKeys(names...), key.WithHelp(keys, name)), run: run}
}

func (a action) only(when func(*Explorer) bool) action {
	a.when = when
	return a
}

func (a action) about(topics string) action {
	a.topics = topics
	return a
}

func (a action) hinted(rank int, hint string, when func(*Explorer) bool) action {
	a.rank, a.hint, a.hintIf = rank, hint, when
	return a
}

func group(name string, members ...action) []action {
	for i := range members {
		members[i].group = name
	}
	return members
}

func inCode(e *Explorer) bool    { return e.main == e.listing }
func inListing(e *Explorer) bool { return e.focus == e.listing }
func inTable(e *Explorer) bool   { return e.table != nil && e.main == e.table }
func canGoBack(e *Explorer) bool { return len(e.history.back) > 0 }
func isFinding(e *Explorer) bool { return inCode(e) && (e.finding != nil || e.results != nil) }

func hasSource(e *Explorer) bool {
	return inCode(e) && e.listing.sheet.Module != nil && e.listing.missingLines() == ""
}

func inComparison(e *Explorer) bool {
	_, ok := e.main.(*comparison)
	return ok
}

func byRows(rows int) func(*Explorer) { return func(e *Explorer) { e.focus.move(rows) } }

func byHalfPages(halves int) func(*Explorer) {
	return func(e *Explorer) { e.focus.move(halves * max(e.focus.pageRows()/2, 1)) }
}

// actions is in the order of the help. Of those with the same key, the first that applies runs.
var actions []action

func init() {
	for _, members := range [][]action{movingActions(), findingActions(), followingActions(), viewActions(), takingActions(), programActions()} {
		actions = append(actions, members...)
	}
}

func movingActions() []action {
	return group("Move",
		on("j, ↓", "Down", byRows(1)),
		on("k, ↑", "Up", byRows(-1)),
		on("h, ←", "Fold, or a part to the left", func(e *Explorer) { e.focus.sideways(-1) }),
		on("l, →", "Unfold, or a part to the right", func(e *Explorer) { e.focus.sideways(1) }).
			hinted(2, "next column", inTable),
		on("pgdown, space", "A page down", byHalfPages(2)),
		on("pgup, b", "A page up", byHalfPages(-2)),
		on("ctrl+d", "Half a page down", byHalfPages(1)),
		on("ctrl+u", "Half a page up", byHalfPages(-1)),
		on("g, home", "To the top", byRows(-farAway)),
		on("G, end", "To the bottom", byRows(farAway)),
		on("]", "Next function", func(e *Explorer) { e.stepFunction(1) }),
		on("[", "Previous function", func(e *Explorer) { e.stepFunction(-1) }),
		on("tab", "Next pane", func(e *Explorer) { e.cycleFocus(1) }).only(inCode).hinted(20, "pane", nil),
		on("shift+tab", "Previous pane", func(e *Explorer) { e.cycleFocus(-1) }).only(inCode),
		on("enter", "Open, or follow", func(e *Explorer) { e.focus.enter() }).hinted(1, "open", nil),
		on("⌫, ctrl+o, ctrl+h", "Go back", (*Explorer).goBack).hinted(5, "back", canGoBack),
		on("ctrl+r", "Go forward", (*Explorer).goForward),
		on("esc", "Close, or clear the marks", (*Explorer).escape),
	)
}

func findingActions() []action {
	return group("Find",
		on("/", "Filter the table by name", func(e *Explorer) { e.table.askFilter() }).only(inTable).hinted(4, "filter", nil),
		on("/", "Search opcodes and symbols", (*Explorer).askSearch).hinted(6, "search", nil),
		on("f", "Find instructions by query", (*Explorer).askQuery).about("grep").hinted(7, "find", inCode),
		on("n", "Next match or change", func(e *Explorer) { e.step(1) }).
			hinted(0, "next", func(e *Explorer) bool { return isFinding(e) || inComparison(e) }),
		on("N", "Previous match or change", func(e *Explorer) { e.step(-1) }),
		on(":", "Go to a line", (*Explorer).askLine),
		on("!", "List errors and warnings", (*Explorer).listProblems).about("check problems diagnostics"),
	)
}

func followingActions() []action {
	return group("Follow the name under the cursor",
		on("d", "Go to its declaration", (*Explorer).goToDeclaration).only(inCode),
		on("w", "List where it is written", (*Explorer).listWrites).only(inCode),
		on("u", "List its uses", (*Explorer).listUses).only(inCode).hinted(12, "uses", inListing),
		on("o", "Trace its value's origins", (*Explorer).listOrigins).only(inCode).hinted(13, "origins", inListing),
		on("c", "List callers and callees", (*Explorer).listCalls),
	)
}

func viewActions() []action {
	return group("Show",
		on("t", "The kernel table", (*Explorer).toggleTable).about("stats loads vectorised f64 local tensor").hinted(8, "table", inCode),
		on("s", "Sort the table by the column", func(e *Explorer) { e.table.sortByCursor() }).only(inTable).hinted(3, "sort", nil),
		on("p", "Profile and occupancy", (*Explorer).showProfile).about("registers spills loops mix").hinted(11, "profile", nil),
		on("m", "Parameters and memory layout", (*Explorer).showLayout).about("shared offsets padding launch").hinted(14, "memory", nil),
		on("s", "Source file beside the PTX", func(e *Explorer) { e.toggleSide(e.sources) }).hinted(4, "source", hasSource),
		on("a", "SASS beside the PTX", func(e *Explorer) { e.toggleSide(e.machine) }).hinted(15, "SASS", inCode),
		on("i", "The inspector, in full", (*Explorer).inspect).about("explain"),
		on("A", "Assemble all with ptxas", (*Explorer).startAssembling).about("registers spills").hinted(9, "ptxas", func(e *Explorer) bool { return inTable(e) && !e.assembler.on }),
		on("x", "Stop assembling", (*Explorer).stopAssembling).hinted(0, "stop ptxas", func(e *Explorer) bool { return e.tasks.busy(assembleTask) }),
		on("D", "Diff against the last build", (*Explorer).showChanges).about("compare changes").hinted(3, "diff", func(e *Explorer) bool { return inCode(e) && (e.previous != nil || len(e.inputs()) == 2) }),
		on("z", "Fold or unfold the loop", func(e *Explorer) { e.listing.toggleFold() }).only(inCode),
		on("S", "Source lines, or .loc", func(e *Explorer) { e.listing.toggleInterleaving() }),
		on("r", "Raw or demangled names", (*Explorer).toggleRaw),
		on("+", "Zoom the pane", func(e *Explorer) { e.zoomed = !e.zoomed }),
		on("T", "Light or dark theme", func(e *Explorer) { e.setDark(!e.theme.Dark) }),
	)
}

func takingActions() []action {
	return group("Take",
		on("v", "Start or drop a range", (*Explorer).toggleRange).only(inCode),
		on("e", "Export the selection as JSON", (*Explorer).export).hinted(9, "export", nil),
		on("y", "Copy the selection as text", (*Explorer).copyText),
		on("Y", "Copy the selection as JSON", (*Explorer).copyJSON),
		on("E", "Edit the source in $EDITOR", (*Explorer).editSource),
		on("ctrl+e", "Edit the PTX in $EDITOR", (*Explorer).editPTX),
	)
}

func programActions() []action {
	return group("Program",
		on("ctrl+p", "Run any action by name", (*Explorer).askAction).hinted(21, "commands", nil),
		on("?", "Help", (*Explorer).toggleHelp),
		on("ctrl+z", "Suspend", func(e *Explorer) {
			e.tasks.add(tea.Sequence(tea.Suspend, tea.EnableMouseCellMotion))
		}),
		on("q", "Quit", (*Explorer).quit),
	)
}
