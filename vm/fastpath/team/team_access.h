// What the two ways of doing a team's load, store or atomic have in common. Both serve only when
// its lanes are all in one array.
#ifndef VM_FASTPATH_TEAM_TEAM_ACCESS_H
#define VM_FASTPATH_TEAM_TEAM_ACCESS_H

#include "vm/fastpath/team/values.h"

#include "vm/memory/bank_conflicts.h"
#include "vm/memory/coalescing.h"

ALWAYS_INLINE bool is_in_stack(uint64_t address) {
    return address - ADDRESS_SHARED_END < ADDRESS_STACK_TOP - ADDRESS_SHARED_END;
}

// The only one that could hold the address. It has no bytes if there is none.
ALWAYS_INLINE Array array_near(const Runner *runner, const Values *values, const Op *op,
                               uint32_t address) {
    const LaunchState *launch = runner->launch;
    if (is_in_stack(address))
        return (Array){SPACE_LOCAL, ADDRESS_STACK_TOP - values->warps->memory.stack_bytes,
                       .bytes = values->warps->memory.stack_bytes};
    if (address >= ADDRESS_SHARED)
        return (Array){SPACE_SHARED, ADDRESS_SHARED, launch->shared_extent,
                       values->warps->memory.shared, NULL};
    const Region *region = region_before(launch->memory, address);
    if (!region)
        return (Array){.space = SPACE_GLOBAL};
    return (Array){SPACE_GLOBAL, region->address, region->bytes, region->memory,
                   launch->memory->undo && op->kind != KIND_LOAD ? &region->contents->area : NULL};
}

// The sectors or passes of one warp, whose lanes are at those places from `start`.
ALWAYS_INLINE unsigned cost_of(const Runner *runner, const Op *op, Space space, uint32_t start,
                               const Row *places, LaneMask lanes) {
    Row addresses;
    FOR_EACH_VECTOR (at)
        vector_store(&addresses.lane[at], vector_load(&places->lane[at]) + start);
    return space == SPACE_GLOBAL
               ? count_global_sectors(&addresses, lanes)
               : bank_conflict_passes(&addresses, lanes, op->access_bytes,
                                      (unsigned)runner->launch->machine->shared.banks,
                                      (RequestKind)op->kind);
}

ALWAYS_INLINE void count(Counts *counts, const Op *op, OpKind kind, Space space, uint64_t requests,
                         uint64_t lanes, uint64_t cost) {
    count_requests(counts, space, (RequestKind)kind,
                   (Traffic){requests, lanes, lanes * op->access_bytes, cost});
}

// The rows that an access reads and writes, besides its address.
typedef struct {
    SourceRows d, a, b; // An atomic whose result is not wanted may have no `d`.
} Data;

ALWAYS_INLINE Data data_of(Values *values, const Op *op, OpKind kind, const TeamMask *acting) {
    Data data = {.d = {result_row(&values->rows, op->d), values->strides[ROWS_WARP]}};
    if (kind != KIND_LOAD)
        data.a = read_rows(values, op->a, (op->access_bytes + 3U) / 4, acting, values->spare[0]);
    if (kind == KIND_ATOMIC)
        data.b = read_rows(values, op->b, 1, acting, values->spare[1]);
    return data;
}

// Whether, within each vector, those lanes' places go up by so many bytes from its `starts`.
ALWAYS_INLINE bool steps_by(const Row *places, LaneMask lanes, const int32_t *starts, size_t apart,
                            uint32_t step) {
    VectorU32 astray = {0};
    FOR_EACH_VECTOR (at)
        astray |= ((vector_load(&places->lane[at]) - (uint32_t)starts[at / VECTOR_LANES * apart]) ^
                   vector_lane_numbers(0) * step) &
                  vector_from_mask(lanes, at);
    return !vector_any(astray);
}

// Asks the observer, if there is one to ask. The lanes are as a Skim has them.
ALWAYS_INLINE bool may_go_ahead(const Runner *runner, const Values *values, uint32_t lowest,
                                uint32_t span, const Row *places) {
    Skim *skim = values->skim;
    if (!skim)
        return true;
    skim->lowest = lowest;
    skim->span = span;
    skim->places = places;
    const Observer *observer = runner->observers->list[0];
    return observer->skims(observer->context, skim) > 0;
}

// An address as a formula: the first thread's, and the offsets of its two parts.
typedef struct {
    uint64_t first;
    const Offsets *base, *index;
} Address;

// What an index of one word is, before it is extended and scaled.
ALWAYS_INLINE uint32_t inner_index(const Op *op, uint32_t index) {
    return (index << op->instruction->a64.index_shift) + op->instruction->a64.index_addend;
}

// Makes one from its parts. False if one of a single word wraps before .a64 extends it.
ALWAYS_INLINE bool address_of(const Op *op, bool is_a64, Formula base, Formula index,
                              Address *address) {
    *address = (Address){(uint32_t)(base.scalar + (index.scalar << op->scale_shift) + op->offset),
                         base.offsets, index.offsets};
    if (!is_a64)
        return true;
    const A64 a64 = op->instruction->a64;
    address->first = op_address_64(op, base.scalar, index.scalar);
    return (op->team.words[0] == 2 ||
            never_wraps((uint32_t)base.scalar, a64_is_signed(a64, SLOT_BASE), base.offsets, 0)) &&
           (op->team.words[1] == 2 ||
            never_wraps(inner_index(op, (uint32_t)index.scalar), a64_is_signed(a64, SLOT_INDEX),
                        index.offsets, a64.index_shift));
}

ALWAYS_INLINE bool is_uniform(const Address *address) {
    return (address->base->id | address->index->id) == 0;
}

#if defined(__SANITIZE_THREAD__)
#define HAS_THREAD_SANITIZER
#elif defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define HAS_THREAD_SANITIZER
#endif
#endif

// Whether the host may touch words that no acting lane wants, which in a global may be another host
// thread's. To read one and ignore it does no harm, except that ThreadSanitizer would report it.
ALWAYS_INLINE bool may_touch_idle_lanes(const Runner *runner, UNUSED const Op *op,
                                        const Array *array) {
#ifndef HAS_THREAD_SANITIZER
    if (op->kind == KIND_LOAD)
        return true;
#endif
    return !array->area && (array->space == SPACE_SHARED || runner->shortcuts->runners == 1);
}

// The bits of an address that a plan depends on. Moving every lane by whole words changes no bank
// conflict, nor by whole sectors any coalescing. They must also show whether the lanes are aligned.
ALWAYS_INLINE uint32_t phase_bits(const Op *op, bool is_shared) {
    return is_shared ? (op->access_bytes - 1U) | 3 : SECTOR_BYTES - 1;
}

// These two are in plans.simd.c. The first finds a plan for at least those lanes, and the array
// that it is in. It is false if there is none worth making, or any lane is outside.
bool SIMD_NAME(make_shortcut)(Shortcut *shortcut, const Runner *runner, Values *values,
                              const Op *op, const Address *address, const TeamMask *lanes);
// Counts an access by some or all of a plan's lanes, of which `first` is the first thread's
// address.
void SIMD_NAME(count_planned)(Counts *counts, const Runner *runner, const Shortcut *shortcut,
                              uint32_t first, const TeamMask *acting);

// These two are in moves.simd.c. The first moves the values of some or all of a plan's lanes, and
// `memory` is its lowest byte.
void SIMD_NAME(move_planned)(const Runner *runner, const Op *op, const Plan *plan,
                             const Array *array, uint8_t *memory, const Data *data,
                             const TeamMask *acting);

// This one is given the bytes from `memory` to the value of each lane of some warps. Each idle lane
// has the place of one that acts.
void SIMD_NAME(move_lanes)(const Runner *runner, const Op *op, const Array *array, uint8_t *memory,
                           const Row *places, const Data *data, const TeamMask *acting,
                           WarpMask warps);

// In stack.simd.c: for whole words. `places` count from `start`. False if any is in a page that
// nothing has touched.
bool SIMD_NAME(access_stacks)(Runner *runner, const Values *values, const Op *op, uint32_t start,
                              const Row *places, const Data *data, const TeamMask *acting);

// The rows that an address is made of.
typedef struct {
    SourceRows base, index;
} Parts;

// These two are in irregular.simd.c, for addresses that are no formula. They are false, with
// nothing done, unless those are all sound and in one array.
bool SIMD_NAME(access_rows)(Runner *runner, const Values *values, const Op *op, const Parts *parts,
                            const Data *data, const TeamMask *acting);
bool SIMD_NAME(access_anywhere)(Runner *runner, Values *values, const Op *op,
                                const TeamMask *acting);

#endif
