package ncurep

import "google.golang.org/protobuf/encoding/protowire"

// fields steps through a protobuf message.
type fields struct {
	rest    []byte
	damaged bool

	number protowire.Number
	value  uint64 // the bits of a number of any width
	bytes  []byte // of a string or a message
}

// next moves to the next field, and reports whether there is one.
func (f *fields) next() bool {
	if len(f.rest) == 0 || f.damaged {
		return false
	}
	number, kind, size := protowire.ConsumeTag(f.rest)
	if size < 0 {
		f.damaged = true
		return false
	}
	rest := f.rest[size:]
	f.number, f.value, f.bytes = number, 0, nil
	switch kind {
	case protowire.VarintType:
		f.value, size = protowire.ConsumeVarint(rest)
	case protowire.BytesType:
		f.bytes, size = protowire.ConsumeBytes(rest)
	case protowire.Fixed64Type:
		f.value, size = protowire.ConsumeFixed64(rest)
	case protowire.Fixed32Type:
		var bits uint32
		bits, size = protowire.ConsumeFixed32(rest)
		f.value = uint64(bits)
	default:
		size = -1 // Reports have no groups.
	}
	if size < 0 {
		f.damaged = true
		return false
	}
	f.rest = rest[size:]
	return true
}

// find returns a message at its first field of a number, or at none.
func find(message []byte, number protowire.Number) fields {
	for f := (fields{rest: message}); f.next(); {
		if f.number == number {
			return f
		}
	}
	return fields{}
}

func numberIn(message []byte, number protowire.Number) uint64 { return find(message, number).value }

func bytesIn(message []byte, number protowire.Number) []byte { return find(message, number).bytes }
