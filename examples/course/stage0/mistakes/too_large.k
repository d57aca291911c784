kernel k(int out[]) {
    out[0] = 2147483648;
}
