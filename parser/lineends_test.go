package parser

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"

	"pgregory.net/rapid"
)

func TestOnlyTheFirstLineDecidesHowLinesEnd(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rest := rapid.StringMatching(`b[c\r\n]{0,20}`).Draw(t, "rest")
		first := rapid.SampledFrom([]string{"a\r", "a\r\r", "a\n", "a\r\n", "a\r\r\n"}).Draw(t, "first line")
		want := first + rest
		if !strings.Contains(first, "\n") {
			want = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(want)
		}
		for _, r := range []io.Reader{strings.NewReader(first + rest), iotest.OneByteReader(strings.NewReader(first + rest))} {
			if got, err := io.ReadAll(&lineEnds{Reader: r}); string(got) != want || err != nil {
				t.Fatalf("got %q and %v, want %q", got, err, want)
			}
		}
	})
}
