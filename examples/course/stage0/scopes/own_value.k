kernel k(int out[]) {
    int total = total + 1;
}
