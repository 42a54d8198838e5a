// Four versions of one kernel, from slow to fast. Each thread smooths one row of
// 64 samples, forwards and then backwards.

constexpr int kRows = 128;  // in a block
constexpr int kColumns = 64;

__device__ __forceinline__ void smooth(const float* from, float* to) {
  float row[kColumns];
  float level = 0;
#pragma unroll
  for (int i = 0; i < kColumns; i++) {
    level = 0.75f * level + 0.25f * from[i];
    row[i] = level;
  }
#pragma unroll
  for (int i = kColumns - 1; i >= 0; i--) {
    level = 0.75f * level + 0.25f * row[i];
    to[i] = level;
  }
}

// Rows of the tile are kPitch floats apart.
template <int kPitch>
__device__ __forceinline__ void smooth_in_tile(const float* in, float* out) {
  __shared__ float tile[kRows][kPitch];
  int first = blockIdx.x * kRows * kColumns;
#pragma unroll 8
  for (int i = threadIdx.x; i < kRows * kColumns; i += kRows) {
    tile[i / kColumns][i % kColumns] = in[first + i];
  }
  __syncthreads();
  smooth(tile[threadIdx.x], tile[threadIdx.x]);
  __syncthreads();
#pragma unroll 8
  for (int i = threadIdx.x; i < kRows * kColumns; i += kRows) {
    out[first + i] = tile[i / kColumns][i % kColumns];
  }
}

extern "C" __global__ void __launch_bounds__(kRows, 16) direct(const float* in, float* out) {
  int first = (blockIdx.x * kRows + threadIdx.x) * kColumns;
  smooth(in + first, out + first);
}

extern "C" __global__ void __launch_bounds__(kRows, 16) tiled(const float* in, float* out) {
  smooth_in_tile<kColumns>(in, out);
}

extern "C" __global__ void __launch_bounds__(kRows, 16) padded(const float* in, float* out) {
  smooth_in_tile<kColumns + 4>(in, out);
}

extern "C" __global__ void __launch_bounds__(kRows) roomy(const float* in, float* out) {
  smooth_in_tile<kColumns + 4>(in, out);
}
