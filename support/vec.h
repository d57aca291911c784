// Growable arrays. A zeroed one is empty.
#ifndef SUPPORT_VEC_H
#define SUPPORT_VEC_H

#include "support/pool.h"

#include <stdint.h>
#include <string.h>

#define VEC(Type)                                                                                  \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

typedef VEC(const char *) StringList;
typedef VEC(uint32_t) IndexList;

void *vec_grow(Pool *pool, void *items, size_t *capacity, size_t needed, size_t item_size)
    __attribute__((returns_nonnull));

#define VEC_RESERVE(pool, vec, needed)                                                             \
    ((needed) > (vec)->capacity                                                                    \
         ? (void)((vec)->items = vec_grow(pool, (vec)->items, &(vec)->capacity, needed,            \
                                          sizeof *(vec)->items))                                   \
         : (void)0)

// The value must not itself read or change the array's count.
#define VEC_PUSH(pool, vec, ...)                                                                   \
    (VEC_RESERVE(pool, vec, (vec)->count + 1), (void)((vec)->items[(vec)->count++] = (__VA_ARGS__)))

// These keep the order of the other elements.
#define VEC_INSERT(pool, vec, index, ...)                                                          \
    do {                                                                                           \
        size_t vec_at = (index);                                                                   \
        VEC_RESERVE(pool, vec, (vec)->count + 1);                                                  \
        memmove((vec)->items + vec_at + 1, (vec)->items + vec_at,                                  \
                ((vec)->count++ - vec_at) * sizeof *(vec)->items);                                 \
        (vec)->items[vec_at] = (__VA_ARGS__);                                                      \
    } while (0)

#define VEC_REMOVE(vec, index)                                                                     \
    do {                                                                                           \
        size_t vec_at = (index);                                                                   \
        memmove((vec)->items + vec_at, (vec)->items + vec_at + 1,                                  \
                (--(vec)->count - vec_at) * sizeof *(vec)->items);                                 \
    } while (0)

#define VEC_LAST(vec) (&(vec)->items[(vec)->count - 1])

// Declares `item` as a pointer to each element in turn.
#define VEC_FOR_EACH(item, vec)                                                                    \
    for (__typeof__(&*(vec)->items) item = (vec)->items;                                           \
         item && item != (vec)->items + (vec)->count; item++)

#endif
