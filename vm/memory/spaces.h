// The three address spaces. Every thread sees the same global memory, each block has its own shared
// memory, and each thread has its own stack, which CUDA calls local memory. The address alone says
// which of them a byte is in.
#ifndef VM_MEMORY_SPACES_H
#define VM_MEMORY_SPACES_H

#include "support/page_table.h"
#include "vm/storage/global.h"

// Memory as the threads of one warp see it.
typedef struct {
    const GlobalMemory *globals;
    uint8_t *shared;
    uint32_t shared_bytes, stack_bytes;
    PageTable stack; // Only the pages that have been touched.
} WarpMemory;

// The stacks of a warp are interleaved, so that one word of all 32 makes a row. A page holds 128
// bytes of each.
enum { STACK_PAGE_SPAN = 128, STACK_PAGE_ROWS = 32 };

static inline uint32_t stack_page_of(uint32_t address) {
    return (ADDRESS_STACK_TOP - 1 - address) / STACK_PAGE_SPAN;
}

// The word at that address in all 32 stacks, or NULL if nothing has touched its page.
static inline Row *stack_row(const WarpMemory *memory, uint32_t address) {
    Row *page = page_table_find(&memory->stack, stack_page_of(address));
    return page ? &page[address / 4 % STACK_PAGE_ROWS] : NULL;
}

// A page counts against the memory limit at a size that is the same on every host.
enum { STACK_PAGE_CHARGE = STACK_PAGE_ROWS * sizeof(Row) + 8 };

static inline void stack_add_page(Pool *pool, WarpMemory *memory, uint32_t address) {
    page_table_add(pool, &memory->stack, stack_page_of(address), STACK_PAGE_ROWS * sizeof(Row));
}

// The space that holds all those bytes, or SPACE_COUNT if any of them is unmapped.
static inline Space space_of(const WarpMemory *memory, uint32_t address, uint32_t bytes) {
    uint64_t end = (uint64_t)address + bytes;
    if (address >= ADDRESS_SHARED && end <= (uint64_t)ADDRESS_SHARED + memory->shared_bytes)
        return SPACE_SHARED;
    if (address >= ADDRESS_STACK_TOP - memory->stack_bytes && end <= ADDRESS_STACK_TOP)
        return SPACE_LOCAL;
    return global_bytes(memory->globals, address, bytes) ? SPACE_GLOBAL : SPACE_COUNT;
}

// The byte that a lane finds at an address, followed by the rest of its word. NULL if it is
// unmapped, or in a page of the stack that nothing has touched.
static inline uint8_t *lane_byte(const WarpMemory *memory, unsigned lane, uint32_t address) {
    Space space = space_of(memory, address, 1);
    if (space == SPACE_SHARED)
        return memory->shared + (address - ADDRESS_SHARED);
    if (space != SPACE_LOCAL)
        return global_bytes(memory->globals, address, 1);
    Row *row = stack_row(memory, address);
    return row ? (uint8_t *)&row->lane[lane] + address % 4 : NULL;
}

#endif
