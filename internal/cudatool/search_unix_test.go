//go:build unix

package cudatool

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func install(t *testing.T, path string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, nil, 0o700)); err != nil {
		t.Fatal(err)
	}
	return path
}

// only leaves one variable that leads anywhere, and some toolkits in place of this machine's.
func only(t *testing.T, variable, value string, toolkits ...string) {
	for _, name := range []string{"PATH", "CUDA_HOME", "CUDA_PATH", "VIRTUAL_ENV", "CONDA_PREFIX"} {
		t.Setenv(name, "")
	}
	t.Setenv(variable, value)
	before := systemToolkits
	systemToolkits = toolkits
	t.Cleanup(func() { systemToolkits = before })
}

func TestSearchLooksInEachPlace(t *testing.T) {
	finds := func(want, variable, value string, toolkits ...string) {
		t.Helper()
		only(t, variable, value, toolkits...)
		if got, err := Locate("ptxas", ""); got != want {
			t.Errorf("with %s: got %q and %v, want %q", variable, got, err, want)
		}
	}
	toolkit := t.TempDir()
	installed := install(t, toolkit+"/bin/ptxas")
	finds(installed, "PATH", toolkit+"/bin")
	finds(installed, "CUDA_HOME", toolkit)
	finds(installed, "CUDA_PATH", toolkit)
	finds(installed, "PATH", "", toolkit)
	for _, wheel := range []string{"triton/backends/nvidia", "nvidia/cuda_nvcc", "nvidia/cu13"} {
		environment := t.TempDir() + "/env[1]"
		carried := install(t, environment+"/lib/python3.12/site-packages/"+wheel+"/bin/ptxas")
		finds(carried, "VIRTUAL_ENV", environment, toolkit)
		finds(carried, "CONDA_PREFIX", environment)
		finds(carried, "PATH", filepath.Dir(install(t, environment+"/bin/python3")))
	}

	only(t, "PATH", "")
	if _, err := Locate("ptxas", ""); err == nil || !strings.Contains(err.Error(), "--ptxas-path") {
		t.Errorf("with none anywhere: %v", err)
	}
}
