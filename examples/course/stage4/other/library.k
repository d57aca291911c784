// It has no kernel: caller.s calls it.
int digits(int a, int b, int c, int d, int e, int f, int g, int h, int i) {
    print(a + b + c + d + e + f + g);
    return read_int() * 100 + h * 10 + i;
}
