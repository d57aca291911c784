// Which instructions use a register, a local or a piece of memory, and what they do to it.
#include "analysis/debugger/motion.h"
#include "analysis/describe.h"
#include "isa/values.h"
#include "support/arith.h"

#include <string.h>

enum { LARGEST_THAT_MOVES = 16 }; // In bytes. A larger local is compared only where it is written.

// The lanes of a warp that have the same storage as `owner` has.
static LaneMask lanes_sharing(const Storage *storage, Focus owner, const Warp *warp) {
    if (storage_is_global(storage))
        return ALL_LANES;
    if (!storage_is_private(storage))
        owner.warp.index = warp->index;
    return !warp_is(warp, owner.warp)    ? 0
           : storage_is_private(storage) ? 1U << owner.lane
                                         : ALL_LANES;
}

static bool overlaps(const Storage *storage, uint64_t start, uint64_t bytes) {
    return start < (uint64_t)storage->start + storage->bytes && storage->start < start + bytes;
}

LaneMask storage_users(const Storage *storage, Focus owner, const Issue *issue, Uses uses) {
    const Instruction *instruction = issue->op->instruction;
    if (!storage->is_register &&
        (!issue->access || issue->op->kind == (uses == USES_READ ? KIND_STORE : KIND_LOAD)))
        return 0;
    LaneMask lanes = lanes_sharing(storage, owner, issue->warp), users = 0;
    if (!storage->is_register) {
        FOR_EACH_LANE (lane, lanes & issue->acting)
            if (overlaps(storage, issue->access->address.lane[lane], issue->access->bytes))
                users |= 1U << lane;
        return users;
    }
    size_t end = uses == USES_READ ? instruction_operand_count(instruction) : SLOT_DEST + 1;
    for (size_t i = uses == USES_READ ? SLOT_GUARD : SLOT_DEST; lanes && i < end; i++) {
        const Operand *operand = instruction_operand(instruction, i);
        if (operand->kind == OPERAND_REGISTER &&
            overlaps(storage, 4 * (uint64_t)operand->index, 4 * (uint64_t)operand->words))
            users |= i == SLOT_GUARD ? issue->active : issue->acting;
    }
    return users & lanes;
}

unsigned last_writer(const Storage *storage, const Issue *issue, LaneMask writers, unsigned lane) {
    FOR_EACH_LANE (other, storage->is_register ? 0 : writers)
        if (issue->access->address.lane[other] == issue->access->address.lane[lane])
            lane = other;
    return lane;
}

// Watching a local. It belongs to one lane in one call, and each instruction there may move it. In
// deeper calls only its memory can be reached, which is wherever it was as the call was made.

static bool owner_is_at_depth(const Breakpoint *watch, const Issue *issue, uint32_t deeper) {
    return watch->storage.local && warp_is(issue->warp, watch->owner.warp) &&
           issue->active >> watch->owner.lane & 1 &&
           warp_call_depth(issue->warp) == watch->depth + deeper;
}

// Where the watched value is as the instruction issues. False if it is nowhere.
static bool locate_watched(const Breakpoint *watch, const Issue *issue, Storage *storage) {
    Viewpoint viewpoint = issue_viewpoint(issue, watch->owner.lane);
    *storage = watch->storage;
    if (owner_is_at_depth(watch, issue, 0))
        return storage_locate(storage, &viewpoint, NULL);
    storage->local = NULL;
    return !watch->storage.local ||
           (warp_call_depth(issue->warp) > watch->depth && !storage->is_register);
}

// Whether the local may have another place, or gain a value, once the instruction has issued.
static bool may_move(const Breakpoint *watch, const Issue *issue) {
    const Op *op = issue->op;
    if (!(watch->uses & USES_WRITE) || watch->storage.bytes > LARGEST_THAT_MOVES)
        return false;
    if (owner_is_at_depth(watch, issue, 1))
        return op->instruction->opcode == OP_RET && issue->acting >> watch->owner.lane & 1;
    const Expression *local = watch->storage.local;
    if (!owner_is_at_depth(watch, issue, 0) || op->function != local_function(local))
        return false;
    for (size_t i = 0; i < instruction_operand_count(op->instruction); i++) {
        const Operand *operand = instruction_operand(op->instruction, i);
        if (operand->kind == OPERAND_LABEL && local_moves(local, op->index, operand->index))
            return true;
    }
    return local_moves(local, op->index, op->index + 1);
}

// Whether it is a call, at which the local is not where the watchpoint last saw it.
static bool needs_new_address(const Breakpoint *watch, const Issue *issue, Storage *storage) {
    if (issue->op->instruction->opcode != OP_CALL || !owner_is_at_depth(watch, issue, 0))
        return false;
    if (!locate_watched(watch, issue, storage))
        storage->is_register = true;
    return storage->is_register != watch->storage.is_register ||
           (!storage->is_register && storage->start != watch->storage.start);
}

static LaneMask users_of(const Breakpoint *watch, const Issue *issue, Uses uses, Storage *storage) {
    return watch->uses & uses && locate_watched(watch, issue, storage)
               ? storage_users(storage, watch->owner, issue, uses)
               : 0;
}

bool watch_suspects(const Breakpoint *watch, const Issue *issue) {
    Storage storage;
    return users_of(watch, issue, USES_WRITE, &storage) ||
           users_of(watch, issue, USES_READ, &storage) || may_move(watch, issue) ||
           needs_new_address(watch, issue, &storage);
}

// One number within what is watched, which one lane is about to read or may be about to change.
typedef struct {
    const Breakpoint *watch;
    Uses use;
    unsigned lane;
    Scalar scalar;
    Storage storage;
    bool had_value;
    uint8_t old[8];
} Target;

typedef VEC(Target) Targets;

static void add_targets(Debugger *debugger, Target target, const Issue *issue, uint64_t from,
                        uint64_t to, Targets *targets) {
    Viewpoint viewpoint = issue_viewpoint(issue, target.lane);
    viewpoint.device = debugger->device;
    Storage whole = target.storage;
    for (uint64_t at = from; at < to; at = target.scalar.offset + target.scalar.bytes) {
        target.scalar = expression_scalar_at(target.watch->watched, (uint32_t)at, NULL);
        target.storage.start = whole.start + target.scalar.offset;
        target.storage.offset = whole.offset + target.scalar.offset;
        target.storage.bytes = target.scalar.bytes;
        target.had_value = issue->op->instruction->opcode != OP_RET &&
                           storage_read(&target.storage, &viewpoint, target.old, NULL);
        if (target.scalar.type != TYPE_COUNT)
            VEC_PUSH(debugger->pool, targets, target);
    }
}

// Whether the call that the lane is in was made where the watched local has a value.
static bool caller_has_local(Debugger *debugger, const Breakpoint *watch, const Issue *issue) {
    CallChain chain = warp_call_chain(debugger->pool, issue->warp, watch->owner.lane);
    const Op *call = chain.items[chain.count - 1 - watch->depth];
    pool_free(chain.items);
    return expression_has_values(watch->storage.local, call->function, call->index, NULL);
}

static void add_users(Debugger *debugger, const Breakpoint *watch, const Issue *issue, Uses use,
                      Targets *targets) {
    Storage storage;
    LaneMask users = users_of(watch, issue, use, &storage);
    if (users && watch->storage.local && !storage.local &&
        !caller_has_local(debugger, watch, issue))
        return;
    FOR_EACH_LANE (lane, users) {
        uint64_t from = 0, to = storage.bytes;
        if (!storage.is_register) {
            uint64_t address = issue->access->address.lane[lane];
            from = max_u64(address, storage.start) - storage.start;
            to = min_u64(to, address + issue->access->bytes - storage.start);
        }
        unsigned shown = use == USES_READ ? lane : last_writer(&storage, issue, users, lane);
        add_targets(debugger, (Target){watch, use, shown, .storage = storage}, issue, from, to,
                    targets);
    }
}

static void add_scalar(const Target *target, const char *title, const uint8_t *bytes, Text *text) {
    Type type = target->scalar.type;
    text_printf(text, "%s = %s", title, bytes ? "" : "<no value>");
    if (bytes)
        format_bits(type, element_read(type, bytes, 0), target->scalar.format, text);
    text_add_char(text, '\n');
}

// `new_bytes` is NULL if the result has yet to arrive.
static void describe_use(Debugger *debugger, const Target *target, const Op *op,
                         const uint8_t *new_bytes) {
    const Breakpoint *watch = target->watch;
    Text *message = &debugger->stop.message, path = {.pool = debugger->pool};
    expression_scalar_at(watch->watched, target->scalar.offset, &path);
    text_printf(message, "Watchpoint %u: ", watch->number);
    if (path.length > 0 && !strchr(path.bytes, '.') && !storage_is_private(&watch->storage))
        describe_address(device_present_launch(debugger->device), target->storage.start, message);
    else
        text_printf(message, path.length && *watch->text == '*' ? "(%s)%s" : "%s%s", watch->text,
                    text_string(&path));
    pool_free(path.bytes);
    text_add(message, target->use == USES_READ ? ", read at " : ", written at ");
    describe_where(debugger->program, op->index, message);
    text_add_char(message, '\n');
    add_scalar(target, target->use == USES_READ ? "Value" : "Old value",
               target->had_value ? target->old : NULL, message);
    if (target->use == USES_WRITE && new_bytes)
        add_scalar(target, "New value", new_bytes, message);
    else if (target->use == USES_WRITE)
        text_add(message, "The new value has yet to come from L2.\n");
}

// Whether the instruction has changed the target. Sets `*is_late` if that cannot be told yet.
static bool has_changed(const Target *target, const Issue *issue, const Viewpoint *after,
                        uint8_t *bytes, bool *is_late) {
    Storage storage = target->storage;
    LanePlace place = lane_place(issue->warp, target->lane);
    if (storage.local && place.op && place.depth != target->watch->depth)
        return false;
    bool is_located = storage_locate(&storage, after, NULL);
    if (issue->op->instruction->opcode == OP_RET && // A call leaves its result in a low register.
        !(is_located && storage.is_register && storage.start / 4 < FIRST_KEPT_REGISTER))
        return false;
    if (storage_read(&storage, after, bytes, NULL))
        return !target->had_value || memcmp(bytes, target->old, storage.bytes) != 0;
    return *is_late = is_located && storage.is_register &&
                      storage_users(&storage, target->watch->owner, issue, USES_WRITE);
}

static bool stops_for(Debugger *debugger, const Target *target, const Issue *issue) {
    Viewpoint viewpoint = debugger_viewpoint_in(debugger, issue->warp, target->lane, NULL);
    const Expression *condition = target->watch->sites.items[0].condition;
    uint8_t bytes[8];
    bool is_late = false;
    if (target->use == USES_WRITE && !has_changed(target, issue, &viewpoint, bytes, &is_late))
        return false;
    // An instruction with no result leaves in place the names that were last used by it.
    if (condition && issue->op->instruction->operands[SLOT_DEST].kind == OPERAND_NONE &&
        (!viewpoint.op ||
         !expression_has_values(condition, viewpoint.op->function,
                                scope_at(issue->warp, viewpoint.op).instruction, NULL)))
        viewpoint.op = issue->op;
    if (condition && !expression_holds(condition, viewpoint, 1U << target->lane))
        return false;
    stop_clear(debugger);
    debugger->focus = (Focus){warp_id(issue->warp), target->lane};
    debugger->stop.breakpoint = target->watch->number;
    describe_use(debugger, target, issue->op, is_late ? NULL : bytes);
    if (condition)
        explain_condition(condition, viewpoint, &debugger->stop.message);
    return true;
}

bool issue_and_watch(Debugger *debugger, const Issue *issue) {
    Targets targets = {0};
    VEC_FOR_EACH (watch, &debugger->breakpoints) {
        Storage storage;
        if (!watch->uses || !watch->enabled)
            continue;
        if (needs_new_address(watch, issue, &storage))
            watch->storage = storage;
        if (may_move(watch, issue))
            add_targets(debugger,
                        (Target){watch, USES_WRITE, watch->owner.lane, .storage = watch->storage},
                        issue, 0, watch->storage.bytes, &targets);
        else
            add_users(debugger, watch, issue, USES_WRITE, &targets);
        add_users(debugger, watch, issue, USES_READ, &targets);
    }
    bool stops = false;
    Replay replay = history_issue(debugger->history);
    debugger->last_issue = (LastIssue){warp_id(issue->warp), issue->op, issue->active};
    for (size_t i = 0; replay == REPLAY_ARRIVED && i < targets.count && !stops; i++)
        stops = stops_for(debugger, &targets.items[i], issue);
    pool_free(targets.items);
    return stops;
}
