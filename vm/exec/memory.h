// The address space: globals, the block's shared memory and each thread's stack.
#ifndef VM_EXEC_MEMORY_H
#define VM_EXEC_MEMORY_H

#include "vm/exec/global.h"

// SPACE_COUNT unless the threads of the launch may touch all the bytes.
Space space_of(const LaunchState *launch, uint32_t address, uint32_t bytes);

// A page holds 128 bytes of the stack of each lane, as 32 rows.
enum { STACK_PAGE_SPAN = 128, STACK_PAGE_ROWS = 32 };

static inline uint32_t stack_page_of(uint32_t address) {
    return (ADDRESS_STACK_TOP - 1 - address) / STACK_PAGE_SPAN;
}

// The word at that address in all 32 stacks; NULL if nothing has touched its page.
static inline Row *stack_row(const Warp *warp, uint32_t address) {
    uint32_t page = stack_page_of(address);
    if (page >= warp->stack_pages.count || !warp->stack_pages.items[page])
        return NULL;
    return &warp->stack_pages.items[page][address / 4 % STACK_PAGE_ROWS];
}

// Gives the address a page. False, with the warp faulted, at the memory limit.
bool stack_reach(Warp *warp, uint32_t address, unsigned lane);
void stack_release(Warp *warp);

// Where a byte is on the host, with the rest of its word. NULL if it is unmapped or in an
// untouched page of the stack.
uint8_t *lane_byte(const Warp *warp, unsigned lane, uint32_t address);
// A byte as the lane would load it now. False if it is unmapped.
bool lane_peek(const Warp *warp, unsigned lane, uint32_t address, uint8_t *byte);

#endif
