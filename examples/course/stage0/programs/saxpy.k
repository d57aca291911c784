// A comment makes no token.
kernel saxpy(int n, float a, float x[], float y[]) {
    y[threadIdx.x] += a * x[threadIdx.x];
}
