// Each kernel runs as <<<2, 64>>>(a zeroed buffer, 4). A line that ends in "finds KIND" is where a
// finding must be listed, and there may be no others.
#define KERNEL extern "C" __global__ void
#define T threadIdx.x
#define ID (blockIdx.x * 64 + threadIdx.x)

struct Tail { int key; char tag; };
struct Gaps { char c; double d; short s; };
struct __align__(16) Point { float x, y, z; };
struct Pair { int first, second; };

KERNEL padding_from_shared(Tail *out, int n) {
    __shared__ Tail s[64];
    s[T].key = n, s[T].tag = 1;
    __syncthreads();
    out[ID] = s[63 - T];
}

KERNEL padding_word_by_word(int *out, int n) {
    __shared__ Gaps s[8];
    if (T < 8)
        s[T].c = 1, s[T].d = 2, s[T].s = n;
    __syncthreads();
    if (T < 48)
        out[ID] = ((int *)s)[T];
}

KERNEL padding_from_stack(Point *out, int n) {
    Point p[2];
    p[T & 1].x = 1, p[T & 1].y = 2, p[T & 1].z = 3;
    out[ID] = p[(T + n) & 1];
}

__device__ __noinline__ Gaps make(int n) {
    Gaps g;
    g.c = n, g.d = n, g.s = n;
    return g;
}

KERNEL padding_from_call(Gaps *out, int n) { out[ID] = make(n); }

KERNEL forgotten_member(Pair *out, int n) {
    __shared__ Pair s[64];
    s[T].first = n;
    __syncthreads();
    out[ID] = s[63 - T]; // finds uninitialized
}

KERNEL last_element_unset(int *out, int n) {
    int a[4];
    for (int i = 0; i < n - 1; i++)
        a[i] = i;
    out[ID] = a[T & 3]; // finds uninitialized
}

KERNEL computes_with_unset(float *out, int n) {
    __shared__ float4 s[64];
    s[T].x = s[T].y = s[T].z = n;
    __syncthreads();
    float4 v = s[63 - T];
    out[ID] = v.x + v.w; // finds uninitialized
}

KERNEL volatile_flag(int *p, int n) {
    volatile int *flag = p;
    if (ID == 0) {
        p[1] = n;
        __threadfence();
        *flag = 1;
    } else if (ID == 64) {
        while (!*flag) {}
        p[2] = p[1];
    }
}

KERNEL volatile_flag_without_fence(int *p, int n) {
    volatile int *flag = p;
    if (ID == 0) { p[1] = n; *flag = 1; } else if (ID == 64) { while (!*flag) {} p[2] = p[1]; } // finds race
}

KERNEL volatile_lanes_in_step(int *out, int n) {
    __shared__ int s[64];
    volatile int *v = s;
    s[T] = n;
    __syncthreads();
    if (T < 32) {
        v[T] += v[T + 32];
        out[ID] = v[T ^ 1]; // finds race
    }
}

__device__ __noinline__ unsigned peek(unsigned *p) { return *p; }

KERNEL guess_in_a_call(unsigned *p, int n) {
    unsigned old = peek(p), guess;
    do
        guess = old, old = atomicCAS(p, guess, guess + n);
    while (old != guess);
}

__device__ __noinline__ void put(int *p, int i) {
    p[i] = 1; // finds bounds
}

KERNEL leaves_shared(int *out, int n) {
    __shared__ int a[4], b[4];
    if (T == 0) {
        put(a, n - 1), put(b, 0), put(b, 3 - n);
        out[ID] = a[3] + b[0];
    }
}

KERNEL leaves_local(int *out, int n) {
    int a[4], b[4];
    for (int i = 0; i < 4; i++)
        a[i] = b[i] = n;
    int *p = T & 1 ? a : b;
    p[T & 1 ? n : 3 - n] = 0; // finds bounds
    out[ID] = a[T & 3] + b[T & 3];
}

#define COPY(to, from) asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(AT(to)), "l"(from) : "memory")
#define AT(p) (unsigned)__cvta_generic_to_shared(p)
#define DO(text) asm volatile(text ::: "memory")

KERNEL copy_groups(int *p, int n) {
    __shared__ int s[2][64];
    COPY(&s[0][T], p); DO("cp.async.commit_group;");
    COPY(&s[1][T], p); DO("cp.async.commit_group;");
    DO("cp.async.wait_group 1;");
    __syncthreads();
    p[1 + ID] = s[0][63 - T];
    p[200 + ID] = s[1][T]; // finds race
    DO("cp.async.wait_all;");
    p[400 + ID] = s[1][T];
}

KERNEL copy_with_mbarrier(int *p, int n) {
    __shared__ int s[64];
    __shared__ long long barrier;
    if (T == 0)
        asm volatile("mbarrier.init.shared.b64 [%0], 64;" ::"r"(AT(&barrier)) : "memory");
    __syncthreads();
    COPY(&s[T], p);
    asm volatile("cp.async.mbarrier.arrive.noinc.shared.b64 [%0];" ::"r"(AT(&barrier)) : "memory");
    __syncthreads();
    p[1 + ID] = s[T]; // finds race
    __syncthreads();
    for (int done = 0; !done;)
        asm volatile("{.reg .pred p; mbarrier.test_wait.parity.shared.b64 p, [%1], 0; selp.b32 %0, 1, 0, p;}"
                     : "=r"(done) : "r"(AT(&barrier)) : "memory");
    p[200 + ID] = s[63 - T];
}
