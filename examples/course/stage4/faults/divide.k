// Prints the mean of its input, and so divides by zero if there is none.
kernel main() {
    int total = 0;
    int count = 0;
    for (count = 0; !end_of_input(); count += 1)
        total += read_int();
    print(count);
    print(total / count);
}
