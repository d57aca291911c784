#include "support/pool_block.h"

#include "support/arith.h"

#include <string.h>
#include <sys/mman.h>

static Block *block_of(void *memory) {
    return (Block *)memory - 1;
}

static void unlink_block(Block *block) {
    block->previous->next = block->next;
    block->next->previous = block->previous;
}

static void leave_pool(Block *block) {
    block->next = NULL;
    block_let_go(block);
}

void pool_empty(Pool *pool) {
    Block *block = pool->ring.next;
    while (block != &pool->ring) {
        Block *next = block->next;
        if (block->is_pool)
            pool_empty((Pool *)(block + 1));
        leave_pool(block);
        block = next;
    }
    pool->ring.next = pool->ring.previous = &pool->ring;
}

static Block *new_block(size_t size) {
    Block *block = calloc(1, sizeof(Block) + size);
    if (block)
        *block = (Block){.next = block, .previous = block, .size = size, .holders = 1};
    return block;
}

static size_t checked_size(Pool *pool, size_t count, size_t size) {
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX - sizeof(Block))
        pool_exhausted(pool);
    return bytes;
}

Pool *pool_new(Pool *parent) {
    Block *block = parent ? block_of(NEW(parent, Pool)) : new_block(sizeof(Pool));
    if (!block)
        return NULL;
    block->is_pool = true;
    Pool *pool = (Pool *)(block + 1);
    pool->ring.next = pool->ring.previous = &pool->ring;
    pool->parent = parent;
    return pool;
}

void pool_destroy(Pool *pool) {
    if (!pool)
        return;
    pool_empty(pool);
    pool_free(pool);
}

bool pool_guard(Pool *pool, void (*work)(void *context), void *context) {
    jmp_buf here;
    jmp_buf *outer = pool->guard;
    pool->guard = &here;
    if (setjmp(here) != 0) {
        pool->guard = outer;
        return false;
    }
    work(context);
    pool->guard = outer;
    return true;
}

_Noreturn void pool_exhausted(Pool *pool) {
    for (; pool; pool = pool->parent)
        if (pool->guard)
            longjmp(*pool->guard, 1);
    abort(); // Every entry to the library sets a guard, so this is a bug in the caller.
}

void *pool_alloc(Pool *pool, size_t count, size_t size) {
    Block *block = new_block(checked_size(pool, count, size));
    if (!block)
        pool_exhausted(pool);
    block_link(pool, block);
    return block + 1;
}

static char *alloc_on_boundary(Pool *pool, size_t bytes, size_t boundary) {
    char *memory = pool_alloc(pool, bytes + boundary, 1);
    return memory + (-(uintptr_t)memory & (boundary - 1));
}

void *pool_alloc_aligned(Pool *pool, size_t count, size_t size) {
    return alloc_on_boundary(pool, checked_size(pool, count, size), HOST_LINE_BYTES);
}

void *pool_alloc_dense(Pool *pool, size_t count, size_t size) {
#ifdef MADV_HUGEPAGE // Only a hint, where the host has it.
    enum { HUGE_PAGE = 2 << 20, HALF_PAGE = 2048 };
    size_t bytes = checked_size(pool, count, size);
    if (bytes >= HUGE_PAGE / 4) {
        size_t whole = round_up(bytes, HUGE_PAGE);
        char *memory = alloc_on_boundary(pool, whole, HUGE_PAGE);
        madvise(memory, whole, MADV_HUGEPAGE);
        // A large array from malloc starts just after a page does. On some processors memcpy is
        // three times as slow if its source starts a little earlier in a page than that.
        return whole - bytes >= HALF_PAGE ? memory + HALF_PAGE : memory;
    }
#endif
    return pool_alloc_aligned(pool, count, size);
}

void *pool_resize(Pool *pool, void *memory, size_t count, size_t size) {
    if (!memory)
        return pool_alloc(pool, count, size);
    size_t bytes = checked_size(pool, count, size);
    Block *block = block_of(memory);
    if (block->holders > 1) { // A snapshot needs it to stay where it is.
        void *moved = pool_alloc(pool, bytes, 1);
        memcpy(moved, memory, bytes < block->size ? bytes : block->size);
        pool_free(memory);
        return moved;
    }
    block = realloc(block, sizeof(Block) + bytes);
    if (!block)
        pool_exhausted(pool);
    block->size = bytes;
    block->previous->next = block->next->previous = block;
    return block + 1;
}

void pool_free(void *memory) {
    if (!memory)
        return;
    unlink_block(block_of(memory));
    leave_pool(block_of(memory));
}

void *pool_copy(Pool *pool, const void *bytes, size_t size) {
    void *copy = pool_alloc(pool, size + 1, 1);
    if (size > 0)
        memcpy(copy, bytes, size);
    return copy;
}

char *pool_string(Pool *pool, const char *string) {
    return pool_copy(pool, string, strlen(string));
}
