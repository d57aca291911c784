#include "asm/regalloc/ranking.h"

#include <stdlib.h>

static int compare_ranked(const void *left, const void *right) {
    const Ranked *a = left, *b = right;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

void ranking_sort(Ranking *ranking) {
    if (ranking->count > 1)
        qsort(ranking->items, ranking->count, sizeof(Ranked), compare_ranked);
}
