#include "vm/fastpath/team/tables.h"

void SIMD_NAME(tables_clear)(Tables *tables) {
    memset(tables, 0, offsetof(Tables, debts));
}

// Finds the range, the lanes that are not zero and a hash.
static void describe(Offsets *offsets) {
    int32_t least = 0, most = 0;
    uint32_t hash = 0, bits = 0;
    mask_fill(&offsets->nonzero, 0);
    for (unsigned warp = 0; warp < offsets->warps; warp++) {
        const Row *row = &offsets->rows[warp];
        offsets->nonzero.warp[warp] = row_nonzero(row);
        hash *= 0x9e3779b1U;
        for (unsigned lane = 0; lane < WARP_LANES; lane++) {
            int32_t offset = (int32_t)row->lane[lane];
            least = offset < least ? offset : least;
            most = offset > most ? offset : most;
            bits |= row->lane[lane];
            hash += row->lane[lane] * (2 * lane + 1);
        }
    }
    offsets->least = least;
    offsets->most = most;
    offsets->bits = bits;
    offsets->hash = hash;
}

const Offsets *SIMD_NAME(offsets_of)(Tables *tables, const Row *rows, size_t stride,
                                     unsigned warps) {
    Offsets *made = &tables->offsets[tables->offset_count + 1];
    made->warps = warps;
    for (unsigned warp = 0; warp < warps; warp++)
        FOR_EACH_VECTOR (at)
            vector_store(&made->rows[warp].lane[at],
                         vector_load(&row_after(rows, warp * stride)->lane[at]) - rows->lane[0]);
    describe(made);
    if (made->least == made->most)
        return tables->offsets;
    uint16_t *bucket = &tables->offset_buckets[bucket_of(made->hash)];
    for (const Offsets *old = &tables->offsets[*bucket]; old->id; old = &tables->offsets[old->next])
        if (old->hash == made->hash && old->warps == warps &&
            memcmp(old->rows, made->rows, warps * sizeof(Row)) == 0)
            return old;
    made->next = *bucket;
    *bucket = made->id = (uint16_t)++tables->offset_count;
    return made;
}
