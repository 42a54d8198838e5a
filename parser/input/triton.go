package input

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"ptxview/internal/untrusted"
	"ptxview/model"
)

// Triton keeps each kernel in a folder named for its hash: NAME.ptx, NAME.json
// with the launch settings, and __grp__NAME.json, which lists the files.
const tritonGroupPrefix = "__grp__"

// tritonStages returns the files of a kernel's folder that are only an earlier or a
// later stage of its PTX.
func tritonStages(names []string) map[string]bool {
	if !slices.ContainsFunc(names, func(name string) bool { return strings.HasPrefix(name, tritonGroupPrefix) }) {
		return nil
	}
	stages := map[string]bool{}
	for _, name := range names {
		switch extension := filepath.Ext(name); extension {
		case ".json", ".source", ".ttir", ".ttgir", ".llir":
			stages[name] = true
		case ".ptx":
			stages[strings.TrimSuffix(name, extension)+".cubin"] = true
		}
	}
	return stages
}

// tritonSettings shape a kernel's machine code or its launch, and do not show in its PTX.
var tritonSettings = []string{
	"cluster_dims", "enable_fp_fusion", "global_scratch_size", "launch_cooperative_grid", "launch_pdl",
	"maxnreg", "num_ctas", "ptx_options", "tmem_size",
}

const maxMetadata = 1 << 20

// metadataPath returns where Triton would keep the settings of the PTX file at path.
func metadataPath(path string) string { return strings.TrimSuffix(path, ".ptx") + ".json" }

// cacheEntry returns what Triton recorded beside the PTX file at path, or nil.
func cacheEntry(path string) *model.CacheEntry {
	if !strings.HasSuffix(path, ".ptx") {
		return nil
	}
	policy := untrusted.Policy{
		Kind: "a JSON file", Extensions: []string{".json"}, MaxBytes: maxMetadata,
		// A tree of links to a cache has both files in another folder.
		Folders: []string{filepath.Dir(path), filepath.Dir(realPath(path))},
	}
	metadata, err := policy.Read(metadataPath(path))
	if err != nil {
		return nil
	}
	return parseCacheEntry(metadata, filepath.Base(realPath(filepath.Dir(path))))
}

// parseCacheEntry returns nil for JSON that is not Triton's.
func parseCacheEntry(data []byte, hash string) *model.CacheEntry {
	var launch struct {
		Warps  int   `json:"num_warps"`
		Stages int   `json:"num_stages"`
		Shared int64 `json:"shared"`
	}
	var all map[string]any
	if json.Unmarshal(data, &launch) != nil || json.Unmarshal(data, &all) != nil || launch.Warps <= 0 {
		return nil
	}
	var settings []string
	for _, name := range tritonSettings {
		if all[name] != nil {
			settings = append(settings, fmt.Sprint(name, "=", all[name]))
		}
	}
	return &model.CacheEntry{
		Hash:        hash,
		Warps:       launch.Warps,
		Stages:      max(launch.Stages, 0),
		SharedBytes: max(launch.Shared, 0),
		Settings:    strings.Join(settings, ", "),
		Options:     tritonOptions(all),
	}
}

// tritonOptions returns those that Triton gives ptxas for some settings.
func tritonOptions(settings map[string]any) string {
	options, _ := settings["ptx_options"].(string)
	if settings["enable_fp_fusion"] == false {
		return "--fmad=false " + options
	}
	return options
}
