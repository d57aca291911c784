// It has no input, and nothing after its exit may run.
void count(int n) {
    if (n == 0)
        exit(0);
    print(n);
    count(n - 1);
}

kernel main() {
    count(3);
    print(-1);
}
