package input

import (
	"errors"
	"io"
	"path"
	"slices"
	"strings"

	"ptxview/parser/input/internal/bundle"
)

// bundle reads a zip or a tar archive like a folder.
func (in *intake) bundle(f file, data *io.SectionReader) {
	before := in.modules + in.failures
	members, damage := in.lister.Members(data)
	files := in.filesOf(f, members)
	for i, member := range files {
		in.member(member)
		if f.depth == 0 {
			in.meter.reachShare(int64(i+1), int64(len(files)))
		}
	}
	switch {
	case damage != nil:
		in.unreadable(f, damage)
	case in.modules+in.failures == before && !f.optional:
		in.fail(f.origin, noPTX("the archive holds no PTX file and no binary with PTX"))
	}
}

var errLinkOut = errors.New("the link leads to no file in the archive")

// filesOf returns the members that are worth a look, in the order that a folder has.
func (in *intake) filesOf(f file, members []bundle.Member) (files []file) {
	slices.SortStableFunc(members, func(a, b bundle.Member) int {
		return strings.Compare(strings.ReplaceAll(a.Name, "/", "\x00"), strings.ReplaceAll(b.Name, "/", "\x00"))
	})
	byName := map[string]file{}
	folders := map[string][]string{}
	all := make([]file, len(members))
	for i, m := range members {
		all[i] = f.member(m.Name)
		all[i].size, all[i].unpack, all[i].origin.Modified = m.Size, m.Open, m.Modified.Local()
		byName[m.Name] = all[i]
		folder, name := path.Split(m.Name)
		folders[folder] = append(folders[folder], name)
	}
	stages := map[string]map[string]bool{}
	for folder, names := range folders {
		stages[folder] = tritonStages(names)
	}
	for i, m := range members {
		member := all[i]
		folder, name := path.Split(m.Name)
		_, leadsInside := byName[m.Link]
		metadata := byName[metadataPath(m.Name)]
		switch {
		case stages[folder][name] || strings.Contains("/"+folder, "/.git/"):
			continue
		case m.Link != "" && (leadsInside || !namedAsPTX(name) && !namedAsCode(name)):
			continue
		case m.Link != "":
			member.err = notRead(member.origin, errLinkOut)
		case strings.HasSuffix(name, ".ptx") && metadata.unpack != nil:
			member.origin.Cache = parseCacheEntry(metadata.bytes(&in.allowance, maxMetadata), path.Base(folder))
		}
		files = append(files, member)
	}
	arrange(files)
	return files
}

// member yields what a member of an archive holds, if its name or content says that it matters.
func (in *intake) member(f file) {
	if !in.running() {
		return
	}
	if f.err != nil {
		in.fail(f.origin, f.err)
		return
	}
	found, err := look(f, &in.allowance, in.Thorough)
	f.optional = found != ptx
	switch {
	case err != nil:
		in.unreadable(f, err)
	case found == nothing:
	case f.depth > maxDepth:
		in.unreadable(f, errTooDeep)
	default:
		c, err := f.open(&in.allowance)
		if err != nil {
			in.unreadable(f, err)
			return
		}
		in.read(f, c)
	}
}
