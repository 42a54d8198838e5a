package screen

import (
	"strings"
	"time"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/lucasb-eyer/go-colorful"
)

// keyboard holds the keys that have come and are not handled yet.
type keyboard struct {
	waiting     []tea.KeyMsg
	lastHandled time.Time
	// awaited is tried at each snapshot until it reports success. Keys wait for it.
	awaited func() bool
	// reply gathers the terminal's answer about its background, which Bubble Tea
	// delivers as keys.
	reply *strings.Builder
}

// patience is how long after a key esc still queues behind its answer, as typed
// ahead. Later it gives up on the answer, and q on input that has not come.
const patience = 300 * time.Millisecond

func (e *Explorer) receiveKey(msg tea.KeyMsg) {
	k := &e.keyboard
	if e.takeReply(msg) {
		return
	}
	// A key that closely follows esc arrives as one with alt.
	if msg.Alt && (e.prompt == nil || msg.Type != tea.KeyBackspace) {
		e.receiveKey(tea.KeyMsg{Type: tea.KeyEsc})
		msg.Alt = false
	}
	switch {
	case msg.Type == tea.KeyCtrlC:
		e.quit()
	case e.keysWait() && time.Since(k.lastHandled) > patience && (msg.Type == tea.KeyEsc || msg.String() == "q" && e.prompt == nil && k.awaited != nil):
		e.tasks.cancel(answerTask)
		if l := e.listing; l.awaitsPage() {
			l.open(l.sheet, l.wanted, previewTask, nil) // the page still comes, and holds no key up
		}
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

func (e *Explorer) keysWait() bool { return e.tasks.busy(answerTask) || e.keyboard.awaited != nil }

func (e *Explorer) replayKeys() {
	for k := &e.keyboard; len(k.waiting) > 0 && !e.keysWait(); {
		msg := k.waiting[0]
		k.waiting, k.lastHandled, e.notice = k.waiting[1:], time.Now(), nil
		if e.prompt != nil {
			e.promptKey(msg)
			continue
		}
		for _, a := range actions {
			if !msg.Paste && key.Matches(msg, a.binding) && a.applies(e) {
				a.run(e)
				break
			}
		}
	}
}

// await runs attempt now, and again as more is loaded, until it succeeds. It is
// told when nothing more will come.
func (e *Explorer) await(attempt func(last bool) bool) {
	try := func() bool { return attempt(!e.snapshot.Loading) || !e.snapshot.Loading }
	if !try() {
		e.keyboard.awaited = try
	}
}

// takeReply consumes "ESC ] 11;rgb:… ESC \", and sets the theme by it.
func (e *Explorer) takeReply(msg tea.KeyMsg) bool {
	const prefix, longest = "11;", 40
	k := &e.keyboard
	if msg.String() == "alt+]" {
		k.reply = new(strings.Builder)
		return true
	}
	if k.reply == nil {
		return false
	}
	if msg.Type == tea.KeyRunes && !msg.Alt && k.reply.Len() < longest {
		k.reply.WriteString(string(msg.Runes))
		if text := k.reply.String(); strings.HasPrefix(text, prefix) || strings.HasPrefix(prefix, text) {
			return true
		}
	}
	if background := ansi.XParseColor(strings.TrimPrefix(k.reply.String(), prefix)); background != nil {
		color, _ := colorful.MakeColor(background)
		_, _, lightness := color.Hsl()
		e.setDark(lightness < 0.5)
	}
	k.reply = nil
	return msg.String() == `alt+\` || msg.Type == tea.KeyCtrlG
}
