// Runs one warp ahead of its time, and records it.
#include "isa/print_format.h"
#include "vm/fastpath/rehearsal/permits.h"
#include "vm/fastpath/warp/find_pattern.h"
#include "vm/fastpath/warp/narrow_moves.h"
#include "vm/fastpath/warp/step.h"
#include "vm/fastpath/warp/word_moves.h"
#include "vm/timing/scoreboard.h"

// The warp is about to do the instruction. Its addresses are counted from `origin`.
ALWAYS_INLINE void announce(const Take *take, const Op *op, LaneMask acting, const Access *access,
                            uint32_t origin) {
    const Warp *warp = take->warp;
    NOTIFY(take->runner->observers, issue,
           &(Issue){0, warp, op, warp->top.lanes, acting, access, origin});
}

// Each of the next two does an access, and writes its Demand where its cue will have it. It gives
// the permit, and has done nothing unless that is ANY_TIME, or is ON_TIME and the access is due.

static Permit access_anyhow(Take *take, const Op *op, LaneMask acting, bool is_due) {
    Runner *runner = take->runner;
    Warp *warp = take->warp;
    const Access *access = &runner->access;
    const Pattern *pattern = SIMD_NAME(resolve_access)(runner, warp, op, acting);
    if (!pattern && warp_resolve_access(runner, warp, op, acting) != WARP_LANES)
        return failed(take, CAUTION_STOPS);
    Permit permit = pattern ? permit_pattern(take, op, op->kind, pattern, access->first)
                            : permit_lanes(take, op, op->kind);
    demand_from(cue_demand(take->end), runner->launch->machine, access);
    if (permit == ANY_TIME && op->kind == KIND_ATOMIC &&
        atomic_takes_turns(runner->launch->machine, op, cue_demand(take->end)->size))
        permit = ON_TIME;
    if (permit == FAILED || (permit == ON_TIME && !is_due))
        return permit;

    announce(take, op, acting, access, 0);
    PendingWrites *pending = runner->pending;
    runner->pending = permit == ON_TIME ? pending : NULL;
    if (op->kind == KIND_ATOMIC) {
        SIMD_NAME(perform_atomic)(runner, warp, op);
    } else if (pattern) {
        SIMD_NAME(perform_access)(runner, warp, op, pattern);
    } else {
        access_count(access, access->kind, &runner->counts);
        warp_perform_access(runner, warp, op);
    }
    runner->pending = pending;
    return warp->state == WARP_FAULTED ? failed(take, CAUTION_STOPS) : permit;
}

// This one is for loads and stores of whole words in one array. It gives 0 for any other.
ALWAYS_INLINE Permit access_words(Take *take, const Op *op, OpKind kind, LaneMask acting) {
    Runner *runner = take->runner;
    Warp *warp = take->warp;
    uint32_t first;
    const Pattern *pattern = find_pattern(runner, warp, op, acting, &first);
    if (!pattern || pattern->space == SPACE_LOCAL)
        return 0;
    Permit permit = permit_pattern(take, op, kind, pattern, first);
    if (permit != ANY_TIME)
        return permit;

    const Access *access = &pattern->access;
    uint8_t *memory;
    if (pattern->space == SPACE_SHARED) {
        memory = shared_memory_at(warp, first);
    } else {
        uint32_t known_bytes = access->consecutive ? WARP_LANES * access->bytes : access->bytes;
        if (kind == KIND_STORE && global_before_span(runner->launch->memory, first, known_bytes) &&
            !access->consecutive)
            return 0;
        memory = access->memory + (first - pattern->range.lowest);
        place_lines(pattern, first, cue_demand(take->end)->lines);
    }
    announce(take, op, acting, access, first);
    cue_demand(take->end)->size = pattern->demand;
    count_pattern(pattern, kind, &runner->counts);
    Row *rows = moved_rows(warp, op, kind);
    for (unsigned word = 0; word < op->access_bytes / 4U; word++)
        move_word(kind, &rows[word], memory + 4 * word, pattern, pattern->spread, acting);
    return ANY_TIME;
}

ALWAYS_INLINE Permit do_access_early(Take *take, const Op *op, LaneMask acting, bool is_due) {
    if (op->kind == KIND_ATOMIC && !op->commutes && !is_due)
        return ON_TIME;
    Permit permit = op->access_bytes < 4 || op->kind == KIND_ATOMIC ? 0
                    : op->kind == KIND_LOAD ? access_words(take, op, KIND_LOAD, acting)
                                            : access_words(take, op, KIND_STORE, acting);
    if (permit && (permit != ON_TIME || !is_due))
        return permit;
    return access_anyhow(take, op, acting, is_due);
}

static inline bool is_print(const Op *op) {
    return op->kind == KIND_OTHER && op->instruction->opcode == OP_PRINT;
}

// A string would be read from memory with no claim.
static bool prints_strings(const Instruction *instruction) {
    const char *cursor = instruction->text, *end = cursor + instruction->text_length;
    for (FormatPiece piece; format_next_piece(&cursor, end, &piece);)
        if (piece.conversion == 's')
            return true;
    return false;
}

// Output cannot be taken back, so none is written while any warp is ahead of the clock. A launch
// that prints early had better start again with no rehearsal.
static bool may_print(const Take *take, const Op *op) {
    enum { EARLY_INSTRUCTIONS = 1 << 15 }; // On its SM.
    rehearsal_wind_down(take->rehearsal);
    return take->runner->counts.warp_instructions > EARLY_INSTRUCTIONS &&
           !prints_strings(op->instruction);
}

// Does the whole run of arithmetic that starts at the op, and gives its last instruction.
ALWAYS_INLINE const Op *compute_all(Runner *runner, Warp *warp, const Op *op) {
    Counts *counts = &runner->counts;
    const Op *stop = warp->top.reconverge_at;
    uint64_t count = 0, flops = 0;
    do {
        op_compute_plain(op, &warp->rows, &warp->top.lanes);
        count++;
        flops += op->flops;
    } while ((++op)->only_computes && op != stop);
    unsigned lanes = count_lanes(warp->top.lanes);
    count_issues(counts, count, count * lanes);
    counts->flops += flops * lanes;
    NOTIFY_TIMING(runner->observers, computed, warp, op - count, (unsigned)count);
    warp_jump(warp, op);
    return op - 1;
}

void SIMD_NAME(rehearse_warp)(Take *take, bool is_due) {
    Runner *runner = take->runner;
    Warp *warp = take->warp;
    const Op *ops = runner->launch->code->ops;
    const uint32_t *full = take->start + RECORDING_WORDS;
    // The result of a pending atomic is not yet in its register.
    bool may_lack_values = runner->pending->has_atomics;
    bool goes_ahead = !rehearsal_is_winding_down(take->rehearsal);
    for (; warp->state == WARP_RUNNING && take->end < full && (is_due || goes_ahead);
         is_due = false) {
        const Op *op = warp->top.pc;
        if (may_lack_values && scoreboard_latest(warp->slot, op, 0) / 2 == NOT_YET_KNOWN)
            break;
        if (op->only_computes && !may_lack_values && goes_ahead) {
            op = compute_all(runner, warp, op);
        } else if (!is_due && (op->reads_clock ||
                               (is_print(op) && acting_lanes(runner, warp, op, warp->top.lanes)))) {
            break;
        } else if (op_touches_memory(op)) {
            LaneMask active = warp->top.lanes, acting = acting_lanes(runner, warp, op, active);
            size_t pending = runner->pending->list.count;
            Permit permit = acting ? do_access_early(take, op, acting, is_due) : ANY_TIME;
            if (permit == ON_TIME && !is_due)
                break;
            count_issues(&runner->counts, 1, count_lanes(active));
            if (permit == FAILED || !acting) {
                announce(take, op, acting, NULL, 0);
                cue_demand(take->end)->size = (DemandSize){0};
            }
            if (permit != FAILED)
                warp_jump(warp, op + 1);
            if (!is_usual(cue_demand(take->end)->size)) {
                take->end = cue_access(take->end, ops, op, warp);
                // The timing model has yet to mark its register, and may need its addresses.
                if (op->kind != KIND_STORE && runner->pending->list.count > pending)
                    break;
                continue;
            }
        } else {
            LaneMask active = warp->top.lanes, acting = acting_lanes(runner, warp, op, active);
            count_issues(&runner->counts, 1, count_lanes(active));
            announce(take, op, acting, NULL, 0);
            if (acting && is_print(op) && !may_print(take, op))
                take_fail(take, CAUTION_NEVER);
            else if (!acting || execute(runner, warp, op, acting))
                warp_jump(warp, op + 1);
            if (warp->state == WARP_FAULTED)
                take_fail(take, CAUTION_STOPS);
        }
        if (warp->top.pc != op + 1 || warp->state != WARP_RUNNING)
            take->end = cue_move(take->end, ops, op, warp);
    }
    if (warp->state != WARP_RUNNING)
        block_warp_stopped(warp);
}
