// A program's own function hides a built-in one, and leaves the others as they were.
int malloc(int n) {
    return n + 1;
}

int end_of_input(int free) {
    return 2 * free;
}

kernel main() {
    int exit[2];
    exit[0] = malloc(read_int());
    exit[1] = end_of_input(read_int());
    print(exit[0] * exit[1]);
    free(exit);
}
