// Stencils, sparse and dense algebra, and graphs.
#include <cstddef>
#define THREAD (blockIdx.x * blockDim.x + threadIdx.x)

__constant__ float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

__global__ void smooth(const float *in, float *out, int n) {
    int i = THREAD;
    if (i >= n)
        return;
    float sum = 0;
    for (int k = -2; k <= 2; k++)
        sum += weights[k + 2] * in[min(max(i + k, 0), n - 1)];
    out[i] = sum;
}

__global__ void heat(const float *in, float *out, int width, int height, float rate) {
    __shared__ float tile[10][10];
    int x = blockIdx.x * 8 + threadIdx.x, y = blockIdx.y * 8 + threadIdx.y;
    for (int i = threadIdx.y * 8 + threadIdx.x; i < 100; i += 64) {
        int gx = blockIdx.x * 8 + i % 10 - 1, gy = blockIdx.y * 8 + i / 10 - 1;
        bool inside = gx >= 0 && gx < width && gy >= 0 && gy < height;
        tile[i / 10][i % 10] = inside ? in[gy * width + gx] : 0;
    }
    __syncthreads();
    int tx = threadIdx.x + 1, ty = threadIdx.y + 1;
    float around = tile[ty - 1][tx] + tile[ty + 1][tx] + tile[ty][tx - 1] + tile[ty][tx + 1];
    if (x < width && y < height)
        out[y * width + x] = tile[ty][tx] + rate * (around - 4 * tile[ty][tx]);
}

__global__ void laplace3d(const double *in, double *out, size_t n) {
    size_t x = threadIdx.x + 1, y = threadIdx.y + 1, z = blockIdx.z + 1, at = (z * n + y) * n + x;
    out[at] = in[at - 1] + in[at + 1] + in[at - n] + in[at + n] + in[at - n * n] + in[at + n * n] -
              6 * in[at];
}

__global__ void edges(const unsigned char *image, unsigned char *out, int width) {
    int at = (threadIdx.y + 1) * width + threadIdx.x + 1;
    short across = image[at + 1] - image[at - 1], down = image[at + width] - image[at - width];
    out[at] = min(abs(across) + abs(down), 255);
}

__global__ void transpose(const int *in, int *out, int n) {
    __shared__ int tile[16][17];
    tile[threadIdx.y][threadIdx.x] =
        in[(blockIdx.y * 16 + threadIdx.y) * n + blockIdx.x * 16 + threadIdx.x];
    __syncthreads();
    out[(blockIdx.x * 16 + threadIdx.y) * n + blockIdx.y * 16 + threadIdx.x] =
        tile[threadIdx.x][threadIdx.y];
}

// Each thread keeps a 4 x 4 tile of the result in registers.
__global__ void __launch_bounds__(64) tiled_matmul(const float *__restrict__ a,
                                                   const float *__restrict__ b, float *c, int n) {
    __shared__ __align__(16) float as[4][32], bs[4][32];
    int tx = threadIdx.x % 8, ty = threadIdx.x / 8;
    float sums[4][4] = {};
    for (int start = 0; start < n; start += 4) {
        for (int i = threadIdx.x; i < 128; i += 64) {
            as[i % 4][i / 4] = a[(blockIdx.y * 32 + i / 4) * n + start + i % 4];
            bs[i / 32][i % 32] = b[(start + i / 32) * n + blockIdx.x * 32 + i % 32];
        }
        __syncthreads();
        for (int k = 0; k < 4; k++) {
            float4 x = *(float4 *)&as[k][ty * 4], y = *(float4 *)&bs[k][tx * 4];
            float xs[] = {x.x, x.y, x.z, x.w}, ys[] = {y.x, y.y, y.z, y.w};
            for (int i = 0; i < 16; i++)
                sums[i / 4][i % 4] += xs[i / 4] * ys[i % 4];
        }
        __syncthreads();
    }
    for (int i = 0; i < 4; i++)
        *(float4 *)&c[(blockIdx.y * 32 + ty * 4 + i) * n + blockIdx.x * 32 + tx * 4] =
            make_float4(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
}

__global__ void sparse_multiply(const int *starts, const int *columns, const double *values,
                                const double *x, double *y, int rows) {
    for (int row = THREAD; row < rows; row += gridDim.x * blockDim.x) {
        double sum = 0;
        for (int at = starts[row]; at < starts[row + 1]; at++)
            sum += values[at] * __ldg(&x[columns[at]]);
        y[row] = sum;
    }
}

// Breadth first from node 0, in one block, which votes on whether to go on.
__global__ void search(const int *starts, const int *neighbours, int *depths) {
    int node = threadIdx.x;
    depths[node] = node == 0 ? 0 : -1;
    for (int depth = 0;; depth++) {
        __syncthreads();
        bool on_frontier = depths[node] == depth;
        if (!__syncthreads_or(on_frontier))
            break;
        for (int at = starts[node]; on_frontier && at < starts[node + 1]; at++)
            atomicCAS(&depths[neighbours[at]], -1, depth + 1);
    }
}

__global__ void shortest_paths(int *distances, int n) {
    int i = threadIdx.y, j = threadIdx.x;
    for (int k = 0; k < n; k++) {
        int through = distances[i * n + k] + distances[k * n + j];
        __syncthreads();
        if (through < distances[i * n + j])
            distances[i * n + j] = through;
        __syncthreads();
    }
}

// The edit distance between two strings of 32, a diagonal at a time.
__global__ void edit_distance(const char *a, const char *b, short *last_row) {
    __shared__ short cost[33][33];
    int i = threadIdx.x + 1;
    cost[i][0] = cost[0][i] = i;
    if (i == 1)
        cost[0][0] = 0;
    for (int diagonal = 2; diagonal <= 64; diagonal++) {
        __syncthreads();
        int j = diagonal - i;
        if (j >= 1 && j <= 32)
            cost[i][j] = min(min(cost[i - 1][j], cost[i][j - 1]) + 1,
                             cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
    }
    __syncthreads();
    last_row[i - 1] = cost[32][i];
}

__global__ void gravity(const float4 *bodies, float *pulls, int n) {
    float4 me = bodies[THREAD];
    float pull = 0;
    for (const float4 *other = bodies; other != bodies + n; other++) {
        float dx = other->x - me.x, dy = other->y - me.y, dz = other->z - me.z;
        float inverse = rsqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
        pull += dx * other->w * inverse * inverse * inverse;
    }
    pulls[THREAD] = pull;
}

__global__ void nearest(const float2 *points, const float2 *centres, int count, int *sizes) {
    float best = INFINITY;
    int chosen = -1;
    for (int i = 0; i < count; i++) {
        float distance = hypotf(points[THREAD].x - centres[i].x, points[THREAD].y - centres[i].y);
        if (distance < best)
            best = distance, chosen = i;
    }
    atomicAdd(&sizes[chosen], 1);
}

__global__ void backwards(const int *last, int *out, long stride) {
    out[threadIdx.x] = (last + 63)[threadIdx.x * stride];
}
