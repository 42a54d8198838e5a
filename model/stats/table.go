package stats

import (
	"slices"

	"ptxview/model/ptxas"
)

// Columns is the kernel table: the columns of every source of figures.
var Columns = slices.Concat(
	writtenColumns(),
	ptxas.Columns,
)
