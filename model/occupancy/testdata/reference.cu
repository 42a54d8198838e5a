// Prints what NVIDIA's own calculator says of many launches on each architecture,
// with the limits that the toolkit's headers give. It needs no GPU.
#include <cstdio>
#include <cuda/devices>
#include <cuda_occupancy.h>

int main() {
  for (int cc : {70, 75, 80, 86, 87, 88, 89, 90, 100, 103, 110, 120, 121}) {
    auto traits = cuda::arch_traits_for(cuda::compute_capability{cc});
    cudaOccDeviceProp gpu;
    gpu.computeMajor = cc / 10;
    gpu.computeMinor = cc % 10;
    gpu.numSms = 1;
    gpu.warpSize = traits.warp_size;
    gpu.maxThreadsPerBlock = traits.max_threads_per_block;
    gpu.maxThreadsPerMultiprocessor = traits.max_threads_per_multiprocessor;
    gpu.regsPerBlock = traits.max_registers_per_block;
    gpu.regsPerMultiprocessor = traits.max_registers_per_multiprocessor;
    gpu.sharedMemPerBlock = traits.max_shared_memory_per_block;
    gpu.sharedMemPerMultiprocessor = traits.max_shared_memory_per_multiprocessor;
    gpu.sharedMemPerBlockOptin = traits.max_shared_memory_per_block_optin;
    gpu.reservedSharedMemPerBlock = traits.reserved_shared_memory_per_block;
    for (int i = 0; i < 5000; i++) {
      int threads = 1 + i * 37 % (i % 2 ? 1024 : 128), shared = i % 5 ? i * 7919 % (1 << (10 + i % 9)) : 0;
      cudaOccFuncAttributes kernel;
      kernel.maxThreadsPerBlock = 1024;
      kernel.numRegs = i * 13 % (i % 3 ? 67 : 256);
      kernel.numBlockBarriers = i % 7 ? 1 : i % 17;
      kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
      kernel.maxDynamicSharedSizeBytes = gpu.sharedMemPerBlockOptin;
      cudaOccDeviceState state;
      cudaOccResult result;
      if (cudaOccMaxActiveBlocksPerMultiprocessor(&result, &gpu, &kernel, &state, threads, shared)) return 1;
      printf("sm_%d %d %d %d %d %d\n", cc, threads, kernel.numRegs, shared, kernel.numBlockBarriers,
             result.activeBlocksPerMultiprocessor);
    }
  }
}
