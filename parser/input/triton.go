package input

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/internal/untrusted"
	"ptxview/model"
)

// Triton keeps each kernel in a folder named for its hash: NAME.ptx, NAME.json
// with the launch settings, and __grp__NAME.json, which lists the files.
const tritonGroupPrefix = "__grp__"

// isTritonStage reports whether a file in a kernel's folder is only an earlier or a
// later stage of its PTX.
func isTritonStage(name string, folder []fs.DirEntry) bool {
	if stem, isCubin := strings.CutSuffix(name, ".cubin"); isCubin {
		return slices.ContainsFunc(folder, func(entry fs.DirEntry) bool { return entry.Name() == stem+".ptx" })
	}
	return slices.Contains([]string{".json", ".source", ".ttir", ".ttgir", ".llir"}, filepath.Ext(name))
}

// tritonSettings shape a kernel's machine code or its launch, and do not show in its PTX.
var tritonSettings = []string{
	"cluster_dims", "enable_fp_fusion", "global_scratch_size", "launch_cooperative_grid", "launch_pdl",
	"maxnreg", "num_ctas", "ptx_options", "tmem_size",
}

// metadataPath returns where Triton would keep the settings of the PTX file at path.
func metadataPath(path string) string { return strings.TrimSuffix(path, ".ptx") + ".json" }

// cacheEntry returns what Triton recorded beside the PTX file at path, or nil.
func cacheEntry(path string) *model.CacheEntry {
	if !strings.HasSuffix(path, ".ptx") {
		return nil
	}
	policy := untrusted.Policy{
		Kind: "a JSON file", Extensions: []string{".json"}, MaxBytes: 1 << 20,
		// A tree of links to a cache has both files in another folder.
		Folders: []string{filepath.Dir(path), filepath.Dir(realPath(path))},
	}
	data, err := policy.Read(metadataPath(path))
	var launch struct {
		Warps  int   `json:"num_warps"`
		Stages int   `json:"num_stages"`
		Shared int64 `json:"shared"`
	}
	var all map[string]any
	if err != nil || json.Unmarshal(data, &launch) != nil || json.Unmarshal(data, &all) != nil || launch.Warps <= 0 {
		return nil
	}
	var settings []string
	for _, name := range tritonSettings {
		if all[name] != nil {
			settings = append(settings, fmt.Sprint(name, "=", all[name]))
		}
	}
	return &model.CacheEntry{
		Hash:        filepath.Base(realPath(filepath.Dir(path))),
		Warps:       launch.Warps,
		Stages:      max(launch.Stages, 0),
		SharedBytes: max(launch.Shared, 0),
		Settings:    strings.Join(settings, ", "),
	}
}
