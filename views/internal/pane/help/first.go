package help

import (
	"ptxview/views/internal/paint"
	"ptxview/views/style"
)

// item is a key or a mark, and what it means.
type item struct {
	sign, meaning string
	style         paint.Style
}

// firstKeys are all that a newcomer needs.
var firstKeys = []item{
	{"enter", "Follow the branch, call, register or figure under the cursor", paint.Accent},
	{"esc", "Close what you opened", paint.Accent},
	{"tab", "Go to the next pane; the arrows move within one", paint.Accent},
	{"/", "Search for an instruction, a function or a variable", paint.Accent},
	{"t", "Compare all the kernels in a table", paint.Accent},
	{"p", "See this kernel's profile, and what in it is worth a look", paint.Accent},
	{"s", "Show the source file beside the PTX", paint.Accent},
	{"ctrl+p", `Run anything else by its name, such as "Copy as Markdown"`, paint.Accent},
}

// marks are those of the listing that do not explain themselves.
var marks = []item{
	{"32×", "The access takes 32 times the sectors or wavefronts that it needs", paint.Error},
	{"ok", "The access is coalesced or has no conflict, or the branch is uniform", paint.Faint},
	{"div", "The branch splits a warp", paint.Warning},
	{"?", "It is not known, or holds only under an assumption; i says which", paint.Warning},
	{"▸", "Lines are folded here; enter unfolds them, and r shows all", paint.Accent},
}

// section is a heading over some items, which wrap in a narrow pane.
func section(heading string, items []item, width int) []paint.Line {
	const signWidth = 8
	lines := []paint.Line{paint.Title(" " + heading)}
	for _, it := range items {
		line := paint.Text(it.style, " "+style.Pad(it.sign, signWidth)).Add(paint.Plain, it.meaning)
		lines = append(lines, line.Wrap(width, signWidth+1, 4)...)
	}
	return append(lines, nil)
}

// opening returns what comes before the list of all keys: side by side, if there is room.
func opening(width int) []paint.Line {
	const columnWidth = 75
	keys, legend := section("Start with these", firstKeys, width), section("In the listing", marks, width)
	if width < 2*columnWidth+4 {
		return append(keys, legend...)
	}
	for i, line := range legend {
		keys[i] = keys[i].Fit(columnWidth).Join(line)
	}
	return keys
}
