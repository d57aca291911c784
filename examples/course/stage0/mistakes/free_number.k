kernel main() {
    int a[4];
    free(a[0]);
}
