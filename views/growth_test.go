package views

import (
	"testing"

	"ptxview/testdata/fixture/shapes"
)

func TestKeysGrowWithTheInput(t *testing.T) {
	steps := []string{
		"G k k k k l j", "u", "esc w", "esc h o", "esc enter", "esc esc c", "j G esc", "m", "esc p", "esc i", "esc t", "G esc",
		"!", "G k enter", "esc esc g f i n : l o o p | a d d enter", "j n n n", "G N N", "esc esc / a d d enter", "N esc z z", "y",
	}
	for _, shape := range shapes.All {
		t.Run(shape.Name, func(t *testing.T) {
			costs := func(size int) (allocated []int64) {
				var u *user
				f := file{"k.ptx", shape.Text(size)}
				allocated = append(allocated, shapes.Allocated(func() { u = open(t, 200, 50, f).answer("/", "k").press("esc") }))
				for _, step := range steps {
					allocated = append(allocated, shapes.Allocated(func() { u.press(step) }))
				}
				return allocated
			}
			small, large := costs(shape.Size), costs(shapes.Factor*shape.Size)
			for i, step := range append([]string{"opening"}, steps...) {
				shapes.Linear(t, step, small[i], large[i])
			}
		})
	}
}
