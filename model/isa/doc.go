// Package isa holds the PTX instruction set as data, and the one decoder that
// reads it.
//
// Decoding has two steps. [Lookup] decodes a mnemonic such as
// "ld.global.v4.f32" once and interns the result. [Mnemonic.Bind] then matches
// the operands of one statement against the forms that the mnemonic can be.
//
// The table is the embedded text under table/. Each opcode's part is parsed on
// first use, so importing the package costs nothing.
package isa
