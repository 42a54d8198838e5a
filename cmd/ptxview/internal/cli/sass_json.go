package cli

import "ptxview/model/export"

type sassRecord struct {
	export.MachineCode
	Assembled *export.Assembled   `json:"assembled"`
	Loops     []loopShareRecord   `json:"loops"`
	Sources   []sourceShareRecord `json:"sources"`
}

type loopShareRecord struct {
	Line  int `json:"line,omitempty"`
	Depth int `json:"depth"`
	*export.Mix
}

type sourceShareRecord struct {
	Source *export.Source `json:"source"`
	*export.Mix
}

func (l machineListing) record() sassRecord {
	f := l.function
	record := sassRecord{
		MachineCode: export.MachineCode{
			Place: export.PlaceOf(l.origins.Module.Module, f.Line), Name: f.Name, Demangled: f.Names().Full,
			Instructions: []export.MachineInstruction{},
		},
		Assembled: export.AssembledOf(l.Figures), Loops: []loopShareRecord{}, Sources: []sourceShareRecord{},
	}
	for i, in := range l.instructions() {
		_, from := l.origins.At(in.Line)
		record.Instructions = append(record.Instructions, export.MachineInstructionOf(l.Code, i, from))
	}

	for _, loop := range l.SASS.Loops {
		record.Loops = append(record.Loops, loopShareRecord{loop.Line, loop.Depth, export.MixOf(loop.Mix)})
	}
	analysed := l.origins.Function(f)
	if analysed == nil {
		return record
	}
	for _, share := range l.SASS.BySource(analysed) {
		if from := export.SourceOf(share.Location()); from != nil {
			record.Sources = append(record.Sources, sourceShareRecord{from, export.MixOf(share.Mix)})
		}
	}
	return record
}
