package scope

import (
	"slices"
	"strings"
)

// The functions that ptxas leaves for the driver to define, by name and by prefix.
var (
	driverNames    = []string{"vprintf", "vfprintf", "malloc", "free", "__assertfail", "__profile", "cudaDeviceSynchronize"}
	driverPrefixes = []string{"__cuda_syscall", "cudaGraph"}
	// Those of dynamic parallelism follow "cnp".
	launchCalls = strings.Fields(`
		CtxSynchronize DeviceGetAttribute DeviceGetName DeviceGetTotalMem EventCreate EventDestroy EventRecord
		FuncGetAttribute GetCacheConfig GetDevice GetDeviceCount GetLastError GetLimit GetParameterBuffer
		GetParameterBufferV2 GetSharedMemConfig LaunchDevice LaunchDeviceV2 SetLastError StreamCreate
		StreamDestroy StreamWaitEvent`)
)

// DriverSupplies reports whether a function needs no definition in any module.
func DriverSupplies(name string) bool {
	call, isLaunchCall := strings.CutPrefix(name, "cnp")
	return slices.Contains(driverNames, name) ||
		isLaunchCall && slices.Contains(launchCalls, call) ||
		slices.ContainsFunc(driverPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}
