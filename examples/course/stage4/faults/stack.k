int deeper(int n) {
    return 1 + deeper(n + 1);
}

kernel main() {
    print(deeper(0));
}
