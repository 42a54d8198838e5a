package style_test

import (
	"fmt"

	"ptxview/views/style"
)

// Text from a file cannot act on the terminal.
func ExamplePrintable() {
	fmt.Println(style.Printable("kernel\x1b[2J"))
	// Output: kernel\x1b[2J
}
