// Every thread takes an array of its own from the heap, to count the primes below its number.
kernel scratch(int counts[]) {
    int n = blockIdx.x * blockDim.x + threadIdx.x;
    int crossed[n];
    for (int i = 0; i < n; i += 1)
        crossed[i] = 0;
    for (int i = 2; i < n; i += 1) {
        if (crossed[i])
            continue;
        counts[n] += 1;
        for (int multiple = i * i; multiple < n; multiple += i)
            crossed[multiple] = 1;
    }
    free(crossed);
}
