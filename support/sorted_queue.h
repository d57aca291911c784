// A short queue of numbers, lowest first, that is quick when most join near its end.
#ifndef SUPPORT_SORTED_QUEUE_H
#define SUPPORT_SORTED_QUEUE_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// It creeps along an array, with 0 before it and UINT64_MAX after it.
typedef struct {
    uint64_t *head, *end;
    uint64_t *array, *limit;
} SortedQueue;

// The length of the array, with room to creep, for a queue that holds up to so many.
static inline size_t sorted_queue_room(size_t most) {
    return 2 * most + 16;
}

// The array is all zeros.
static inline SortedQueue sorted_queue_new(uint64_t *array, size_t most) {
    array[1] = UINT64_MAX;
    return (SortedQueue){array + 1, array + 1, array, array + sorted_queue_room(most) - 1};
}

static inline void sorted_queue_add(SortedQueue *queue, uint64_t number) {
    uint64_t *at = queue->end++;
    at[1] = UINT64_MAX;
    for (; at[-1] > number; at--)
        at[0] = at[-1];
    *at = number;
    if (__builtin_expect(queue->end == queue->limit, 0)) {
        size_t count = (size_t)(queue->end - queue->head);
        queue->head = memmove(queue->array + 1, queue->head, (count + 1) * sizeof number);
        queue->end = queue->head + count;
    }
}

// Takes out a number that is in the queue. Gives the one that is then first, or UINT64_MAX.
static inline uint64_t sorted_queue_remove(SortedQueue *queue, uint64_t number) {
    uint64_t *at = queue->head;
    for (uint64_t moving = *at; __builtin_expect(moving != number, 0);) {
        uint64_t next = *++at;
        *at = moving;
        moving = next;
    }
    *queue->head++ = 0;
    return *queue->head;
}

#endif
