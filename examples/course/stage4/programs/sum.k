// Adds up the numbers in its input.
kernel main() {
    int total = 0;
    while (!end_of_input())
        total += read_int();
    print(total);
}
