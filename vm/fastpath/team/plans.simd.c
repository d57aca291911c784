// Makes and finds plans. The model measures each warp of a plan once.
#include "vm/fastpath/team/team_access.h"

static unsigned measure(const Runner *runner, const Op *op, Space space, uint32_t start,
                        const Row *places, LaneMask lanes) {
    return cost_of(runner, op, space, start, places, lanes);
}

// Finds where each vector of a warp's lanes would start, if their places went up by so many bytes.
static bool find_starts(Plan *plan, unsigned warp, uint32_t step) {
    int32_t *starts = &plan->starts[warp * ROW_VECTORS];
    const Row *places = &plan->places[warp];
    FOR_EACH_VECTOR (at) {
        LaneMask lanes = plan->acting.warp[warp] >> at & ((1U << VECTOR_LANES) - 1);
        unsigned lane = lanes ? lowest_lane(lanes) : 0;
        starts[at / VECTOR_LANES] = lanes ? (int32_t)(places->lane[at + lane] - lane * step) : 0;
    }
    return steps_by(places, plan->acting.warp[warp], starts, 1, step);
}

// The same, for the lowest place in each vector. False if any lane is beyond the window from there.
static bool find_windows(Plan *plan, unsigned warp) {
    bool fits = true;
    FOR_EACH_VECTOR (at) {
        uint32_t least = UINT32_MAX, most = 0;
        for (const uint32_t *place = &plan->places[warp].lane[at];
             place < &plan->places[warp].lane[at + VECTOR_LANES]; place++) {
            least = *place < least ? *place : least;
            most = *place > most ? *place : most;
        }
        plan->starts[warp * ROW_VECTORS + at / VECTOR_LANES] = (int32_t)least;
        fits &= most - least < WINDOW_BYTES;
    }
    return fits;
}

// Makes a warp's places count from `lowest`.
static void settle_places(Plan *plan, unsigned warp, uint32_t lowest) {
    Row *places = &plan->places[warp];
    const LaneMask acting = plan->acting.warp[warp];
    FOR_EACH_VECTOR (at) {
        const LaneMask own = acting >> at & ((1U << VECTOR_LANES) - 1);
        const uint32_t idle = own ? places->lane[at + lowest_lane(own)] : lowest;
        vector_store(&places->lane[at], vector_merge(acting, at, vector_load(&places->lane[at]),
                                                     (VectorU32){0} + idle) -
                                            lowest);
    }
}

static void make_plan(Plan *plan, const Runner *runner, const Op *op, Space space,
                      const Address *address) {
    int32_t least = INT32_MAX, most = INT32_MIN;
    uint32_t bits = 0, first = (uint32_t)address->first;
    WarpMask warps = mask_warps(&plan->acting);
    FOR_EACH_WARP (warp, warps) {
        Row *places = &plan->places[warp];
        FOR_EACH_VECTOR (at)
            vector_store(&places->lane[at], vector_load(&address->base->rows[warp].lane[at]) +
                                                (vector_load(&address->index->rows[warp].lane[at])
                                                 << op->scale_shift));
        int32_t low = INT32_MAX, high = INT32_MIN;
        FOR_EACH_LANE (lane, plan->acting.warp[warp]) {
            int32_t offset = (int32_t)places->lane[lane];
            low = offset < low ? offset : low;
            high = offset > high ? offset : high;
            bits |= first + places->lane[lane];
        }
        plan->lows[warp] = low;
        plan->ends[warp] = high + op->access_bytes;
        least = low < least ? low : least;
        most = high > most ? high : most;
    }
    plan->is_aligned = bits % op->access_bytes == 0;
    plan->requests = (uint8_t)count_lanes(warps);
    plan->lanes = (uint16_t)mask_count(&plan->acting);
    plan->lowest = least;
    plan->span = (uint32_t)most - (uint32_t)least + op->access_bytes;
    plan->cost = plan->runs = plan->broadcasts = plan->windows = 0;
    FOR_EACH_WARP (warp, warps) {
        const Row *places = &plan->places[warp];
        settle_places(plan, warp, (uint32_t)least);
        plan->lows[warp] = (int32_t)((uint32_t)plan->lows[warp] - (uint32_t)least);
        plan->ends[warp] = (int32_t)((uint32_t)plan->ends[warp] - (uint32_t)least);
        plan->cost +=
            measure(runner, op, space, first + (uint32_t)least, places, plan->acting.warp[warp]);
        if (op->kind == KIND_LOAD && op->access_bytes >= 4 && find_starts(plan, warp, 0))
            plan->broadcasts |= 1U << warp;
        else if (find_starts(plan, warp, 4) && op->access_bytes == 4)
            plan->runs |= 1U << warp;
        else if (find_windows(plan, warp) && op->kind == KIND_LOAD && op->access_bytes <= 4)
            plan->windows |= 1U << warp;
    }
    plan->underrun = 0;
    FOR_EACH_WARP (warp, plan->runs)
        for (unsigned i = warp * ROW_VECTORS; i < (warp + 1) * ROW_VECTORS; i++)
            plan->underrun = plan->starts[i] < -plan->underrun ? -plan->starts[i] : plan->underrun;
}

// Offsets that reach further could overflow a plan's sums.
static bool is_modest(const Offsets *offsets, unsigned shift) {
    int32_t limit = (1 << 29) >> shift;
    return offsets->least > -limit && offsets->most < limit;
}

// NULL if it is not worth making.
static const Plan *find_plan(const Runner *runner, Tables *tables, const Op *op, unsigned debtor,
                             const Address *address, const TeamMask *acting) {
    bool is_shared = (uint32_t)address->first >= ADDRESS_SHARED;
    uint32_t phase = address->first & phase_bits(op, is_shared);
    uint64_t key = address->base->id | (uint64_t)address->index->id << 16 | (uint64_t)phase << 32 |
                   (uint64_t)op->scale_shift << 40 | (uint64_t)op->access_bytes << 48 |
                   (uint64_t)op->kind << 56 | (uint64_t)is_shared << 60;
    uint64_t hash = key + (key >> 29);
    UNROLLED_FOR (unsigned first = 0; first < TEAM_WARPS; first += 2)
        hash = hash * 9 + mask_pair(acting, first);
    uint16_t *bucket = &tables->plan_buckets[bucket_of(hash + (hash >> 32))];
    for (unsigned i = *bucket; i; i = tables->plans[i].next) {
        const Plan *plan = &tables->plans[i];
        if (plan->key == key && masks_equal(&plan->acting, acting)) {
            tables_note_found(tables, debtor);
            return plan;
        }
    }
    if (op->scale_shift > 28 || !is_modest(address->base, 0) ||
        !is_modest(address->index, op->scale_shift) || !tables_admit(tables, debtor))
        return NULL;
    Plan *plan = &tables->plans[++tables->plan_count];
    plan->key = key;
    plan->acting = *acting;
    plan->next = *bucket;
    *bucket = (uint16_t)tables->plan_count;
    make_plan(plan, runner, op, is_shared ? SPACE_SHARED : SPACE_GLOBAL, address);
    return plan;
}

// For when the lanes that act are different each time: the plan for all the team's lanes.
static const Plan *find_whole_plan(const Runner *runner, const Values *values, const Op *op,
                                   const Address *address) {
    TeamMask everyone;
    FOR_EACH_PART (at)
        vector_store(&everyone.warp[at], (VectorU32)(vector_lane_numbers(at) < values->count));
    return find_plan(runner, values->tables, op, op->index + DEBTORS / 2, address, &everyone);
}

bool SIMD_NAME(make_shortcut)(Shortcut *shortcut, const Runner *runner, Values *values,
                              const Op *op, const Address *address, const TeamMask *lanes) {
    static const TeamMask one_lane = {{1}};
    bool is_scalar = op->kind == KIND_LOAD && is_uniform(address) &&
                     (op->access_bytes >= 4 || !type_table[op->instruction->type].is_signed);
    const Plan *plan =
        find_plan(runner, values->tables, op, op->index, address, is_scalar ? &one_lane : lanes);
    if (!plan && !is_scalar)
        plan = find_whole_plan(runner, values, op, address);
    const Array array = array_near(runner, values, op, (uint32_t)address->first);
    if (!plan || !plan->is_aligned || plan->span > array.bytes)
        return false;
    // The first thread need not act, and its address may then be anywhere.
    int64_t lowest = (int64_t)array.address - plan->lowest,
            length = (int64_t)(array.bytes - plan->span);
    if (lowest < 0 || lowest + length > UINT32_MAX ||
        address->first - (uint64_t)lowest > (uint64_t)length)
        return false;
    bool is_shared = array.space == SPACE_SHARED;
    uint32_t bits = is_scalar ? op->access_bytes - 1U : phase_bits(op, is_shared);
    *shortcut = (Shortcut){op,
                           plan,
                           values->tables->launch,
                           address->base->id,
                           address->index->id,
                           {(uint32_t)lowest, (uint32_t)length, bits, address->first & bits},
                           array,
                           is_scalar};
    return true;
}

void SIMD_NAME(count_planned)(Counts *counts, const Runner *runner, const Shortcut *shortcut,
                              uint32_t first, const TeamMask *acting) {
    const Op *op = shortcut->op;
    const Plan *plan = shortcut->plan;
    const Space space = shortcut->array.space;
    const WarpMask warps = mask_warps(acting);
    unsigned cost = 0;
    if (shortcut->is_scalar)
        cost = count_lanes(warps) * plan->cost;
    else if (plan->cost == plan->requests) // A warp that cost one can cost no less.
        cost = count_lanes(warps);
    else if (mask_covers(acting, &plan->acting))
        cost = plan->cost;
    FOR_EACH_WARP (warp, cost ? 0 : warps)
        cost += measure(runner, op, space, first + (uint32_t)plan->lowest, &plan->places[warp],
                        acting->warp[warp]);
    count(counts, op, op->kind, space, count_lanes(warps), mask_count(acting), cost);
}
