// For variables.test, which names its lines. Both nvcc and clang compile it.
#ifdef __clang__
#define __global__ __attribute__((global))
#define __device__ __attribute__((device))
#define __shared__ __attribute__((shared))
#define __forceinline__ inline __attribute__((always_inline))
#define THREAD __nvvm_read_ptx_sreg_tid_x()
struct float4 { float x, y, z, w; };
#else
#include <cuda_fp16.h>
#define THREAD threadIdx.x
#endif

struct Base { short id; };
struct Node : Base { union { float weight; unsigned bits; }; int flags : 3; Node *next; };
__device__ int signs[3] = {-1, 0, 1};
__device__ short grid[2][2] = {{1, 2}, {3, -4}};

__device__ float scale(float value, int by) {
    float scaled = value * by;
    return scaled + value + by;
}

__device__ __forceinline__ int square(int i) {
    return i * i;
}

extern "C" __global__ void kinds(const float *in, float *out, int n) {
    __shared__ float tile[2][2];
    int i = THREAD;
    char below = -3 - i;
    bool large = n > 2;
    long wide = (long)i << 33;
    const int seven = 7;
    int near[3] = {i, i + 1, i + 2};
    float4 v = {1, 2, 3, in[i]};
    Node node;
    node.id = i, node.weight = 0.5f, node.next = &node;
    tile[i / 2][i % 2] = in[i] + 10;
    float sum = 0;
#ifndef __clang__
    __half h = __float2half(1.5f);
#endif
    for (int j = 0; j < n; j++) {
        float i = in[j] * 2;
        sum += i;
    }
    sum = scale(sum, square(i + 2));
    out[i] = sum + below + large + wide + near[n % 3] + v.w + node.weight + tile[0][1] + seven +
             signs[i % 3] + grid[0][i % 2];
}

extern "C" __global__ void paths(volatile int *out, int n) {
    int x = n + 1, y = n * 5;
    for (int round = 0; round < 2; round++) {
        if (round == 0) {
            x = x * 3;
        } else {
            out[0] = 1;
            x = x + n;
        }
    }
    out[1] = x + y;
    x = x * 7;
    out[2] = 1;
}
