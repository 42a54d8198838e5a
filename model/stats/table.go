package stats

import (
	"slices"

	"ptxview/model/ncu"
	"ptxview/model/ptxas"
	"ptxview/model/warp"
)

// Columns is the kernel table: the columns of every source of figures.
var Columns = slices.Concat(
	writtenColumns(),
	warp.Columns,
	ptxas.Columns,
	ncu.Columns,
)
