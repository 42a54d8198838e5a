package layout

import (
	"cmp"
	"slices"
	"sync"

	"ptxview/model"
	"ptxview/model/isa"
	"ptxview/model/scope"
)

// Memory holds the maps of one module. It is safe for concurrent use.
type Memory struct {
	table  *scope.Table
	usages map[*model.Function]*Usage
	shared func() *sharedMemory
	// dynamicAlign is what every kernel's static shared memory is rounded up to.
	dynamicAlign int64
}

// FromOutline returns the usages that a module's outline settles, and the functions
// that need a [Scan]. Given some functions, it leaves out the other kernels.
func FromOutline(m *model.Module, only []*model.Function) (usages []*Usage, unread []*model.Function) {
	wanted := map[*model.Function]bool{}
	for _, f := range only {
		wanted[f] = true
	}
	lent := lendsShared(m)
	for _, f := range m.Functions {
		switch {
		case !f.Defined || len(only) > 0 && f.Kind != model.Func && !wanted[f]:
		case lent || len(f.Variables) > 0:
			unread = append(unread, f)
		default:
			usages = append(usages, &Usage{function: f})
		}
	}
	return usages, unread
}

// lendsShared reports whether a body can get shared memory that it does not declare.
func lendsShared(m *model.Module) bool {
	isShared := func(v *model.Variable) bool { return spaceOf(v) == isa.Shared }
	return slices.ContainsFunc(m.Variables, isShared) || slices.ContainsFunc(m.Functions, func(f *model.Function) bool {
		return f.Kind == model.Func && slices.ContainsFunc(f.Variables, func(v model.Variable) bool { return isShared(&v) })
	})
}

// NewMemory joins the usages of a module's bodies, of which nil ones are skipped.
// A kernel's shared memory needs its own and those of all device functions.
func NewMemory(table *scope.Table, usages []*Usage) *Memory {
	m := Memory{table: table, dynamicAlign: 1}
	for _, v := range table.Module.Variables {
		if isDynamic(v) {
			m.dynamicAlign = max(m.dynamicAlign, dynamicSlot(v).Align)
		}
	}
	return m.With(usages)
}

// With returns the memory of other bodies of the same module, without going through the module again.
func (m Memory) With(usages []*Usage) *Memory {
	m.usages = make(map[*model.Function]*Usage, len(usages))
	var scanned []*Usage
	for _, u := range usages {
		if u != nil && m.usages[u.function] == nil {
			m.usages[u.function] = u
			scanned = append(scanned, u)
		}
	}
	m.shared = sync.OnceValue(func() *sharedMemory { return m.newSharedMemory(scanned) })
	return &m
}

// Local returns a function's own .local variables. The assembler may keep some of
// them in registers, and adds its spills.
func (m *Memory) Local(f *model.Function) Map {
	if u := m.usages[f]; u != nil {
		return u.local()
	}
	return Map{Unknown: f.Defined}
}

// Const returns the module's constant bank.
func (m *Memory) Const() Map { return place(m.definedIn(isa.Const), 0) }

// Global returns the module's global variables. Their addresses are the
// loader's choice, so the offsets only say how they would pack.
func (m *Memory) Global() Map { return place(m.definedIn(isa.Global), 0) }

func (m *Memory) definedIn(space isa.Space) []Slot {
	var all []ranked
	for _, item := range m.table.Module.Items {
		if u := m.usages[item.Function]; u != nil {
			all = m.appendOwn(all, u, space)
		}
		for _, v := range item.Variables {
			if t, _ := isa.LookupType(v.Type); spaceOf(v) == space && v.Linkage != "extern" && t.Class != isa.ClassOpaque {
				all = append(all, rankGlobal(slotOf(v), v, item))
			}
		}
	}
	return inOrder(all)
}

// ranked is a slot with its turn. ptxas places what has linkage first, the
// module's variables before those in bodies, and otherwise follows the text.
// Unused shared variables come last.
type ranked struct {
	Slot
	group    int
	declared int64 // where its item, or its function's first declaration, starts
	column   int
}

const (
	inBody = 1 << iota
	withoutLinkage
	unusedInKernel
	unusedInCallee
	sizedAtLaunch
)

func linkageGroup(linkage string) int {
	if linkage == "" {
		return withoutLinkage
	}
	return 0
}

func rankGlobal(slot Slot, v *model.Variable, item *model.Item) ranked {
	return ranked{slot, linkageGroup(v.Linkage), item.Offset, v.Column}
}

func (m *Memory) appendOwn(all []ranked, u *Usage, space isa.Space) []ranked {
	declared := u.function.Extent.Offset
	if first := m.table.FirstDeclaration(u.function.Name); first != nil {
		declared = first.Offset
	}
	for _, slot := range u.own[space] {
		group := inBody | linkageGroup(u.function.Linkage)
		if slot.Unused && u.function.Kind == model.Entry {
			group = unusedInKernel
		} else if slot.Unused {
			group = unusedInCallee
		}
		all = append(all, ranked{Slot: slot, group: group, declared: declared})
	}
	return all
}

func inOrder(all []ranked) []Slot {
	slices.SortStableFunc(all, func(a, b ranked) int {
		return cmp.Or(a.group-b.group, cmp.Compare(a.declared, b.declared), a.Line-b.Line, a.column-b.column)
	})
	slots := make([]Slot, len(all))
	for i := range all {
		slots[i] = all[i].Slot
	}
	return slots
}
