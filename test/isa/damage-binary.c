// Feeds the reader every truncation of a binary, and seeded corruptions of it. What the reader
// accepts is disassembled, written again and run, none of which may crash.
#include "isa/binary.h"
#include "isa/disassemble.h"
#include "lib/run.h"
#include "support/arith.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void drop_output(void *context, const char *bytes, size_t length) {
    (void)context, (void)bytes, (void)length;
}

static void use(Pool *pool, const Program *program, const Machine *machine, bool fast) {
    Text text = {.pool = pool}, bytes = {.pool = pool};
    Diagnostics diagnostics = {.text.pool = pool};
    disassemble_program(program, &text);
    binary_write(program, &bytes);
    if (!binary_read(pool, "copy", bytes.bytes, bytes.length, &diagnostics))
        printf("wrong: a copy was refused: %s", text_string(&diagnostics.text));

    DeviceOptions options = {.fast = fast,
                             .jobs = 1,
                             .max_instructions = 1000,
                             .max_memory = 1 << 20,
                             .write = drop_output};
    Run run = {program, .machine = machine};
    if (!run_start(&run, pool, &options, &diagnostics))
        return;
    run_conclude(&run, pool, device_run(run.device, MOMENT_END), &diagnostics);
    device_free(run.device);
}

static bool is_accepted(const char *bytes, size_t length, const Machine *machine, bool fast) {
    Pool *pool = pool_new(NULL);
    Diagnostics diagnostics = {.text.pool = pool};
    // A copy of just the right size, so that a sanitizer sees any read past its end.
    char *exact = memcpy(pool_alloc(pool, length, 1), bytes, length);
    const Program *program = binary_read(pool, "damaged", exact, length, &diagnostics);
    if (program)
        use(pool, program, machine, fast);
    else if (diagnostics.errors != 1)
        printf("wrong: refused with %u errors\n", diagnostics.errors);
    pool_destroy(pool);
    return program != NULL;
}

static void corrupt(char *bytes, size_t length, uint64_t *seed) {
    static const uint32_t edges[] = {0, 1, 2, 3, 255, 256, 0x7fffffff, 0x80000000, 0xffffffff};
    size_t at = splitmix64(seed) % length;
    uint64_t choice = splitmix64(seed);
    if (choice % 4 == 0)
        memcpy(bytes + at / 4 * 4, &edges[choice / 4 % COUNT_OF(edges)], 4);
    else if (choice % 4 == 1)
        bytes[at] = (char)(choice >> 8);
    else
        bytes[at] = (char)(bytes[at] ^ 1 << (choice >> 8 & 7));
}

int main(int count, char **arguments) {
    Pool *pool = pool_new(NULL);
    Text file = {.pool = pool};
    Diagnostics diagnostics = {.text.pool = pool};
    Machine machine;
    if (count != 3 || file_read(arguments[1], SIZE_MAX / 2, &file) ||
        !machine_load(pool, "toy", NULL, 0, &machine, &diagnostics) ||
        !is_accepted(file.bytes, file.length, &machine, false)) {
        pool_destroy(pool);
        return 1;
    }
    for (size_t length = 0; length < file.length; length++)
        if (is_accepted(file.bytes, length, &machine, true))
            printf("wrong: the first %zu bytes were accepted\n", length);

    long rounds = strtol(arguments[2], NULL, 10), accepted = 0;
    uint64_t seed = 1;
    for (long round = 0; round < rounds; round++) {
        char *bytes = pool_copy(pool, file.bytes, file.length);
        for (long i = 0; i <= round % 3; i++)
            corrupt(bytes, file.length, &seed);
        accepted += is_accepted(bytes, file.length, &machine, round % 2);
        pool_free(bytes);
    }
    printf("%ld accepted, %ld refused\n", accepted, rounds - accepted);
    pool_destroy(pool);
    return 0;
}
