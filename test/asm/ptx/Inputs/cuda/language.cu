// C++ itself: calls, structs, pointers, names and printing.
#include <cassert>
#include <cstdint>
#include <cstdio>

__device__ int steps_to_one(uint64_t n) {
    return n == 1 ? 0 : 1 + steps_to_one(n % 2 ? 3 * n + 1 : n / 2);
}

__device__ __noinline__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__global__ void recurse(int *out) {
    out[threadIdx.x] = 1000 * steps_to_one(threadIdx.x + 1) + fibonacci(threadIdx.x % 10);
}

__device__ double twice(double x, int) { return 2 * x; }
__device__ double shifted(double x, int by) { return x + by; }
__device__ double (*operations[])(double, int) = {twice, shifted};

struct Shape {
    __device__ virtual int area() const = 0;
};
struct Square : Shape {
    int side;
    __device__ Square(int side) : side(side) {}
    __device__ int area() const override { return side * side; }
};
struct Line : Shape {
    __device__ int area() const override { return 0; }
};

__global__ void dispatch(double *out) {
    Square square(threadIdx.x);
    Line line;
    const Shape *shape = threadIdx.x % 3 ? (Shape *)&square : &line;
    out[threadIdx.x] = operations[threadIdx.x % 2](shape->area(), 7);
}

struct Record {
    char tag;
    short count;
    double mass;
    float position[3];
};

__device__ __noinline__ Record moved(Record record, int axis) {
    record.position[axis] += record.tag;
    record.count -= 300;
    record.mass *= 2;
    return record;
}

__global__ void records(float *out) {
    Record record = {(char)-threadIdx.x, (short)threadIdx.x, 1.5, {1, 2, 3}};
    record = moved(moved(record, threadIdx.x % 3), 1);
    out[threadIdx.x] = record.position[0] + 10 * record.position[1] + 100 * record.position[2] +
                       record.count + record.mass;
}

struct View {
    float *data;
    int stride;
    float scale;
};

__global__ void scale_view(View view, signed char offset, bool negate) {
    float &element = view.data[threadIdx.x * view.stride];
    element = (negate ? -element : element) * view.scale + offset;
}

struct Table {
    int entries[4];
};

__global__ void look_up(Table table, int *out) {
    out[threadIdx.x] = table.entries[threadIdx.x % 4];
}

struct Node {
    const Node *next;
    int value;
};
__device__ Node tails[2] = {{nullptr, 1}, {nullptr, 20}};
__device__ Node heads[3] = {{tails + 1, 300}, {nullptr, 4000}, {tails, 50000}};

__global__ void walk_list(int *out) {
    for (const Node *node = &heads[threadIdx.x]; node; node = node->next)
        out[threadIdx.x] += node->value;
}

// The same pointer leads to global, shared or local memory.
__device__ __noinline__ void sort_five(int *values) {
    for (int i = 1; i < 5; i++)
        for (int j = i; j > 0 && values[j - 1] > values[j]; j--) {
            int held = values[j];
            values[j] = values[j - 1], values[j - 1] = held;
        }
}

__global__ void medians(int *in, int *out) {
    __shared__ int shared[32][5];
    int local[5], t = threadIdx.x, *values = t % 3 == 0 ? local : t % 3 == 1 ? shared[t] : in + 5 * t;
    for (int i = 0; i < 5; i++)
        values[i] = in[5 * t + i];
    sort_five(values);
    out[t] = values[2];
}

__global__ void interpret(const unsigned char *code, int length, unsigned *out) {
    unsigned value = threadIdx.x;
    for (int i = 0; i < length; i++) {
        switch ((code[i] + threadIdx.x) % 7) {
        case 0: value += 12345; break;
        case 1: value = __brev(value); break;
        case 2: value = __funnelshift_l(value, value, 5); // Falls through.
        case 3: value ^= value >> 3; break;
        case 4: value = __byte_perm(value, 0, 0x0123); break;
        case 5: continue;
        default: value *= 2654435761u;
        }
        value++;
    }
    out[threadIdx.x] = value;
}

__global__ void modular_power(uint64_t *values, uint64_t modulus) {
    uint64_t base = values[threadIdx.x], result = 1;
    for (int exponent = 77; exponent > 0; exponent /= 2) {
        if (exponent % 2)
            result = (unsigned __int128)result * base % modulus;
        base = (unsigned __int128)base * base % modulus;
    }
    values[threadIdx.x] = result;
}

__global__ void report(int limit) {
    int t = threadIdx.x;
    printf("%d: %5.2f %lld %s %c %04X %hd 100%%\n", t, t / 3.0f, -1LL << (40 + t), t ? "odd" : "even",
           'a' + t, 0xabc + t, 65535 - t);
    printf(t ? "then %llu\n" : "first %llx\n", 255ULL << 32);
    printf("%.1E %G %#o\n", 1500.0, 1e-9, 8);
    assert(t < limit);
}

namespace image {
__device__ float levels[4] = {0.5f, 1.5f};
template <class T, int N> __global__ void fill(T *out) { out[threadIdx.x] = N * levels[1]; }
template __global__ void fill<int, 2>(int *);
template __global__ void fill<float, 3>(float *);
} // namespace image

__global__ void build_lists(int *out) {
    Node *head = nullptr;
    for (int i = 0; i <= threadIdx.x; i++)
        head = new Node{head, i * i};
    __syncthreads();
    for (const Node *node = head, *next; node; node = next) {
        out[threadIdx.x] += node->value, next = node->next;
        delete node;
    }
}

__device__ int lock;

__global__ void take_turns(volatile int *count) {
    while (atomicCAS(&lock, 0, 1) != 0)
        continue;
    *count = *count + 1;
    __threadfence();
    atomicExch(&lock, 0);
}

extern "C" __global__ void allocate(void **out, size_t bytes) {
    *out = malloc(bytes);
}
