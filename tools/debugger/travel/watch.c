// Which instructions write a register or a piece of memory, and whether that changes it.
#include "isa/values.h"
#include "support/arith.h"
#include "tools/debugger/travel/journey.h"
#include "tools/debugger/views/views.h"
#include "vm/describe.h"

#include <string.h>

// The lanes of a warp that have the same storage as `owner` has.
static LaneMask lanes_sharing(const Storage *storage, Focus owner, const Warp *warp) {
    if (storage_is_global(storage))
        return ALL_LANES;
    bool is_shared = !storage->is_register && storage->start < ADDRESS_SHARED_END;
    if (is_shared)
        owner.warp.index = warp->index;
    return !warp_is(warp, owner.warp) ? 0 : is_shared ? ALL_LANES : 1U << owner.lane;
}

LaneMask storage_writers(const Storage *storage, Focus owner, const Issue *issue) {
    if (!storage->is_register && (!issue->access || issue->op->kind == KIND_LOAD))
        return 0;
    if (issue->op->index < storage->first_writer || issue->op->index >= storage->end_writer)
        return 0;
    LaneMask lanes = issue->acting & lanes_sharing(storage, owner, issue->warp), writers = 0;
    if (storage->is_register) {
        const Operand *result = &issue->op->instruction->operands[SLOT_DEST];
        bool overlaps = result->index < storage->start + divide_up(storage->bytes, 4) &&
                        storage->start < result->index + result->words;
        return result->kind == OPERAND_REGISTER && overlaps ? lanes : 0;
    }
    uint64_t start = storage->start, end = start + storage->bytes;
    FOR_EACH_LANE (lane, lanes) {
        uint64_t address = issue->access->address.lane[lane];
        writers |= (LaneMask)(address < end && start < address + issue->access->bytes) << lane;
    }
    return writers;
}

unsigned last_writer(const Storage *storage, const Issue *issue, LaneMask writers, unsigned lane) {
    FOR_EACH_LANE (other, storage->is_register ? 0 : writers)
        if (issue->access->address.lane[other] == issue->access->address.lane[lane])
            lane = other;
    return lane;
}

// One element of what is watched, which one lane is about to write.
typedef struct {
    const Breakpoint *watch;
    Storage element;
    unsigned lane;
    uint8_t old[8];
} Target;

typedef VEC(Target) Targets;

static void add_targets(Debugger *debugger, const Breakpoint *watch, const Issue *issue,
                        Targets *targets) {
    const Storage *storage = &watch->storage;
    LaneMask writers = watch->enabled ? storage_writers(storage, watch->owner, issue) : 0;
    unsigned size = type_bytes(storage->type);
    FOR_EACH_LANE (lane, writers) {
        uint64_t from = 0, to = storage->bytes;
        if (!storage->is_register) {
            uint64_t address = issue->access->address.lane[lane];
            from = (max_u64(address, storage->start) - storage->start) / size * size;
            to = min_u64(to, address + issue->access->bytes - storage->start);
        }
        for (uint64_t at = from; at < to; at += storage->is_register ? max_u64(size, 4) : size) {
            Target target = {watch, *storage, .lane = last_writer(storage, issue, writers, lane)};
            target.element.start += (uint32_t)(storage->is_register ? at / 4 : at);
            target.element.bytes = size;
            storage_read(&target.element, &(Viewpoint){debugger->device, issue->warp, .lane = lane},
                         target.old);
            VEC_PUSH(debugger->pool, targets, target);
        }
    }
}

// The result of a global atomic reaches its register only when L2 has done it.
static bool result_is_to_come(const Issue *issue) {
    const PendingWrites *pending = issue->warp->block->core->pending;
    const PendingWrite *last = pending && pending->list.count > 0 ? VEC_LAST(&pending->list) : NULL;
    return last && last->warp == issue->warp && last->cycle == issue->cycle;
}

static void describe_change(Debugger *debugger, const Target *target, const Op *op,
                            const uint8_t *new_bytes) {
    const Breakpoint *watch = target->watch;
    Text *message = &debugger->stop.message;
    Type type = target->element.type;
    text_printf(message, "Watchpoint %u: ", watch->number);
    if (watch->storage.is_register || watch->storage.bytes == target->element.bytes)
        text_add(message, watch->text);
    else
        describe_address(device_present_launch(debugger->device), target->element.start, message);
    text_add(message, ", written at ");
    view_where(debugger, op->index, message);
    text_add(message, "\nOld value = ");
    format_bits(type, element_read(type, target->old, 0), 0, message);
    text_add(message, new_bytes ? "\nNew value = " : "\nThe new value has yet to come from L2.");
    if (new_bytes)
        format_bits(type, element_read(type, new_bytes, 0), 0, message);
    text_add_char(message, '\n');
}

static bool stops_for(Debugger *debugger, const Target *target, const Issue *issue) {
    Viewpoint viewpoint = {debugger->device, issue->warp, target->lane, .cycle = issue->cycle};
    const Expression *condition = target->watch->sites.items[0].condition;
    bool is_late = target->element.is_register && result_is_to_come(issue);
    uint8_t bytes[8] = {0};
    storage_read(&target->element, &viewpoint, bytes);
    if ((!is_late && memcmp(bytes, target->old, sizeof bytes) == 0) ||
        (condition && !expression_holds(condition, viewpoint, 1U << target->lane)))
        return false;
    journey_begin(debugger);
    debugger->focus = (Focus){warp_id(issue->warp), target->lane};
    debugger->stop.breakpoint = target->watch->number;
    describe_change(debugger, target, issue->op, is_late ? NULL : bytes);
    return true;
}

bool issue_and_watch(Debugger *debugger, const Issue *issue) {
    Targets targets = {0};
    VEC_FOR_EACH (breakpoint, &debugger->breakpoints)
        if (breakpoint->is_watch)
            add_targets(debugger, breakpoint, issue, &targets);
    bool stops = false;
    if (history_issue(debugger->history) == TRAVEL_ARRIVED)
        for (size_t i = 0; i < targets.count && !stops; i++)
            stops = stops_for(debugger, &targets.items[i], issue);
    pool_free(targets.items);
    return stops;
}
