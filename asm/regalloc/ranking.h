// Putting things in order by a key.
#ifndef ASM_ALLOC_RANKING_H
#define ASM_ALLOC_RANKING_H

#include "support/vec.h"

// Something to sort. Ties go to the lower index, so that every host gives the same order.
typedef struct {
    uint64_t key;
    uint32_t index;
} Ranked;

typedef VEC(Ranked) Ranking;

void ranking_sort(Ranking *ranking);

#endif
