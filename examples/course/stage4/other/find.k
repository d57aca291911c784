// Exits with the position of its first number among the rest, from 1, or with 255.
kernel main() {
    int wanted = read_int();
    for (int position = 1; !end_of_input(); position += 1)
        if (read_int() == wanted)
            exit(position);
    exit(255);
}
