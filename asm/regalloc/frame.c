// Lays out the rest of the frame, now that the spills and the registers to save are known.
#include "asm/regalloc/allocator.h"

#include "support/arith.h"

static uint32_t grow_frame(StackFrame *frame, unsigned words) {
    uint32_t offset = round_up(frame->bytes, words * WORD_BYTES);
    frame->bytes = offset + words * WORD_BYTES;
    return offset;
}

// A slot is used again once its bundle is dead, which keeps the frame in few cache lines.
static void place_spills(Allocator *allocator) {
    Ranking events = {0}; // An even key is an end, and an odd one a start.
    for (uint32_t i = 0; i < allocator->bundles.count; i++) {
        const Bundle *bundle = &allocator->bundles.items[i];
        if (!bundle->spilled)
            continue;
        VEC_PUSH(allocator->pool, &events, (Ranked){2 * (uint64_t)bundle->extent.start + 1, i});
        VEC_PUSH(allocator->pool, &events, (Ranked){2 * (uint64_t)bundle->extent.end, i});
    }
    ranking_sort(&events);
    IndexList free_slots[MAX_NAME_WORDS + 1] = {0};
    VEC_FOR_EACH (event, &events) {
        Bundle *bundle = &allocator->bundles.items[event->index];
        IndexList *slots = &free_slots[bundle->words];
        if (event->key % 2 == 0)
            VEC_PUSH(allocator->pool, slots, bundle->location);
        else if (slots->count > 0)
            bundle->location = slots->items[--slots->count];
        else
            bundle->location = grow_frame(&allocator->frame, bundle->words);
    }
}

static void place_saved_registers(Allocator *allocator) {
    StackFrame *frame = &allocator->frame;
    RegisterSet used =
        timeline_taken(allocator->timeline, (Range){ENTRY_POINT, point_count(allocator)});
    frame->saved_offset = frame->bytes;
    for (uint32_t number = FIRST_KEPT_REGISTER; number < MAX_REGISTERS; number++) {
        if (registers_have_any(&used, number, 1)) {
            registers_add(&frame->saved, registers_from(number, 1));
            grow_frame(frame, 1);
        }
    }
}

void finish_frame(Allocator *allocator) {
    StackFrame *frame = &allocator->frame;
    place_spills(allocator);
    if (!allocator->function->is_kernel)
        place_saved_registers(allocator);
    if (frame->realigns)
        frame->old_sp_offset = grow_frame(frame, 1);
    frame->bytes = round_up(frame->bytes, STACK_ALIGNMENT);
}
