package input

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"

	"ptxview/model"
)

// Triton keeps each kernel in a folder named for its hash: NAME.ptx, NAME.json
// with the launch settings, and __grp__NAME.json, which lists the files.
const (
	tritonGroupPrefix = "__grp__"
	maxMetadata       = 1 << 20
)

// cacheEntry returns what Triton recorded beside the PTX file at path, or nil.
func cacheEntry(path string) *model.CacheEntry {
	stem, isPTX := strings.CutSuffix(path, ".ptx")
	if info, err := os.Stat(stem + ".json"); !isPTX || err != nil || !info.Mode().IsRegular() {
		return nil
	}
	data, err := os.Open(stem + ".json")
	if err != nil {
		return nil
	}
	defer data.Close() //nolint:errcheck // only read
	var metadata struct {
		Warps  int   `json:"num_warps"`
		Stages int   `json:"num_stages"`
		Shared int64 `json:"shared"`
	}
	if json.NewDecoder(io.LimitReader(data, maxMetadata)).Decode(&metadata) != nil || metadata.Warps <= 0 {
		return nil
	}
	return &model.CacheEntry{
		Hash:  filepath.Base(realPath(filepath.Dir(path))),
		Warps: metadata.Warps, Stages: max(metadata.Stages, 0), SharedBytes: max(metadata.Shared, 0),
	}
}
