// The checker keeps nothing about the heap. It reads the bitmap and the headers that malloc keeps
// in the program's own memory, which asm/core/runtime.s describes.
#include "analysis/checker/heap.h"

#include "analysis/checker/wording.h"
#include "isa/values.h"

enum { CELL_BYTES = 16, CELL_WORDS = 4 };

// The words of a header.
enum { HEADER_CELLS = 1, HEADER_BYTES, HEADER_SEAL };

typedef struct {
    const uint8_t *cells, *map;
    uint32_t address, cell_count;
} Heap;

static uint32_t word_of(const Heap *heap, uint32_t cell, unsigned word) {
    return (uint32_t)element_read(TYPE_U32, heap->cells, (size_t)cell * CELL_WORDS + word);
}

static bool is_in_use(const Heap *heap, uint32_t cell) {
    return cell < heap->cell_count && (heap->map[cell / 8] >> cell % 8 & 1);
}

static bool is_header(const Heap *heap, uint32_t cell) {
    return word_of(heap, cell, HEADER_SEAL) == ~(heap->address + cell * CELL_BYTES) &&
           word_of(heap, cell, HEADER_CELLS) == (word_of(heap, cell, HEADER_BYTES) + 31) / 16;
}

// Only a block's last cell can have bytes to spare, so only from there is its header looked for.
static bool is_inside_a_block(const Heap *heap, uint32_t offset, uint32_t bytes) {
    uint32_t cell = offset / CELL_BYTES, first = cell;
    if (!is_in_use(heap, cell) || is_header(heap, cell))
        return false;
    if (is_in_use(heap, cell + 1) && !is_header(heap, cell + 1))
        return true;
    while (first > 0 && !is_header(heap, first))
        first--;
    // In a timed run, the header of a block that is very new may not have arrived.
    return !is_header(heap, first) || cell - first >= word_of(heap, first, HEADER_CELLS) ||
           offset + bytes <= (first + 1) * CELL_BYTES + word_of(heap, first, HEADER_BYTES);
}

void heap_check_access(RunnerCheck *check) {
    const ProgramFacts *facts = &check->launch->facts;
    const Access *access = check->issue->access;
    if (facts->functions[check->issue->op->function].flags & KEEPS_HEAP)
        return;
    const GlobalMemory *memory = check->launch->state->memory;
    Heap heap = {global_bytes(memory, facts->heap->address, facts->heap->bytes),
                 global_bytes(memory, facts->heap_map->address, facts->heap_map->bytes),
                 facts->heap->address, facts->heap->bytes / CELL_BYTES};
    // As with any array, a load or an atomic may have been widened.
    uint32_t bytes = check->issue->op->kind == KIND_STORE ? access->bytes : 1;
    FOR_EACH_LANE (lane, access->lanes[SPACE_GLOBAL]) {
        uint32_t offset = access->address.lane[lane] - heap.address;
        if (offset / CELL_BYTES < heap.cell_count && !is_inside_a_block(&heap, offset, bytes))
            found_outside_blocks(check, lane);
    }
}
