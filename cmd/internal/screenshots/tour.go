package main

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"image/png"
	"maps"
	"os"
	"slices"

	uv "github.com/charmbracelet/ultraviolet"
)

// A step of the recording is one frame: the screen that some keys lead to, above a caption.
// One with no caption is only waited for.
type step struct {
	keys    string
	shows   string
	caption string
}

var tourStart = scene{args: "testdata/filter.ptx:755", width: 112, height: 30, look: "dark"}

var tour = []step{
	{"", "256·tid.x", "A bank conflict is marked as the file opens, with its address, its banks and its cure"},
	{"[W\r\x1b", "sectors", "The kernel before it is uncoalesced: each lane has a sector of its own"},
	{"At", "spill", "Press A to run ptxas, and t to see the four versions side by side"},
	{"jj\r", "spills 344", ""},
	{"p\r", "most first", "Spills are listed by source line, and the margin draws the live registers"},
	{"a", "LDL", "Press a for the machine code that each line became"},
}

// record plays the tour, and writes it as an animated GIF.
func record(binary, path string) error {
	const hundredthsAFrame = 400
	session, err := tourStart.start(binary)
	if err != nil {
		return err
	}
	defer session.Close()
	var film gif.GIF
	for _, s := range tour {
		if err := advance(session, s.keys, s.shows); err != nil {
			return err
		}
		if s.caption == "" {
			continue
		}
		frame, err := frameOf(append(session.Cells(), nil, captionRow(s.caption, tourStart.width)))
		if err != nil {
			return err
		}
		film.Image = append(film.Image, frame)
		film.Delay = append(film.Delay, hundredthsAFrame)
	}
	var encoded bytes.Buffer
	if err := gif.EncodeAll(&encoded, &film); err != nil {
		return err
	}
	return os.WriteFile(path, encoded.Bytes(), 0o644)
}

func captionRow(caption string, width int) []uv.Cell {
	style := uv.Style{Attrs: uv.AttrBold | uv.AttrReverse}
	row := slices.Repeat([]uv.Cell{{Content: " ", Style: style}}, width)
	letters := []rune(caption)
	for i, letter := range letters {
		row[(len(row)-len(letters))/2+i].Content = string(letter)
	}
	return row
}

func frameOf(rows [][]uv.Cell) (*image.Paletted, error) {
	encoded, err := pngOf(rows, palettes[false])
	if err != nil {
		return nil, err
	}
	picture, err := png.Decode(bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	frame := image.NewPaletted(picture.Bounds(), commonestColors(picture))
	draw.Draw(frame, frame.Bounds(), picture, image.Point{}, draw.Src)
	return frame, nil
}

// commonestColors returns as many as a GIF can hold. A fixed palette would tint the theme.
func commonestColors(picture image.Image) (colors color.Palette) {
	counts := map[color.RGBA]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			pixel, _ := color.RGBAModel.Convert(picture.At(x, y)).(color.RGBA)
			counts[pixel]++
		}
	}
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b color.RGBA) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(hex(a), hex(b)))
	})
	for _, c := range ranked[:min(len(ranked), 256)] {
		colors = append(colors, c)
	}
	return colors
}
