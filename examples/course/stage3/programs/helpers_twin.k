// The hidden twin of helpers.k: the same work, with other answers.
int twice(int x) {
    return x + x;
}

int clamp(int x, int low, int high) {
    return min(max(x, low), high);
}

int blend(int a, int b) {
    return clamp(twice(a) + b >> 1, -1500, 1300);
}

kernel helpers(int rounds, int out[]) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int x = i;
    for (int k = 0; k < rounds; k += 1)
        x = blend(x, i - twice(k));
    out[i] = x;
}
