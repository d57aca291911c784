// Pages by number, in memory that follows how many there are and not how far apart. Start one as
// all zeros.
#ifndef SUPPORT_PAGE_TABLE_H
#define SUPPORT_PAGE_TABLE_H

#include "support/pool.h"

#include <stdint.h>

typedef struct {
    void *page; // NULL in a slot that is free.
    uint32_t number;
} PageSlot;

typedef struct {
    PageSlot *slots;
    uint32_t count, capacity; // The capacity is 0 or a power of two, and at least twice the count.
} PageTable;

// The slot that has the page, or else the free one that it would take. The table is not empty.
static inline PageSlot *page_table_slot(const PageTable *table, uint32_t number) {
    uint32_t at = (uint32_t)((uint64_t)(number * 0x9e3779b1U) * table->capacity >> 32);
    while (table->slots[at].number != number && table->slots[at].page)
        at = (at + 1) & (table->capacity - 1);
    return &table->slots[at];
}

// NULL if it has not been added.
static inline void *page_table_find(const PageTable *table, uint32_t number) {
    return table->slots ? page_table_slot(table, number)->page : NULL;
}

// Adds a page of so many zero bytes, under a number that has none yet.
void *page_table_add(Pool *pool, PageTable *table, uint32_t number, size_t bytes);
// Frees every page, and leaves the table empty.
void page_table_clear(PageTable *table);

#endif
