#include "analysis/checker/skim.h"

#include "analysis/checker/screen.h"
#include "analysis/checker/tags.h"

// As much of one warp's access as tags and unset bits need.
static void find_access(const Skim *skim, unsigned warp, Access *restrict access) {
    static const Row no_places;
    const Row *places = skim->places ? &skim->places[warp] : &no_places;
    const uint32_t lowest = skim->lowest, bytes = skim->op->access_bytes;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        access->address.lane[lane] = lowest + places->lane[lane];
    access->mask = skim->acting[warp];
    access->bytes = bytes;
}

// Whether the access has no more to it than its race, and perhaps setting shared memory.
static bool is_plain_access(const RunnerCheck *check, const InstructionFacts *facts,
                            const Skim *skim) {
    const LaunchCheck *launch = check->launch;
    const Instruction *instruction = skim->op->instruction;
    if (launch->care == CARE_HISTORY || launch->has_cas || launch->facts.heap ||
        !facts->is_plain_access)
        return false;
    if (!facts->names_array)
        return true;
    const Operand *offset = &instruction->operands[SLOT_OFFSET];
    if (offset->kind != OPERAND_VARIABLE || instruction->operands[SLOT_A].kind == OPERAND_VARIABLE)
        return false;
    const Variable *array = &check->program->variables.items[offset->index];
    return (uint64_t)(skim->lowest - array->address) + skim->span <= array->bytes;
}

// False, with nothing done, if a load or an atomic may find an unset bit.
static bool skim_access(RunnerCheck *check, WarpCheck *warps, const InstructionFacts *facts,
                        const Skim *skim) {
    const bool is_shared = skim->lowest >= ADDRESS_SHARED, stores = skim->op->kind == KIND_STORE;
    const bool meets_unset = is_shared && warps->block->shared_unset > 0;
    if (meets_unset && (skim->op->access_bytes < 4 || skim->op->kind == KIND_ATOMIC))
        return false;
    Access access;
    FOR_EACH_LANE (warp, meets_unset ? skim->members : 0) {
        if (!skim->acting[warp])
            continue;
        find_access(skim, warp, &access);
        if (unset_access_shared_words(warps->block, &access, access.mask, stores))
            return false;
    }
    const Touch touch = touch_of(facts->access_kind);
    const Range range = {skim->lowest, skim->lowest + skim->span - 1};
    if (screen_range(check, warps->block, touch, facts->range_index, range))
        return true;
    FOR_EACH_LANE (warp, skim->members) {
        if (!skim->acting[warp])
            continue;
        find_access(skim, warp, &access);
        check->warp = &warps[warp];
        tag_visitor(check, is_shared ? SPACE_SHARED : SPACE_GLOBAL)(check, &access, access.mask,
                                                                    touch);
    }
    return true;
}

// A register that a guard has set in some lanes is often read under the same guard.
static bool reads_unset(const WarpCheck *warp, const InstructionFacts *facts, const Op *op,
                        LaneMask active, LaneMask acting) {
    const Operand *guard = &op->instruction->operands[SLOT_GUARD];
    LaneMask unset = guard->kind == OPERAND_REGISTER
                         ? warp->registers[register_row(guard->index)].lanes & active
                         : 0;
    for (unsigned i = 0; i < facts->read_count; i++)
        unset |= warp->registers[facts->read[i]].lanes & acting;
    return unset;
}

// What is so of any of the warps.
typedef struct {
    uint64_t maybe_unset, pointers, held_rows;
    LaneMask at_warp_barrier;
    bool has_pointers_in_memory;
} Summary;

static inline bool skim_one(RunnerCheck *check, WarpCheck *warps, Summary *any, const Skim *skim,
                            const Op *op) {
    const InstructionFacts *facts = &check->facts[op->index];
    const Opcode opcode = op->instruction->opcode;
    const bool is_access = skim->span > 0;
    if (op_is_end(op) || ((any->pointers | any->held_rows) & facts->rows))
        return false;
    // Any of these may be what lets go of a held load.
    if (!facts->is_simple &&
        (any->held_rows || facts->has_unset_names ||
         !(op_touches_memory(op) || opcode == OP_BARRIER || opcode == OP_EXIT)))
        return false;
    FOR_EACH_LANE (i, any->maybe_unset & facts->read_rows ? skim->members : 0)
        if (warps[i].maybe_unset & facts->read_rows &&
            reads_unset(&warps[i], facts, op, skim->active[i], skim->acting[i]))
            return false;
    if (is_access && (any->has_pointers_in_memory || !is_plain_access(check, facts, skim) ||
                      !skim_access(check, warps, facts, skim)))
        return false;
    if (any->maybe_unset & facts->rows && facts->written_count > 0) {
        any->maybe_unset = 0;
        FOR_EACH_LANE (i, skim->members) {
            set_result(&warps[i], facts, skim->acting[i]);
            any->maybe_unset |= warps[i].maybe_unset;
        }
    }
    FOR_EACH_LANE (i, opcode == OP_BARRIER ? skim->members : 0) {
        advance_time(check, 1);
        warps[i].barrier_arrival = skim->acting[i] ? check->time : warps[i].barrier_arrival;
    }
    return true;
}

unsigned runner_check_skims(RunnerCheck *check, const Skim *skim) {
    WarpCheck *warps = &check->blocks.items[skim->warps->block->place]->warps[skim->warps->index];
    Summary any = {0};
    FOR_EACH_LANE (i, skim->members) {
        any.maybe_unset |= warps[i].maybe_unset;
        any.pointers |= warps[i].pointers;
        any.held_rows |= warps[i].held_rows;
        any.at_warp_barrier |= warps[i].at_warp_barrier;
        any.has_pointers_in_memory |= warps[i].has_pointers_in_memory;
    }
    if (check->launch->checks_calls || any.at_warp_barrier)
        return 0;
    unsigned done = 0;
    while (done < skim->length && skim_one(check, warps, &any, skim, skim->op + done))
        done++;
    if (done > 0 && skim->op->instruction->opcode != OP_BARRIER)
        advance_time(check, done * count_lanes(skim->members));
    return done;
}
