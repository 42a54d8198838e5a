// A float kernel whose f64 and local memory all come from sinf.
__device__ float height(float x) { return sinf(x); }

__global__ void wave(float* out, float step) {
    out[threadIdx.x] = height(step * threadIdx.x);
}
