kernel main() {
    int a[10];
    free(a);
    print(1);
    free(a);
    print(2);
}
