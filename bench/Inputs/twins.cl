// The benchmark's four kernels in OpenCL C. Each follows its twin in examples/ step for step.
// N comes from the build options.
#pragma OPENCL FP_CONTRACT OFF

#define BLOCK 256
#define TILE 16
#define LIMIT 64

kernel void saxpy(global const float *x, global float *y) {
    int i = get_global_id(0);
    if (i < N)
        y[i] = fma(2.0f, x[i], y[i]);
}

kernel void matmul(global const float *a, global const float *b, global float *c) {
    local float tile_a[TILE][TILE], tile_b[TILE][TILE];
    int x = get_local_id(0), y = get_local_id(1);
    int column = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int start = 0; start < N; start += TILE) {
        tile_a[y][x] = a[row * N + start + x];
        tile_b[y][x] = b[(start + y) * N + column];
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
        for (int k = 0; k < TILE; k++)
            sum = fma(tile_a[y][k], tile_b[k][x], sum);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * N + column] = sum;
}

kernel void mandelbrot(global uchar *image) {
    int column = get_global_id(0), row = get_global_id(1);
    if (column >= N || row >= N)
        return;
    float cx = column * (3.0f / N) - 2.25f, cy = row * (3.0f / N) - 1.5f;
    float x = 0, y = 0;
    int steps = 0;
    for (; steps < LIMIT; steps++) {
        float xx = x * x, yy = y * y;
        if (xx + yy > 4)
            break;
        y = (x + x) * y + cy;
        x = xx - yy + cx;
    }
    image[row * N + column] = steps;
}

kernel void reduce(global const int *x, global int *total) {
    local int sums[BLOCK];
    int i = get_global_id(0), thread = get_local_id(0);
    int sum = i < N ? x[i] : 0;
    sums[thread] = sum;
    for (int partner = BLOCK / 2; partner > 0; partner >>= 1) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (thread < partner) {
            sum += sums[thread + partner];
            sums[thread] = sum;
        }
    }
    if (thread == 0)
        atomic_add(total, sum);
}
