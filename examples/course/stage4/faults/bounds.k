kernel shift(int a[]) {
    a[threadIdx.x + 1] = threadIdx.x;
}
