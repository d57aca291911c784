float half(int n) {
    return 0.5 * n;
}
