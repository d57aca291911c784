#include "vm/exec/progress.h"

#include "vm/exec/paths.h"

#include <string.h>

enum {
    // A loop in which one lane succeeds on each trip is over within this many, so it never yields.
    PATIENCE = WARP_LANES,
    // Lanes that have released a lock stay where they are for this many trips, since the others
    // are probably waiting only for another warp, and will catch up.
    PATIENCE_AFTER_UNLOCK = 4096,
};
// Overtaking adds entries, so an endless loop would otherwise grow the stack for ever.
enum { MOST_ENTRIES = 128 };

static bool is_blocked(const Path *path) {
    return path->state == PATH_PARKED || path->state == PATH_YIELDED;
}

// The highest entry that waits for no lanes above it. One with no lanes left counts, so that it is
// dropped.
static Path *find_ready(const Warp *warp) {
    LaneMask above = 0;
    for (size_t i = warp->waiting.count; i-- > 0;) {
        Path *path = &warp->waiting.items[i];
        if (!is_blocked(path) && !(path->lanes & above))
            return path;
        above |= path->lanes & warp->live;
    }
    return NULL;
}

// The next point at which lanes that start from an entry can wait for its other lanes. They get at
// least as far as one write, one call or one `if` or loop, which may be what the others wait for.
static const Op *next_reconvergence_point(const Path *entry) {
    for (const Op *op = entry->pc; op != entry->rejoin && !op_is_end(op); op++) {
        const Instruction *instruction = op->instruction;
        if (instruction_has(instruction, FLAG_WRITES) || instruction->opcode == OP_CALL)
            return op + 1;
        if (op->rejoin)
            return op->rejoin;
        if (instruction_has(instruction, FLAG_LEAVES) &&
            (op->pauses || !instruction_is_guarded(instruction)))
            break;
    }
    return entry->rejoin;
}

// Whether some code has what usually releases a lock: an exchange with 0, or an atomic that comes
// straight after a fence. A wrong guess costs only time.
static bool unlocks(const Op *op, const Op *end, bool follows_calls) {
    for (bool fenced = false; op != end && !op_is_end(op); op++) {
        const Instruction *instruction = op->instruction;
        const Operand *value = &instruction->operands[SLOT_A];
        bool clears = instruction->opcode == OP_ATOM_EXCH && value->kind == OPERAND_CONSTANT &&
                      value->bits == 0;
        bool calls = follows_calls && instruction->opcode == OP_CALL && op->target;
        if (clears || (fenced && op->kind == KIND_ATOMIC) ||
            (calls && unlocks(op->target, NULL, false)))
            return true;
        fenced = instruction->opcode == OP_FENCE || (fenced && op->compute);
    }
    return false;
}

// Puts an entry for that next point under this one, and gives this one's new place.
static Path *reconverge_later(Warp *warp, Path *entry) {
    const Op *point = next_reconvergence_point(entry);
    if (point == entry->rejoin || warp->waiting.count > entry->depth + MOST_ENTRIES)
        return entry;
    size_t at = (size_t)(entry - warp->waiting.items);
    paths_push(warp, (Path){0});
    entry = &warp->waiting.items[at];
    memmove(entry + 1, entry, (warp->waiting.count - 1 - at) * sizeof *entry);
    entry[0].pc = entry[1].rejoin = point;
    entry[0].state = PATH_READY;
    entry[0].patience = unlocks(entry[1].pc, point, true) ? PATIENCE_AFTER_UNLOCK : 0;
    return entry + 1;
}

// Lanes that have arrived at a reconvergence point, and wait there for others.
typedef struct {
    Path *entry; // NULL if there are none.
    LaneMask lanes;
} Arrivals;

// The highest on the stack that include some of `among`, and wait for some of `behind`.
static Arrivals find_arrivals(const Warp *warp, LaneMask among, LaneMask behind) {
    LaneMask above = 0;
    for (size_t i = warp->waiting.count; i-- > 0;) {
        Path *entry = &warp->waiting.items[i];
        LaneMask lanes = entry->lanes & warp->live;
        if ((lanes & ~above & among) && (lanes & above & behind))
            return (Arrivals){entry, lanes & ~above};
        above |= lanes;
    }
    return (Arrivals){0};
}

// Makes a ready path of them, on top of the stack.
static Path *overtake(Warp *warp, Arrivals arrivals, bool by_one_step) {
    Path *entry = by_one_step ? reconverge_later(warp, arrivals.entry) : arrivals.entry;
    Path path = {entry->pc, entry->rejoin, arrivals.lanes, .depth = entry->depth};
    entry->lanes &= ~arrivals.lanes;
    paths_push(warp, path);
    return VEC_LAST(&warp->waiting);
}

void progress_yield(Warp *warp, const Op *op, LaneMask taking) {
    Path path = warp->path;
    warp->spins = path.lanes == warp->live ? 0 : warp->spins + (warp->spins <= PATIENCE);
    if (warp->spins <= PATIENCE) {
        paths_branch(warp, op, taking);
        return;
    }
    LaneMask falling = path.lanes & ~taking;
    if (falling)
        path.rejoin = paths_diverge(warp, (Arm[]){{op + 1, falling}, {op->target, taking}}, 2);
    paths_push(warp,
               (Path){op->target, path.rejoin, taking, .depth = path.depth, .state = PATH_YIELDED});
    warp->parked |= taking;
    if (falling && op + 1 != path.rejoin)
        paths_push(warp, (Path){op + 1, path.rejoin, falling, .depth = path.depth});

    Arrivals arrivals = find_arrivals(warp, ALL_LANES, taking);
    if (!arrivals.entry)
        arrivals = find_arrivals(warp, ALL_LANES, ALL_LANES);
    if (arrivals.entry && arrivals.entry->patience > 0)
        arrivals.entry->patience--;
    else if (arrivals.entry)
        overtake(warp, arrivals, true);
    paths_run_next(warp);
}

// The lowest on the stack is the one that yielded first.
static Path *find_yielded(const Warp *warp) {
    VEC_FOR_EACH (path, &warp->waiting)
        if (path->state == PATH_YIELDED)
            return path;
    return NULL;
}

bool progress_choose_path(Warp *warp, Awaited awaited) {
    Path *path = find_ready(warp);
    if (!path && (path = find_yielded(warp)))
        warp->parked &= ~path->lanes;
    Arrivals arrivals = path ? (Arrivals){0} : find_arrivals(warp, awaited.lanes, ALL_LANES);
    if (arrivals.entry)
        path = overtake(warp, arrivals, awaited.by_members);
    if (path)
        paths_take(warp, path);
    return path != NULL;
}
