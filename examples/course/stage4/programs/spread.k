// Reads a count and so many floats, and prints their mean and their standard deviation.
kernel main() {
    int n = read_int();
    float x[n];
    float mean = 0.0;
    for (int i = 0; i < n; i += 1) {
        x[i] = read_float();
        mean += x[i] / float(n);
    }
    float squares = 0.0;
    for (int i = 0; i < n; i += 1)
        squares += (x[i] - mean) * (x[i] - mean);
    print(mean);
    print(sqrt(squares / float(n)));
    free(x);
}
