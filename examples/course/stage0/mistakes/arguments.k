kernel main() {
    print(read_int(10));
}
