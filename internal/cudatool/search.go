package cudatool

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
)

// Searched is how messages name the places of [Search].
const Searched = "on PATH, under CUDA_HOME or CUDA_PATH, in the active Python environment, or in /usr/local/cuda"

// systemToolkits are where installers put CUDA.
var systemToolkits = []string{"/usr/local/cuda", "/opt/cuda"}

// wheels are the folders, under site-packages, in which Python packages carry the tools:
// NVIDIA's own for CUDA 13 and for CUDA 12, and then Triton.
var wheels = []string{"nvidia/cu[0-9]*", "nvidia/cuda_nvcc", "triton/backends/nvidia", "triton/third_party/cuda"}

// Search looks for one of NVIDIA's programs: first where the user has pointed, and then
// where it is installed without that.
func Search(name string) (string, bool) {
	if path, err := exec.LookPath(name); err == nil {
		return path, true
	}
	folders := []string{os.Getenv("CUDA_HOME"), os.Getenv("CUDA_PATH")}
	for _, environment := range pythonEnvironments() {
		folders = append(folders, wheelsIn(environment)...)
	}
	for _, folder := range append(folders, systemToolkits...) {
		if path, ok := LookIn(folder, name); ok {
			return path, true
		}
	}
	return "", false
}

func pythonEnvironments() []string {
	environments := []string{os.Getenv("VIRTUAL_ENV"), os.Getenv("CONDA_PREFIX")}
	if python, err := exec.LookPath("python3"); err == nil {
		environments = append(environments, filepath.Dir(filepath.Dir(python)))
	}
	return environments
}

func wheelsIn(environment string) (folders []string) {
	if environment == "" {
		return nil
	}
	for _, wheel := range wheels {
		// Debian's pip installs under local, and Windows has no version in the path.
		for _, packages := range []string{"lib/python*/*-packages/", "local/lib/python*/*-packages/", "Lib/site-packages/"} {
			matches, _ := fs.Glob(os.DirFS(environment), packages+wheel)
			for _, match := range matches {
				folders = append(folders, filepath.Join(environment, match))
			}
		}
	}
	return folders
}

// LookIn looks for a tool in a folder, or in the bin folder there.
func LookIn(folder, name string) (string, bool) {
	if folder == "" {
		return "", false
	}
	folder, _ = filepath.Abs(folder)
	for _, path := range []string{filepath.Join(folder, "bin", name), filepath.Join(folder, name)} {
		if path, err := exec.LookPath(path); err == nil {
			return path, true
		}
	}
	return "", false
}
