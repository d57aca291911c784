#include "vm/events/counts.h"

#include <string.h>

const char *const slot_use_names[SLOT_USE_COUNT] = {"issued", "memory",  "dependency", "unit",
                                                    "branch", "barrier", "empty"};

void counts_add(Counts *sum, const Counts *more) {
    uint64_t sums[sizeof(Counts) / sizeof(uint64_t)], terms[COUNT_OF(sums)];
    memcpy(sums, sum, sizeof sums);
    memcpy(terms, more, sizeof terms);
    for (size_t i = 0; i < COUNT_OF(sums); i++)
        sums[i] += terms[i];
    memcpy(sum, sums, sizeof sums);
}
