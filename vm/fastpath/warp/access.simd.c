// do_access for a whole warp at once, when its lanes are all in one global, all in shared memory,
// or all at one address of the stack.
#include "vm/fastpath/warp/find_pattern.h"
#include "vm/fastpath/warp/host_atomics.h"
#include "vm/fastpath/warp/narrow_moves.h"
#include "vm/fastpath/warp/step.h"
#include "vm/fastpath/warp/word_moves.h"

ALWAYS_INLINE const Pattern *resolve(Runner *runner, const Warp *warp, const Op *op,
                                     LaneMask acting) {
    uint32_t first;
    const Pattern *pattern = find_pattern(runner, warp, op, acting, &first);
    if (!pattern)
        return NULL;
    Access *access = &runner->access;
    FOR_EACH_VECTOR (at)
        vector_store(&access->address.lane[at],
                     vector_load(&pattern->access.address.lane[at]) + first);
    memcpy(&access->mask, &pattern->access.mask, sizeof *access - offsetof(Access, mask));
    access->first = first;
    access->kind = (RequestKind)op->kind;
    access->lines = runner->lines;
    if (pattern->space == SPACE_SHARED) {
        access->memory = shared_memory_at(warp, first);
        return pattern;
    }
    place_lines(pattern, first, runner->lines);
    if (pattern->space == SPACE_GLOBAL) {
        access->memory = pattern->access.memory + (first - pattern->range.lowest);
        if (pattern->access.consecutive)
            prefetch_following(access->memory, WARP_LANES * op->access_bytes);
    }
    return pattern;
}

const Pattern *SIMD_NAME(resolve_access)(Runner *runner, const Warp *warp, const Op *op,
                                         LaneMask acting) {
    return resolve(runner, warp, op, acting);
}

// Whether an access to a global must wait its turn, or may have to see a store that is waiting.
ALWAYS_INLINE bool meets_pending_writes(const Runner *runner) {
    const Access *access = &runner->access;
    if (!runner->pending)
        return false;
    const Cache *l1 = runner->shortcuts->l1;
    if (l1->sets > 0) // A later warp will probably want this set.
        __builtin_prefetch(cache_set_of(l1, access->lines->line + 2 * access->line_count).marks);
    for (unsigned i = 0; runner->pending->list.count > 0 && i < access->line_count; i++)
        if (key_filter_may_have(&runner->pending->lines, access->lines[i].line))
            return true;
    return access->kind != REQUEST_LOAD;
}

ALWAYS_INLINE bool perform(Runner *runner, Warp *warp, const Op *op, const Pattern *pattern) {
    LaneMask acting = pattern->access.mask;
    const Access *access = &runner->access;
    access_count(&pattern->access, (RequestKind)op->kind, &runner->counts);

    bool is_global = pattern->space == SPACE_GLOBAL;
    Row *stack = pattern->space == SPACE_LOCAL ? stack_row(&warp->memory, access->first) : NULL;
    Row *rows = moved_rows(warp, op, op->kind);
    bool is_saved = is_global && op->kind == KIND_STORE && runner->launch->memory->undo;
    if ((is_global && meets_pending_writes(runner)) || (is_saved && access->bytes > 4) ||
        !(access->memory || (stack && access->bytes >= 4)))
        return warp_perform_access(runner, warp, op);
    if (op->kind == KIND_LOAD && access->bytes < 4) {
        load_narrow(access, op->instruction, rows);
    } else if (access->bytes < 4 || is_saved) {
        store_in_one_array(runner->launch->memory, access, rows);
    } else {
        for (unsigned word = 0; word < op->access_bytes / 4U; word++)
            if (stack)
                move_stack_word(op->kind, &rows[word], &stack[word], acting);
            else
                move_word(op->kind, &rows[word], access->memory + 4 * word, pattern,
                          pattern->spread, acting);
    }
    return true;
}

bool SIMD_NAME(perform_access)(Runner *runner, Warp *warp, const Op *op, const Pattern *pattern) {
    if (pattern->space != SPACE_SHARED || op->access_bytes != 4)
        return perform(runner, warp, op, pattern);
    count_pattern(pattern, op->kind, &runner->counts);
    move_word(op->kind, moved_rows(warp, op, op->kind), runner->access.memory, pattern,
              pattern->spread, pattern->access.mask);
    return true;
}

static bool load_or_store(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    const Pattern *pattern = resolve(runner, warp, op, acting);
    return pattern ? perform(runner, warp, op, pattern) : do_access(runner, warp, op, acting);
}

// The commonest access of a timed run: a word a lane, in shared memory, in the same pattern as last
// time. The timing model needs only its lanes and its passes.
ALWAYS_INLINE bool move_shared_word(Runner *runner, Warp *warp, const Op *op, LaneMask acting,
                                    OpKind kind) {
    if (acting != ALL_LANES)
        return load_or_store(runner, warp, op, acting);
    Addresses addresses = form_addresses(&warp->rows, address_form(op), ALL_LANES);
    const Pattern *pattern = pattern_guess(runner->shortcuts, op, ALL_LANES, addresses.first);
    if (pattern->space != SPACE_SHARED ||
        !repeats(pattern, pattern_shape(4, ALL_LANES, false), &addresses))
        return load_or_store(runner, warp, op, acting);
    runner->access.mask = runner->access.lanes[SPACE_SHARED] = ALL_LANES;
    runner->access.shared_passes = pattern->access.shared_passes;
    access_count(&(Access){.lanes[SPACE_SHARED] = ALL_LANES,
                           .bytes = 4,
                           .shared_passes = pattern->access.shared_passes},
                 (RequestKind)kind, &runner->counts);
    move_word(kind, moved_rows(warp, op, kind), shared_memory_at(warp, addresses.first), pattern,
              pattern->spread, ALL_LANES);
    return true;
}

static bool load_word(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    return move_shared_word(runner, warp, op, acting, KIND_LOAD);
}

static bool store_word(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    return move_shared_word(runner, warp, op, acting, KIND_STORE);
}

bool SIMD_NAME(perform_atomic)(Runner *runner, Warp *warp, const Op *op) {
    Access *access = &runner->access;
    bool among_threads = !runner->pending && runner->shortcuts->among_threads;
    access_count(access, REQUEST_ATOMIC, &runner->counts);
    if (access->memory && access->bytes == 4 && !(runner->pending && access->lanes[SPACE_GLOBAL])) {
        update_in_one_array(warp, op, access, warp_row(warp, op->a), warp_row(warp, op->b),
                            among_threads);
        return true;
    }
    if (among_threads)
        perform_among_threads(warp, op, access);
    return !access->mask || warp_perform_access(runner, warp, op);
}

static bool atomic(Runner *runner, Warp *warp, const Op *op, LaneMask acting) {
    if (!SIMD_NAME(resolve_access)(runner, warp, op, acting) &&
        warp_resolve_access(runner, warp, op, acting) != WARP_LANES)
        return do_access(runner, warp, op, acting);
    return SIMD_NAME(perform_atomic)(runner, warp, op);
}

void SIMD_NAME(bind_access)(Op *op) {
    op->execute = op->kind == KIND_ATOMIC ? atomic : load_or_store;
    if (op->access_bytes == 4 && op->kind != KIND_ATOMIC && !op->instruction->a64.is_on)
        op->execute = op->kind == KIND_LOAD ? load_word : store_word;
}
