// Scans, sorts and reductions: threads that work together.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cuda/barrier>
#include <cuda_pipeline.h>
#pragma nv_diag_suppress static_var_with_dynamic_init
namespace cg = cooperative_groups;
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)
#define ALL 0xffffffffu

__global__ void tree_scan(int *data) {
    extern __shared__ int sums[];
    int t = threadIdx.x, n = 2 * blockDim.x;
    sums[2 * t] = data[2 * t], sums[2 * t + 1] = data[2 * t + 1];
    for (int step = 1; step < n; step *= 2) {
        __syncthreads();
        if (int at = (t + 1) * 2 * step - 1; at < n)
            sums[at] += sums[at - step];
    }
    for (int step = n / 4; step > 0; step /= 2) {
        __syncthreads();
        if (int at = (t + 1) * 2 * step - 1; at + step < n)
            sums[at + step] += sums[at];
    }
    __syncthreads();
    data[2 * t] = sums[2 * t], data[2 * t + 1] = sums[2 * t + 1];
}

__global__ void segment_scan(long long *data, int width) {
    long long value = data[THREAD];
    for (int step = 1; step < width; step *= 2) {
        long long below = __shfl_up_sync(ALL, value, step, width);
        if (threadIdx.x % width >= step)
            value += below;
    }
    data[THREAD] = value;
}

__global__ void bitonic_sort(float *keys) {
    __shared__ float held[128];
    unsigned t = threadIdx.x;
    held[t] = keys[t];
    for (unsigned size = 2; size <= 128; size *= 2) {
        for (unsigned stride = size / 2; stride > 0; stride /= 2) {
            __syncthreads();
            float mine = held[t], other = held[t ^ stride];
            __syncthreads();
            held[t] = ((t & size) == 0) == ((t & stride) == 0) ? fminf(mine, other)
                                                               : fmaxf(mine, other);
        }
    }
    keys[t] = held[t];
}

__global__ void radix_sort(unsigned short *keys) {
    __shared__ unsigned short moved[32];
    unsigned short key = keys[threadIdx.x];
    for (int bit = 0; bit < 16; bit++) {
        unsigned ones = __ballot_sync(ALL, key >> bit & 1), below = (1u << threadIdx.x) - 1;
        moved[key >> bit & 1 ? __popc(~ones) + __popc(ones & below) : __popc(~ones & below)] = key;
        __syncwarp();
        key = moved[threadIdx.x];
        __syncwarp();
    }
    keys[threadIdx.x] = key;
}

__global__ void histogram(const uchar4 *pixels, int count, unsigned *bins) {
    __shared__ unsigned local[16];
    if (threadIdx.x < 16)
        local[threadIdx.x] = 0;
    __syncthreads();
    for (int i = THREAD; i < count; i += gridDim.x * blockDim.x) {
        uchar4 p = pixels[i];
        atomicAdd(&local[(p.x + p.y + p.z + p.w) / 64], 1);
    }
    __syncthreads();
    if (threadIdx.x < 16)
        atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

__global__ void group_sums(const int *in, int *warps, float *eights) {
    cg::thread_block block = cg::this_thread_block();
    auto warp = cg::tiled_partition<32>(block);
    auto eight = cg::tiled_partition<8>(block);
    int total = cg::reduce(warp, in[THREAD], cg::plus<int>());
    float most = cg::reduce(eight, (float)in[THREAD], cg::greater<float>());
    if (warp.thread_rank() == 0)
        warps[THREAD / 32] = total;
    if (eight.thread_rank() == 0)
        eights[THREAD / 8] = most;
}

// The lanes that take a branch form a group, with gaps in it.
__global__ void odd_sums(const int *in, int *out) {
    if (in[THREAD] % 2) {
        cg::coalesced_group odd = cg::coalesced_threads();
        out[THREAD] = cg::reduce(odd, in[THREAD], cg::plus<int>()) + odd.shfl(in[THREAD], odd.size() - 1);
    }
}

__global__ void count_alike(const int *keys, int *counts) {
    unsigned alike = __match_any_sync(ALL, keys[THREAD]);
    if (threadIdx.x % 32 == __ffs(alike) - 1)
        atomicAdd(&counts[keys[THREAD]], __popc(alike));
}

__device__ unsigned blocks_done;

// The last block to finish adds up the others' sums.
__global__ void grid_sum(const double *in, volatile double *partial, double *total) {
    double sum = in[THREAD];
    for (int step = 16; step > 0; step /= 2)
        sum += __shfl_down_sync(ALL, sum, step);
    if (threadIdx.x != 0)
        return;
    partial[blockIdx.x] = sum;
    __threadfence();
    if (atomicInc(&blocks_done, gridDim.x - 1) == gridDim.x - 1)
        for (unsigned i = 0; i < gridDim.x; i++)
            *total += partial[i];
}

__global__ void block_votes(const int *in, int *out) {
    int big = __syncthreads_count(in[THREAD] > 50), all = __syncthreads_and(in[THREAD] > 1);
    out[THREAD] = big * 8 + all * 4 + __any_sync(ALL, in[THREAD] > 97) * 2 + __all_sync(ALL, in[THREAD] > 1);
}

__global__ void staged_copy(const int4 *in, int4 *out, int n) {
    __shared__ int4 stage[32];
    __pipeline_memcpy_async(&stage[threadIdx.x], &in[threadIdx.x], 16, threadIdx.x < n ? 0 : 8);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    out[threadIdx.x] = stage[31 - threadIdx.x];
}

// Each round, a thread takes a value from the warp before its own. The last warp leaves early.
__global__ void pass_along(const int *in, int *out) {
    __shared__ int held[96];
    __shared__ cuda::barrier<cuda::thread_scope_block> meeting;
    int t = threadIdx.x;
    if (t == 0)
        init(&meeting, blockDim.x);
    __syncthreads();
    cuda::memcpy_async(&held[t], &in[t], sizeof(int), meeting);
    if (t >= 64)
        return meeting.arrive_and_drop();
    for (int round = 0; round < 3; round++) {
        auto token = meeting.arrive();
        out[t] += round;
        meeting.wait(cuda::std::move(token));
        int taken = held[t + 32];
        meeting.arrive_and_wait();
        held[t] += taken;
    }
    out[t] += held[t];
}

__global__ void rotate_grid(int *data) {
    cg::grid_group grid = cg::this_grid();
    for (int round = 0; round < 3; round++) {
        int next = data[(grid.thread_rank() + 40) % grid.size()];
        grid.sync();
        data[grid.thread_rank()] += next;
        grid.sync();
    }
}
