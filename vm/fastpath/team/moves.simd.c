// Moves the values of a team's access, once it is known to be sound.
#include "vm/fastpath/team/team_access.h"

#include "vm/fastpath/team/gather.h"

// Moves a vector of consecutive words from each of `starts`. A store of only some lanes writes the
// others' words back as they were.
ALWAYS_INLINE void move_runs(OpKind kind, uint8_t *memory, const int32_t *starts, size_t apart,
                             Row *row, LaneMask lanes) {
    FOR_EACH_VECTOR (at) {
        uint8_t *run = memory + starts[at / VECTOR_LANES * apart];
        void *to = kind == KIND_LOAD ? (void *)&row->lane[at] : run;
        VectorU32 words = vector_load(kind == KIND_LOAD ? run : (void *)&row->lane[at]);
        vector_store(to,
                     lanes == ALL_LANES ? words : vector_merge(lanes, at, words, vector_load(to)));
    }
}

ALWAYS_INLINE void broadcast(Row *d, const uint8_t *memory, const int32_t *starts, LaneMask lanes) {
    VectorU32 words[ROW_VECTORS];
    FOR_EACH_VECTOR (at)
        words[at / VECTOR_LANES] =
            (VectorU32){0} + read_piece(memory + starts[at / VECTOR_LANES], 4);
    row_write(d, words, lanes);
}

// Some warps of an access.
typedef struct {
    uint8_t *memory;
    const Row *places;
    Data data;
    const TeamMask *acting;
    WarpMask warps;
    bool may_read_idle; // At the places of the idle lanes.
} Lanes;

// Whether each vector of a warp's lanes wants consecutive words.
ALWAYS_INLINE bool is_in_runs(const Row *places, LaneMask mask, unsigned bytes) {
    return mask == ALL_LANES && bytes == 4 && places->lane[1] - places->lane[0] == 4 &&
           steps_by(places, ALL_LANES, (const int32_t *)places->lane, VECTOR_LANES, 4);
}

ALWAYS_INLINE void gather_warps(Lanes lanes, unsigned bytes) {
    enum { FEW = 6 };
    FOR_EACH_WARP (warp, lanes.warps) {
        const LaneMask mask = lanes.acting->warp[warp];
        Row *d = in_warp(lanes.data.d, warp);
        if (is_in_runs(&lanes.places[warp], mask, bytes))
            move_runs(KIND_LOAD, lanes.memory, (const int32_t *)lanes.places[warp].lane,
                      VECTOR_LANES, d, ALL_LANES);
        else if (mask == ALL_LANES)
            gather_all(d, lanes.memory, &lanes.places[warp], ALL_LANES, bytes);
        else if (lanes.may_read_idle && count_lanes(mask) > FEW && bytes <= 4)
            gather_all(d, lanes.memory, &lanes.places[warp], mask, bytes);
        else
            gather_some(d, lanes.memory, &lanes.places[warp], mask, bytes);
    }
}

ALWAYS_INLINE void scatter_warps(Lanes lanes, unsigned bytes) {
    FOR_EACH_WARP (warp, lanes.warps) {
        const LaneMask mask = lanes.acting->warp[warp];
        if (is_in_runs(&lanes.places[warp], mask, bytes))
            move_runs(KIND_STORE, lanes.memory, (const int32_t *)lanes.places[warp].lane,
                      VECTOR_LANES, in_warp(lanes.data.a, warp), ALL_LANES);
        else if (mask == ALL_LANES)
            scatter_all(lanes.memory, &lanes.places[warp], in_warp(lanes.data.a, warp), bytes);
        else
            scatter_some(lanes.memory, &lanes.places[warp], in_warp(lanes.data.a, warp), mask,
                         bytes);
    }
}

#define WITH_CONSTANT_SIZE(bytes, function, ...)                                                   \
    ((bytes) == 4    ? function(__VA_ARGS__, 4)                                                    \
     : (bytes) == 1  ? function(__VA_ARGS__, 1)                                                    \
     : (bytes) == 8  ? function(__VA_ARGS__, 8)                                                    \
     : (bytes) == 16 ? function(__VA_ARGS__, 16)                                                   \
                     : function(__VA_ARGS__, 2))

static void extend_signs(const Op *op, const Lanes *lanes, WarpMask warps) {
    FOR_EACH_WARP (warp,
                   op->access_bytes < 4 && type_table[op->instruction->type].is_signed ? warps : 0)
        access_extend(op->instruction, lanes->acting->warp[warp], in_warp(lanes->data.d, warp));
}

static void gather(const Op *op, const Lanes *lanes) {
    WITH_CONSTANT_SIZE(op->access_bytes, gather_warps, *lanes);
    extend_signs(op, lanes, lanes->warps);
}

static void update(const Runner *runner, const Op *op, const Array *array, const Lanes *lanes) {
    const bool is_global = array->space == SPACE_GLOBAL;
    const Data *data = &lanes->data;
    FOR_EACH_WARP (warp, lanes->warps)
        update_words(op, &(Update){lanes->memory, &lanes->places[warp], in_warp(data->a, warp),
                                   in_warp(data->b, warp),
                                   data->d.first ? in_warp(data->d, warp) : NULL,
                                   lanes->acting->warp[warp], is_global,
                                   is_global && runner->shortcuts->runners > 1});
}

static void save_old_values(const Runner *runner, const Op *op, const Array *array,
                            const Lanes *lanes) {
    FOR_EACH_WARP (warp, lanes->warps) {
        const Row *places = &lanes->places[warp];
        const LaneMask mask = lanes->acting->warp[warp];
        const bool in_runs = is_in_runs(places, mask, op->access_bytes);
        FOR_EACH_LANE (lane, in_runs ? ALL_LANES / ((1U << VECTOR_LANES) - 1) : mask)
            undo_save(runner->launch->memory->undo, array->area, lanes->memory + places->lane[lane],
                      in_runs ? sizeof(VectorU32) : op->access_bytes);
    }
}

static void move(const Runner *runner, const Op *op, const Array *array, const Lanes *lanes) {
    if (array->area)
        save_old_values(runner, op, array, lanes);
    if (op->kind == KIND_LOAD)
        gather(op, lanes);
    else if (op->kind == KIND_STORE)
        WITH_CONSTANT_SIZE(op->access_bytes, scatter_warps, *lanes);
    else
        update(runner, op, array, lanes);
}

void SIMD_NAME(move_lanes)(const Runner *runner, const Op *op, const Array *array, uint8_t *memory,
                           const Row *places, const Data *data, const TeamMask *acting,
                           WarpMask warps) {
    move(runner, op, array, &(Lanes){memory, places, *data, acting, warps, true});
}

ALWAYS_INLINE void pick_in_warps(Lanes lanes, const Plan *plan, unsigned bytes) {
    FOR_EACH_WARP (warp, lanes.warps) {
        VectorU32 words[ROW_VECTORS];
        FOR_EACH_VECTOR (at)
            words[at / VECTOR_LANES] =
                pick(lanes.memory, (uint32_t)plan->starts[warp * ROW_VECTORS + at / VECTOR_LANES],
                     &plan->places[warp].lane[at], bytes);
        row_write(in_warp(lanes.data.d, warp), words, lanes.acting->warp[warp]);
    }
}

// Does the warps in which each vector of lanes is near one place, and gives the others.
static WarpMask load_vectors(const Op *op, const Plan *plan, Lanes lanes, WarpMask runs) {
    const WarpMask warps = lanes.warps, broadcasts = warps & plan->broadcasts;
    for (unsigned word = 0; broadcasts && word < op->result_words; word++)
        FOR_EACH_WARP (warp, broadcasts)
            broadcast(in_warp(lanes.data.d, warp) + word, lanes.memory + 4 * word,
                      &plan->starts[warp * ROW_VECTORS], lanes.acting->warp[warp]);
    FOR_EACH_WARP (warp, runs)
        move_runs(KIND_LOAD, lanes.memory, &plan->starts[warp * ROW_VECTORS], 1,
                  in_warp(lanes.data.d, warp), lanes.acting->warp[warp]);
    lanes.warps = lanes.may_read_idle ? warps & plan->windows : 0;
    if (!lanes.warps)
        return warps & ~(broadcasts | runs);
    if (op->access_bytes == 4)
        pick_in_warps(lanes, plan, 4);
    else
        op->access_bytes == 1 ? pick_in_warps(lanes, plan, 1) : pick_in_warps(lanes, plan, 2);
    extend_signs(op, &lanes, lanes.warps);
    return warps & ~(broadcasts | runs | lanes.warps);
}

// The commonest case: the warps have all their lanes, and are all runs or all broadcasts.
ALWAYS_INLINE void move_whole_warps(const Op *op, const Plan *plan, uint8_t *memory,
                                    const Data data, WarpMask warps) {
    const bool loads = op->kind == KIND_LOAD, runs = plan->runs == warps;
    FOR_EACH_WARP (warp, runs && loads ? warps : 0)
        move_runs(KIND_LOAD, memory, &plan->starts[warp * ROW_VECTORS], 1, in_warp(data.d, warp),
                  ALL_LANES);
    FOR_EACH_WARP (warp, loads ? 0 : warps)
        move_runs(KIND_STORE, memory, &plan->starts[warp * ROW_VECTORS], 1, in_warp(data.a, warp),
                  ALL_LANES);
    for (unsigned word = 0, words = runs ? 0 : op->result_words; word < words; word++)
        FOR_EACH_WARP (warp, warps)
            broadcast(in_warp(data.d, warp) + word, memory + 4 * word,
                      &plan->starts[warp * ROW_VECTORS], ALL_LANES);
}

void SIMD_NAME(move_planned)(const Runner *runner, const Op *op, const Plan *plan,
                             const Array *array, uint8_t *memory, const Data *data,
                             const TeamMask *acting) {
    const WarpMask warps = mask_warps(acting);
    if ((plan->runs == warps || plan->broadcasts == warps) && op->kind != KIND_ATOMIC &&
        !array->area && mask_count(acting) == count_lanes(warps) * WARP_LANES) {
        move_whole_warps(op, plan, memory, *data, warps);
        return;
    }
    const bool may_touch_idle = may_touch_idle_lanes(runner, op, array);
    Lanes lanes = {memory, plan->places, *data, acting, warps, may_touch_idle};
    const WarpMask runs =
        may_touch_idle && op->kind != KIND_ATOMIC && memory - array->memory >= plan->underrun
            ? warps & plan->runs
            : 0;
    if (op->kind == KIND_LOAD) {
        lanes.warps = load_vectors(op, plan, lanes, runs);
    } else if (runs == warps) { // Stores must stay in order of warp.
        FOR_EACH_WARP (warp, runs)
            move_runs(KIND_STORE, memory, &plan->starts[warp * ROW_VECTORS], 1,
                      in_warp(data->a, warp), acting->warp[warp]);
        return;
    }
    if (lanes.warps)
        move(runner, op, array, &lanes);
}
