// The layers of a neural network, and the maths library that they lean on.
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

template <class Join> __device__ float across_warp(float value, Join join) {
    for (int step = 16; step > 0; step /= 2)
        value = join(value, __shfl_xor_sync(0xffffffff, value, step));
    return value;
}

__device__ float warp_sum(float value) {
    return across_warp(value, [](float a, float b) { return a + b; });
}

__global__ void softmax(const float *in, float *out, int width) {
    in += blockIdx.x * width, out += blockIdx.x * width;
    float most = -INFINITY, sum = 0;
    for (int i = threadIdx.x; i < width; i += 32)
        most = fmaxf(most, in[i]);
    most = across_warp(most, [](float a, float b) { return fmaxf(a, b); });
    for (int i = threadIdx.x; i < width; i += 32)
        sum += out[i] = expf(in[i] - most);
    sum = warp_sum(sum);
    for (int i = threadIdx.x; i < width; i += 32)
        out[i] /= sum;
}

__global__ void layer_norm(const float *in, const float *gains, float *out, int width) {
    in += blockIdx.x * width, out += blockIdx.x * width;
    float sum = 0, squares = 0;
    for (int i = threadIdx.x; i < width; i += 32)
        sum += __ldcs(&in[i]), squares += in[i] * in[i];
    float mean = warp_sum(sum) / width;
    float scale = rsqrtf(warp_sum(squares) / width - mean * mean + 1e-5f);
    for (int i = threadIdx.x; i < width; i += 32)
        __stcs(&out[i], (in[i] - mean) * scale * gains[i]);
}

// Causal attention with heads of 8, a query to a thread, and a running softmax.
__global__ void attention(const float *q, const float *k, const float *v, float *out) {
    float most = -INFINITY, total = 0, sums[8] = {};
    for (int j = 0; j <= threadIdx.x; j++) {
        float score = 0;
        for (int d = 0; d < 8; d++)
            score += q[threadIdx.x * 8 + d] * k[j * 8 + d];
        score /= sqrtf(8);
        float shrink = __expf(most - fmaxf(most, score));
        most = fmaxf(most, score);
        total = total * shrink + __expf(score - most);
        for (int d = 0; d < 8; d++)
            sums[d] = sums[d] * shrink + __expf(score - most) * v[j * 8 + d];
    }
    for (int d = 0; d < 8; d++)
        out[threadIdx.x * 8 + d] = sums[d] / total;
}

__global__ void gelu(const __nv_bfloat16 *in, float *out) {
    float x = (float)in[THREAD];
    out[THREAD] = (float)__float2bfloat16(0.5f * x * (1 + tanhf(0.7978846f * (x + 0.044715f * x * x * x))));
}

__global__ void half_axpy(const __half2 *x, __half2 *y, float a, __half *total) {
    y[THREAD] = __hmax2(__hfma2(__float2half2_rn(a), x[THREAD], y[THREAD]), __float2half2_rn(0));
    atomicAdd(&total[THREAD % 2], __hgt(x[THREAD].x, x[THREAD].y) ? __half(1) : __half(0));
}

// One 16 x 8 tile of a * b, with b given by columns, on the tensor cores.
__global__ void tensor_tile(const __half *a, const __half *b, float *c) {
    __shared__ __align__(16) __half staged[16][16];
    for (int i = threadIdx.x; i < 256; i += 32)
        staged[i / 16][i % 16] = a[i];
    __syncwarp();
    unsigned x[4], g = threadIdx.x / 4, t = threadIdx.x % 4;
    unsigned row = __cvta_generic_to_shared(&staged[threadIdx.x % 16][threadIdx.x / 16 * 8]);
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3])
                 : "r"(row));
    const unsigned *columns = (const unsigned *)b;
    float d[4] = {1, 1, 1, 1};
    asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
        "{%8, %9}, {%0, %1, %2, %3};"
        : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
        : "r"(x[0]), "r"(x[1]), "r"(x[2]), "r"(x[3]), "r"(columns[g * 8 + t]),
          "r"(columns[g * 8 + t + 4]));
    for (int i = 0; i < 4; i++)
        c[(g + i / 2 * 8) * 8 + 2 * t + i % 2] = d[i];
}

template <class T> __global__ void functions(const T *in, T *out) {
    T x = in[THREAD];
    T results[] = {sin(x * 1000000), exp(x),        log(x),    pow(x, T(2.5)), erf(x / 4),
                   atan2(x, T(2)),   fmod(x, T(0.7)), cbrt(x), round(x * 10)};
    for (int i = 0; i < 9; i++)
        out[THREAD * 9 + i] = results[i];
}
template __global__ void functions(const float *, float *);
template __global__ void functions(const double *, double *);

// Before sm_90, both of these atomics are loops around a compare-and-swap.
__global__ void tally(const int *tokens, __nv_bfloat16 *counts, __nv_bfloat162 *pairs) {
    atomicAdd(&counts[tokens[THREAD]], __float2bfloat16(1));
    atomicAdd(&pairs[tokens[THREAD] / 2], __floats2bfloat162_rn(1, 2));
}
