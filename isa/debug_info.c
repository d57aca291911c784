#include "isa/debug_info.h"

#include "support/arith.h"

#include <string.h>

static uint64_t times(uint64_t a, uint32_t b) {
    return min_u64(a * b, UINT64_C(1) << 32);
}

uint64_t source_type_elements(const SourceType *type) {
    uint64_t count = 1;
    for (unsigned i = 0; i < type->rank; i++)
        count = times(count, type->dimensions[i]);
    return count;
}

uint64_t source_type_bytes(const Structures *structures, const SourceType *type) {
    uint32_t element = type->pointers    ? 4U << type->has_wide_pointers
                       : type->structure ? structures->items[type->structure - 1].bytes
                                         : type_bytes(type->scalar);
    return times(source_type_elements(type), element);
}

uint64_t source_type_words(const Structures *structures, const SourceType *type) {
    return type->pointers && !type->rank ? 1 : divide_up(source_type_bytes(structures, type), 4);
}

const VariablePlace *source_variable_place(const SourceVariable *variable, uint32_t instruction) {
    if (instruction < variable->first || instruction >= variable->end)
        return NULL;
    size_t low = 0, high = variable->places.count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(variable->places.items[middle].first <= instruction ? &low : &high) = middle;
    }
    return &variable->places.items[low];
}

bool source_type_equal(const SourceType *a, const SourceType *b) {
    return a->scalar == b->scalar && a->structure == b->structure && a->pointers == b->pointers &&
           a->has_wide_pointers == b->has_wide_pointers && a->rank == b->rank &&
           memcmp(a->dimensions, b->dimensions, a->rank * sizeof *a->dimensions) == 0;
}
