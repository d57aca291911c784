// Fuzzes the readers of data files. An input's first byte picks the format, and its second the
// type.
#include "formats/data.h"
#include "test/fuzz/fuzz.h"

#include <string.h>

static const char *const NAMES[] = {"fuzz.csv", "fuzz.txt", "fuzz.npy", "fuzz.pgm", "fuzz.bin"};

static void fuzz_one(Trial *trial) {
    if (trial->length < 2)
        return;
    const char *name = NAMES[trial->bytes[0] % COUNT_OF(NAMES)];
    Type type = trial->bytes[1] % TYPE_E2M1; // No variable has that type, which is the last.
    // Every other input declares a size, which lets a table be read in another way.
    Variable declared = {"x", .type = type, .rank = 1, .dimensions = {trial->length % 2 * 4}};
    DataArray array;
    bool accepted = data_read(trial->pool, name, trial->bytes + 2, trial->length - 2, &declared,
                              NO_SPAN, &trial->diagnostics, &array);
    expect_error_unless(trial, accepted);
    if (!accepted)
        return;

    size_t count = 1;
    for (unsigned i = 0; i < array.rank; i++)
        count *= array.dimensions[i];
    expect(trial, count == array.count && count > 0, "an array has as many elements as its shape");

    Variable variable = {"x", .type = type, .rank = array.rank,
                         .bytes = (uint32_t)(count * type_bytes(type))};
    memcpy(variable.dimensions, array.dimensions, sizeof array.dimensions);
    if (data_write_error(name, &variable))
        return;
    Text saved = {.pool = trial->pool};
    data_write(name, &variable, array.bytes, &saved);
}
