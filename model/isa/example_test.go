package isa_test

import (
	"fmt"

	"ptxview/model/isa"
)

func ExampleLookup() {
	m := isa.Lookup("ld.global.v4.f32")
	fmt.Println(m.Summary, "-", m.Bits, "bits")
	for _, mod := range m.Modifiers {
		fmt.Println(mod.Text, mod.Role, mod.Implied)
	}
	// Output:
	// Load from memory into registers - 128 bits
	// .global state space false
	// .v4 vector false
	// .f32 type false
	// .weak memory order true
	// .ca cache operation true
}

func ExampleMnemonic_Bind() {
	f32, _ := isa.LookupType("f32")
	register := isa.Arg{Kind: isa.ArgRegister, Type: f32}

	b := isa.Lookup("tanh.approx.f32").Bind([]isa.Arg{register, register})
	fmt.Println(b.MinVersion(), b.Targets())
	fmt.Println(b.Check(700, isa.Target{Number: 70})[0].Message)
	// Output:
	// 7.0 sm_75 or later
	// `tanh.approx.f32` needs sm_75 or later, and the module's target is sm_70
}
