// Hopper pipelines in three styles. FAULT plants a mistake in gemm: see model/warp/pipeline's tests.
#include <cuda.h>
#include <cuda/barrier>
#include <stdint.h>

#ifndef FAULT
#define FAULT 0
#endif
#define INLINE __device__ __forceinline__

INLINE uint32_t smem(const void* p) { return __cvta_generic_to_shared(p); }
INLINE void init(uint64_t* bar, int count) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(smem(bar)), "r"(count));
}
INLINE void arrive(uint64_t* bar) { asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(smem(bar))); }
INLINE void expect(uint64_t* bar, int bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(smem(bar)), "r"(bytes));
}
INLINE void wait(uint64_t* bar, int parity) {
    asm volatile("{\n.reg .pred done;\nagain:\nmbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1;\n"
                 "@!done bra again;\n}" ::"r"(smem(bar)), "r"(parity));
}
INLINE void copy(void* to, const void* from, int bytes, uint64_t* bar) {
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];"
                 ::"r"(smem(to)), "l"(from), "r"(bytes), "r"(smem(bar)) : "memory");
}
INLINE uint64_t describe(const void* tile, uint64_t stride, uint64_t swizzle) {
    return (smem(tile) & 0x3FFFF) >> 4 | 1ull << 16 | stride >> 4 << 32 | swizzle << 62;
}
INLINE void product(float (&d)[8], uint64_t a, uint64_t b) {
    asm volatile("wgmma.mma_async.sync.aligned.m64n16k16.f32.f16.f16 {%0,%1,%2,%3,%4,%5,%6,%7}, %8, %9, 1, 1, 1, 0, 0;"
                 : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3]), "+f"(d[4]), "+f"(d[5]), "+f"(d[6]), "+f"(d[7])
                 : "l"(a), "l"(b));
}
INLINE void fence() { asm volatile("wgmma.fence.sync.aligned;"); }
INLINE void commit() { asm volatile("wgmma.commit_group.sync.aligned;"); }
template <int pending> INLINE void drain() { asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(pending) : "memory"); }
INLINE void store(float* out, float (&d)[8]) {
    for (int i = 0; i < 8; ++i) out[i * 512 + threadIdx.x] = d[i];
}

// One warpgroup copies and two multiply, through four stages.
extern "C" __global__ void __launch_bounds__(384, 1) gemm(const char* a, const char* b, float* out, int steps) {
    extern __shared__ __align__(1024) char tiles[];
    __shared__ uint64_t full[4], empty[4];
    char* tileA = tiles + (FAULT == 4 ? 8 : FAULT == 5 ? 256 : 0);
    char* tileB = tiles + 4 * 16384 + 1024;
    if (threadIdx.x < 4) {
        init(&full[threadIdx.x], 1);
        if (FAULT != 3) init(&empty[threadIdx.x], FAULT == 1 ? 3 : 2);
    }
    __syncthreads();
    if (threadIdx.x < 128) {
        asm volatile("setmaxnreg.dec.sync.aligned.u32 24;");
        if (threadIdx.x != 0) return;
#pragma unroll 1
        for (int k = 0; k < steps; ++k) {
            wait(&empty[k % 4], k / 4 & 1 ^ (FAULT != 7));
            expect(&full[k % 4], FAULT == 2 ? 32768 : 16384 + 2048);
            copy(tileA + k % 4 * 16384, a + k * 16384, 16384, &full[k % 4]);
            copy(tileB + k % 4 * 2048, b + k * 2048, 2048, &full[k % 4]);
        }
        return;
    }
    asm volatile("setmaxnreg.inc.sync.aligned.u32 240;");
    float d[8] = {};
#pragma unroll 1
    for (int k = 0, stage = 0, parity = 0; k < steps; ++k) {
        wait(&full[stage], parity);
        uint64_t da = describe(tileA + stage * 16384 + (threadIdx.x / 128 - 1) * 8192, 1024, 1);
        uint64_t db = describe(tileB + stage * 2048, 1024, 1);
        fence();
        for (int i = 0; i < 4; ++i) product(d, da + 2 * i, db + 2 * i);
        commit();
        drain<FAULT == 6>();
        if (threadIdx.x % 128 == 0) arrive(&empty[stage]);
        if (++stage == 4) stage = 0, parity ^= 1;
    }
    asm volatile("bar.sync 1, %0;" ::"n"(FAULT == 8 ? 288 : 256));
    store(out, d);
}

// Two warpgroups take turns at named barriers, in a persistent loop. All lies in one struct, aligned at run time.
struct Storage {
    char tile[3][4096];
    uint64_t full[3], empty[3];
};
extern "C" __global__ void __launch_bounds__(288) ping_pong(const char* a, float* out, int tiles, int steps) {
    extern __shared__ char raw[];
    Storage& s = *reinterpret_cast<Storage*>(reinterpret_cast<uintptr_t>(raw) + 1023 & ~uintptr_t(1023));
    int group = __shfl_sync(~0u, threadIdx.x / 128, 0);
    if (threadIdx.x == 0)
        for (int i = 0; i < 3; ++i) init(&s.full[i], 1), init(&s.empty[i], 128);
    __syncthreads();
    if (group == 1) asm volatile("bar.arrive 1, 256;");
    unsigned k = 0;
    for (int tile = blockIdx.x, turn = 0; tile < tiles; tile += gridDim.x, turn ^= 1) {
        if (group == 2) {
            for (int i = 0; i < steps && threadIdx.x == 256; ++i, ++k) {
                wait(&s.empty[k % 3], k / 3 & 1 ^ 1);
                expect(&s.full[k % 3], 4096);
                copy(s.tile[k % 3], a + k * 4096, 4096, &s.full[k % 3]);
            }
        } else if (group != turn) {
            k += steps;
        } else {
            float d[8] = {};
            asm volatile("bar.sync %0, 256;" ::"r"(1 + group));
            for (int i = 0; i < steps; ++i, ++k) {
                wait(&s.full[k % 3], k / 3 & 1);
                fence();
                product(d, describe(s.tile[k % 3], 256, 3), describe(s.tile[k % 3] + 2048, 512, 2));
                commit();
                drain<0>();
                arrive(&s.empty[k % 3]);
            }
            asm volatile("bar.arrive %0, 256;" ::"r"(2 - group));
            store(out + tile * 4096, d);
        }
    }
}

// The barriers of libcu++, which wait for a token, and a descriptor whose address is a parameter.
extern "C" __global__ void __launch_bounds__(128) with_tokens(const char* a, float* out, uint32_t address) {
    __shared__ alignas(128) char tile[2048];
#pragma nv_diag_suppress static_var_with_dynamic_init
    __shared__ cuda::barrier<cuda::thread_scope_block> ready;
    if (threadIdx.x == 0) init(&ready, FAULT == 9 ? 160 : 128);
    __syncthreads();
    if (threadIdx.x == 0) cuda::memcpy_async(tile, a, cuda::aligned_size_t<16>(2048), ready);
    ready.wait(ready.arrive());
    float d[8] = {};
    fence();
    product(d, describe(tile, 128, 0), (address & 0x3FFFF) >> 4 | 8ull << 16 | 32ull << 32 | 2ull << 62);
    commit();
    drain<0>();
    store(out, d);
}
