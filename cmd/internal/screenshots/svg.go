package main

import (
	"cmp"
	"fmt"
	"html"
	"image/color"
	"os"
	"os/exec"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// A cell of DejaVu Sans Mono at 15 pixels, in whole pixels so that frames join.
const (
	cellWidth, cellHeight = 9, 18
	baseline, margin      = 14, 10
)

type palette struct{ text, background string }

var palettes = map[bool]palette{false: {"#d5dbe8", "#171a22"}, true: {"#1f2430", "#ffffff"}}

func hex(c color.Color) string {
	if c == nil {
		return ""
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}

func pngOf(rows [][]uv.Cell, colors palette) ([]byte, error) {
	convert := exec.Command("rsvg-convert")
	convert.Stdin = strings.NewReader(svgOf(rows, colors))
	convert.Stderr = os.Stderr
	return convert.Output()
}

// svgOf places every character on its cell, since renderers round advances.
func svgOf(rows [][]uv.Cell, colors palette) string {
	var shapes, glyphs strings.Builder
	for y, row := range rows {
		for x, cell := range row {
			left, top := margin+x*cellWidth, margin+y*cellHeight
			ink, paper := cmp.Or(hex(cell.Style.Fg), colors.text), cmp.Or(hex(cell.Style.Bg), colors.background)
			if cell.Style.Attrs&uv.AttrReverse != 0 {
				ink, paper = paper, ink
			}
			if paper != colors.background {
				fmt.Fprintf(&shapes, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, left, top, cellWidth, cellHeight, paper)
			}
			if cell.Style.Underline != 0 {
				fmt.Fprintf(&shapes, `<rect x="%d" y="%d" width="%d" height="1" fill="%s"/>`, left, top+baseline+2, cellWidth, ink)
			}
			if strings.TrimSpace(cell.Content) != "" {
				fmt.Fprintf(&glyphs, `<text x="%d" y="%d" fill="%s"%s>%s</text>`, left, top+baseline, ink, emphasis(cell.Style), html.EscapeString(cell.Content))
			}
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="DejaVu Sans Mono" font-size="15">`+
		`<rect width="100%%" height="100%%" rx="8" fill="%s"/>%s%s</svg>`,
		2*margin+len(rows[0])*cellWidth, 2*margin+len(rows)*cellHeight, colors.background, &shapes, &glyphs)
}

func emphasis(style uv.Style) (attributes string) {
	if style.Attrs&uv.AttrBold != 0 {
		attributes += ` font-weight="bold"`
	}
	if style.Attrs&uv.AttrItalic != 0 {
		attributes += ` font-style="italic"`
	}
	if style.Attrs&uv.AttrFaint != 0 {
		attributes += ` opacity="0.55"`
	}
	return attributes
}
