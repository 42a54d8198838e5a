package views

import (
	"slices"
	"time"

	tea "github.com/charmbracelet/bubbletea"
)

// keyboard holds the keys that have come and are not handled yet.
type keyboard struct {
	waiting     []tea.KeyMsg
	lastHandled time.Time
	// awaited is tried at each snapshot until it reports success. Keys wait for it.
	awaited func() bool
	// away says that an editor or the shell has the terminal. Keys wait for that too.
	away   bool
	source *keySource
	// altIsText is for the console of Windows, which reports AltGr as alt, and never joins esc with a key.
	altIsText bool
}

// patience is how long after a key esc still queues behind its answer, as typed
// ahead. Later it gives up on the answer, and q on input that has not come.
const patience = 300 * time.Millisecond

func (e *explorer) receiveKey(msg tea.KeyMsg) {
	k := &e.keyboard
	if k.altIsText && msg.Type == tea.KeyRunes {
		msg.Alt = false
	}
	// The console also reports ctrl and alt going down, as a NUL.
	if slices.Equal(msg.Runes, []rune{0}) || e.terminal.takeReply(msg) {
		return
	}
	// A key that closely follows esc arrives as one with alt.
	if msg.Alt && (e.Prompt() == nil || msg.Type != tea.KeyBackspace) {
		e.receiveKey(tea.KeyMsg{Type: tea.KeyEsc})
		msg.Alt = false
	}
	givesUp := msg.Type == tea.KeyEsc || msg.String() == "q" && e.Prompt() == nil && k.awaited != nil
	switch {
	case msg.Type == tea.KeyCtrlC:
		e.Quit()
	case givesUp && e.keysWait() && time.Since(k.lastHandled) > patience:
		e.load.Tasks.Answering.Cancel()
		e.listing.ReleaseKeys()
		k.waiting, k.awaited = []tea.KeyMsg{msg}, nil
	case msg.Type == tea.KeyRunes && !msg.Paste:
		// Fast typing arrives as one message, which may even spell a key's name.
		for _, r := range msg.Runes {
			k.waiting = append(k.waiting, tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}})
		}
	default:
		k.waiting = append(k.waiting, msg)
	}
}

func (e *explorer) keysWait() bool {
	return e.keyboard.away || e.load.Tasks.Answering.Busy() || e.listing.HoldsKeys() || e.keyboard.awaited != nil
}

func (e *explorer) replayKeys() {
	for k := &e.keyboard; len(k.waiting) > 0 && !e.keysWait(); {
		msg := k.waiting[0]
		k.waiting, k.lastHandled = k.waiting[1:], time.Now()
		e.Notify(nil)
		e.routeKey(msg)
		e.tell()
	}
}

// routeKey gives a key to the prompt, or else to the first action that takes it.
func (e *explorer) routeKey(msg tea.KeyMsg) {
	if p := e.Prompt(); p != nil {
		p.Key(msg)
		return
	}
	for _, a := range e.actions {
		if !msg.Paste && a.Takes(msg.String()) && a.Applies(e.mode) {
			a.Run()
			return
		}
	}
}

func (e *explorer) Await(attempt func(last bool) bool) {
	e.keyboard.awaited = func() bool { return attempt(!e.load.Loading) || !e.load.Loading }
	e.keyboard.tryAwaited()
}

func (k *keyboard) tryAwaited() {
	awaited := k.awaited
	k.awaited = nil // an attempt that succeeds may await something else
	if awaited != nil && !awaited() {
		k.awaited = awaited
	}
}

func (e *explorer) mouse(msg tea.MouseMsg) {
	const wheelRows = 3
	i := slices.IndexFunc(e.areas, func(a area) bool {
		return a.x <= msg.X && msg.X < a.x+a.width && a.y < msg.Y && msg.Y <= a.y+a.height
	})
	if i < 0 || msg.Action != tea.MouseActionPress || e.keysWait() {
		return
	}
	a := e.areas[i]
	e.keyboard.lastHandled = time.Now()
	p, focused := e.paneIn(a.region), a.region == e.focus()
	if e.Prompt() != nil && !focused {
		return
	}
	switch x, y := msg.X-a.x-1, msg.Y-a.y-2; msg.Button {
	case tea.MouseButtonWheelUp:
		p.Move(-wheelRows)
	case tea.MouseButtonWheelDown:
		p.Move(wheelRows)
	case tea.MouseButtonLeft:
		e.Notify(nil)
		if !focused {
			e.Focus(a.region)
		}
		if y >= 0 && y < a.height-2 && p.Click(x, y) && focused {
			p.Enter()
		}
	}
}
