package diff_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"ptxview/model/diff"
	"ptxview/parser"
)

func Example() {
	old, _ := parser.Parse("old", strings.NewReader("ld.global.f32 %f1, [%rd1]; neg.f32 %f2, %f1;"))
	new, _ := parser.Parse("new", strings.NewReader("ld.global.nc.f32 %f7, [%rd4]; neg.f32 %f8, %f7;"))
	report, err := diff.Compare(context.Background(), old, new, diff.Options{})
	if err != nil {
		log.Fatal(err)
	}
	alignment, err := report.Functions[0].Align()
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range alignment.Rows {
		_, after := alignment.Excerpts(row)
		fmt.Println(row.Status, after.Text)
		for _, mark := range after.Marks {
			fmt.Println("  new:", mark.In(after.Text))
		}
	}
	// Output:
	// changed ld.global.nc.f32 %f7, [%rd4];
	//   new: .nc
	// same neg.f32 %f8, %f7;
}
