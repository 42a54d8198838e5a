// Under -maxrregcount=32, a spills, and t stays in local memory because it is indexed at run time.
extern "C" __global__ void k(float* p, int n) {
  float a[48], t[16];
  for (int i = 0; i < 16; i++) t[i] = p[i] * n;
#pragma unroll
  for (int i = 0; i < 48; i++) a[i] = p[threadIdx.x + i * n];
  for (int j = 0; j < n; j++) {
    t[j % 16] += a[3];
#pragma unroll
    for (int i = 0; i < 48; i++) a[i] = a[i] * a[(i + 7) % 48] + t[(j * i) % 16];
  }
#pragma unroll
  for (int i = 0; i < 48; i++) p[threadIdx.x + i * n] = a[i] + t[i % 16];
}
