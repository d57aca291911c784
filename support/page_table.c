#include "support/page_table.h"

static void grow(Pool *pool, PageTable *table) {
    PageTable old = *table;
    uint32_t capacity = old.capacity > 0 ? 2 * old.capacity : 4;
    *table = (PageTable){NEW_ARRAY(pool, PageSlot, capacity), old.count, capacity};
    for (uint32_t i = 0; i < old.capacity; i++)
        if (old.slots[i].page)
            *page_table_slot(table, old.slots[i].number) = old.slots[i];
    pool_free(old.slots);
}

void *page_table_add(Pool *pool, PageTable *table, uint32_t number, size_t bytes) {
    if (2 * table->count == table->capacity)
        grow(pool, table);
    void *page = pool_alloc(pool, bytes, 1);
    *page_table_slot(table, number) = (PageSlot){page, number};
    table->count++;
    return page;
}

void page_table_clear(PageTable *table) {
    for (uint32_t i = 0; i < table->capacity; i++)
        pool_free(table->slots[i].page);
    pool_free(table->slots);
    *table = (PageTable){0};
}
