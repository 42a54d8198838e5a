package warps

import (
	"ptxview/model/warp"
	"ptxview/views/internal/paint"
	"ptxview/views/internal/widget"
	"ptxview/views/style"
)

// askLaunch opens a prompt on the launch as it is.
func (f feature) askLaunch() {
	p := f.host.Ask("Launch", "such as: block=32,8 2=1024")
	p.Small = true
	p.Choices = launchHelp()
	p.Changed = func(string) { p.Choices = launchHelp() }
	p.Accepted = func(text string) {
		launch, err := warp.ParseLaunch(text)
		if err == nil {
			err = f.host.Workspace().Untaken(&launch)
		}
		if err != nil {
			p.Choices.Entries, p.Choices.Empty = nil, err.Error()
			return
		}
		p.Close()
		f.relaunch(launch)
	}
	p.SetText(f.host.Workspace().WorkedOut.Launch.String())
}

func launchHelp() *widget.List {
	l := &widget.List{Title: "Launch", Corner: paint.Dim("what is left out is assumed")}
	add := func(word, help string) {
		l.AddLines(paint.Text(paint.Opcode, " "+style.Pad(word, 18)).Add(paint.Faint, " "+help))
	}
	add("block=X[,Y[,Z]]", "the threads of a block")
	add("grid=X[,Y[,Z]]", "the blocks, of which the first is followed")
	add("shared=BYTES", "dynamic shared memory")
	add("N=VALUE", "parameter N, from 0; N+OFFSET=VALUE sets four bytes of a struct")
	return l
}
