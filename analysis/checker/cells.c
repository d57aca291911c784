// A cell need not remember every access, only enough to tell whether a later one races.
//   - An access that happens before a later one of its kind is dropped, because anything that races
//     with it races with the later one too.
//   - Of unordered accesses, the two that are furthest apart are kept. The next access must be in
//     another block, warp or lane than at least one of them.
//   - The last store of a different value is kept too, because stores of one value do not race.
//
// That is exact when only barriers give order. Fences can order any two accesses and leave a third,
// so a kernel that has them keeps more, as far as memory allows.
#include "analysis/checker/cells.h"

#include "analysis/checker/order.h"
#include "support/arith.h"

#include <string.h>

enum { USUAL_LAYERS = 2, USUAL_STORE_LAYERS = 3, NO_LAYER = MAX_LAYERS };

// The cell of a strip that is being decided.
typedef struct {
    Visit *visit;
    const Strip *strip;
    AccessKind kind;
    unsigned shift; // Its page's.
    bool is_coarse; // It could be cut smaller.
    unsigned index;
    bool is_uneven;   // The decision for its first word or byte may not hold for the rest.
    bool widely_read; // It keeps the accesses of two blocks, and this is a third.
} Cell;

// The lane at the start of one of the strip's cells.
static inline unsigned lane_at(const Cell *cell, unsigned index) {
    unsigned offset = (index << cell->shift) - cell->strip->start;
    return cell->strip->first_lane + (offset >> cell->visit->event.detail);
}

static inline const uint8_t *new_value(const Cell *cell, unsigned index) {
    return cell->strip->values + ((index << cell->shift) - cell->strip->start);
}

static inline const uint8_t *old_value(const Cell *cell, const Layer *layer, unsigned index) {
    return layer->values + (index << cell->shift);
}

static inline bool same_value(Cell *cell, const uint8_t *one, const uint8_t *other) {
    cell->is_uneven |= cell->is_coarse;
    return cell->shift >= WORD_SHIFT ? memcmp(one, other, 4) == 0 : *one == *other;
}

static inline bool stored_same(Cell *cell, const Layer *layer, unsigned index) {
    return same_value(cell, old_value(cell, layer, index), new_value(cell, index));
}

static inline Event event_in(const Cell *cell, const Layer *layer) {
    return event_of(cell->visit->history->events, layer->stamps[cell->index]);
}

static inline bool can_race(AccessKind one, AccessKind other) {
    return one == ACCESS_STORE || other == ACCESS_STORE ||
           (one == ACCESS_LOAD && other == ACCESS_ATOMIC) ||
           (one == ACCESS_ATOMIC && other == ACCESS_LOAD);
}

// The same as happens_before, for an event of the issuing warp, when its lanes count as threads.
static bool happens_before_in_lane(Cell *cell, Event event, unsigned earlier_lane) {
    const RunnerCheck *check = cell->visit->check;
    const LaneOrder *order = check->warp->lane_order;
    if (order && event.time < order->by_all)
        return true;
    cell->is_uneven |= cell->is_coarse && event.detail != cell->visit->event.detail;
    unsigned lane = lane_at(cell, cell->index);
    if (earlier_lane == lane)
        return true;
    if (!order || event.time == check->time)
        return false;
    cell->is_uneven = true;
    return order_lane_follows(check, lane, earlier_lane, event.time);
}

// Whether the access that a layer holds is sure to come before this one.
static inline bool happens_before(Cell *cell, const Layer *layer) {
    const Visit *visit = cell->visit;
    const WarpCheck *warp = visit->check->warp;
    Event event = event_in(cell, layer);
    if (event.kind == EVENT_RELEASE && cell->kind == ACCESS_ATOMIC)
        return true; // This atomic sees that one.
    bool same_block = event.block == visit->event.block;
    if (same_block && event.time < warp->block->barrier_time)
        return true;
    if (!same_block || event.warp != visit->event.warp)
        return warp->known && order_is_known(visit->check, event);
    if (visit->by_lane)
        return happens_before_in_lane(cell, event, stamp_lane(layer->stamps[cell->index]));
    return event.time != visit->event.time || cell->kind != ACCESS_STORE;
}

static void note_conflict(Visit *visit, Conflict conflict) {
    for (Conflict *known = visit->conflicts; known < visit->conflicts + visit->conflict_count;
         known++) {
        if (known->earlier.instruction != conflict.earlier.instruction)
            continue;
        known->lanes = conflict.lanes |= known->lanes;
        if (conflict.reach > known->reach)
            *known = conflict;
        return;
    }
    if (visit->conflict_count < MOST_CONFLICTS)
        visit->conflicts[visit->conflict_count++] = conflict;
}

static void note_race(Cell *cell, const Layer *layer) {
    cell->is_uneven = true;
    if (cell->is_coarse)
        return;
    Visit *visit = cell->visit;
    const CheckOptions *options = &visit->check->launch->options;
    Event earlier = event_in(cell, layer);
    LaneMask lanes = 1U << lane_at(cell, cell->index) | cell->strip->duplicates;
    uint32_t address = cell->strip->address + ((cell->index << cell->shift) - cell->strip->start);
    for (unsigned byte = 0; byte < 1U << cell->shift; byte++) {
        if (cell->kind == ACCESS_STORE && layer->values &&
            old_value(cell, layer, cell->index)[byte] == new_value(cell, cell->index)[byte])
            continue;
        note_conflict(visit, (Conflict){.lanes = lanes,
                                        .reach = distance_between(earlier, visit->event),
                                        .lane = lowest_lane(lanes),
                                        .earlier_lane = stamp_lane(layer->stamps[cell->index]),
                                        .earlier = earlier,
                                        .address = address + byte});
        if (!options->racing_byte)
            return;
        options->racing_byte(options->context, visit->event.block, address + byte);
    }
}

// Relaxed accesses do not race, so volatile would hide the classic bug of lanes that swap values
// through shared memory with no barrier.warp. It is known by its shape: a lane reads what another
// wrote in the relaxed store that the two last ran together.
static void look_for_lockstep(Cell *cell) {
    const Layers *stack = &cell->strip->page->by_kind[ACCESS_ATOMIC];
    const WarpCheck *warp = cell->visit->check->warp;
    cell->is_uneven = true;
    for (unsigned i = 0; i < stack->depth; i++) {
        const Layer *layer = &stack->layers[i];
        if (layer->stamps[cell->index] && event_in(cell, layer).time == warp->relaxed_store_time &&
            (warp->relaxed_store_lanes >> lane_at(cell, cell->index) & 1) &&
            !happens_before(cell, layer))
            note_race(cell, layer);
    }
}

// A relaxed load that follows a release has seen it, and so stands for it from now on.
static void replace_releases(const Cell *cell, unsigned end) {
    const Layers *stack = &cell->strip->page->by_kind[ACCESS_ATOMIC];
    for (unsigned i = 0; i < stack->depth; i++)
        if (stack->layers[i].stamps[cell->index] &&
            event_in(cell, &stack->layers[i]).kind == EVENT_RELEASE)
            memset(&stack->layers[i].stamps[cell->index], 0, (end - cell->index) * sizeof(Stamp));
}

static inline void look_for_races(Cell *cell) {
    if (cell->kind == ACCESS_RELAXED_LOAD && cell->visit->trusts_lockstep)
        look_for_lockstep(cell);
    for (AccessKind kind = 0; kind < ACCESS_KINDS; kind++) {
        const Layers *stack = &cell->strip->page->by_kind[kind];
        for (unsigned i = 0; can_race(kind, cell->kind) && i < stack->depth; i++) {
            const Layer *layer = &stack->layers[i];
            if (layer->stamps[cell->index] && !happens_before(cell, layer) &&
                !(cell->kind == ACCESS_STORE && layer->values &&
                  stored_same(cell, layer, cell->index)))
                note_race(cell, layer);
        }
    }
}

// Of the stores in `replaced`, those that must stay because their value differs from the new one.
static uint32_t other_values_to_keep(Cell *cell, uint32_t replaced) {
    const Layer *layers = cell->strip->page->by_kind[ACCESS_STORE].layers;
    unsigned latest = NO_LAYER;
    uint64_t latest_time = 0;
    uint32_t others = 0;
    FOR_EACH_LANE (i, replaced) {
        if (stored_same(cell, &layers[i], cell->index))
            continue;
        others |= 1U << i;
        uint64_t time = event_in(cell, &layers[i]).time;
        if (latest == NO_LAYER || time > latest_time) {
            latest = i;
            latest_time = time;
        }
    }
    if (latest == NO_LAYER)
        return 0;
    uint32_t kept = 1U << latest;
    FOR_EACH_LANE (i, cell->visit->check->launch->has_fences ? others & ~kept : 0) {
        cell->is_uneven = true;
        if (same_value(cell, old_value(cell, &layers[i], cell->index),
                       old_value(cell, &layers[latest], cell->index)))
            kept |= 1U << i;
    }
    return kept;
}

// A store cannot stand in for one of another value, so such a pair counts as furthest apart.
enum { OTHER_VALUE = OTHER_BLOCK + 1 };

// Between the accesses in two layers, the second of which may be NULL for the new one.
static inline unsigned distance(Cell *cell, const Layer *one, const Layer *other) {
    if (cell->kind == ACCESS_STORE &&
        !same_value(cell, old_value(cell, one, cell->index),
                    other ? old_value(cell, other, cell->index) : new_value(cell, cell->index)))
        return OTHER_VALUE;
    return distance_between(event_in(cell, one),
                            other ? event_in(cell, other) : cell->visit->event);
}

// The cell is full, so one of the two closest accesses must go. NO_LAYER if that is the new one.
static inline unsigned layer_to_evict(Cell *cell, const Layer *layers, unsigned count) {
    cell->is_uneven |= cell->kind == ACCESS_STORE;
    unsigned closest = OTHER_VALUE;
    unsigned choice = count - 1;
    for (unsigned i = 0; i < count; i++) {
        unsigned apart = distance(cell, &layers[i], NULL);
        if (apart < closest) {
            closest = apart;
            choice = NO_LAYER;
        }
    }
    for (unsigned i = 1; i < count; i++)
        for (unsigned j = 0; j < i; j++) {
            unsigned apart = distance(cell, &layers[j], &layers[i]);
            if (apart < closest) {
                closest = apart;
                choice = i;
            }
        }
    cell->widely_read = closest == OTHER_BLOCK;
    return choice;
}

static inline unsigned usual_layers(AccessKind kind) {
    return kind == ACCESS_STORE ? USUAL_STORE_LAYERS : USUAL_LAYERS;
}

// At most two lanes of one instruction are kept, since otherwise they could fill every layer.
static bool deserves_spare_layer(const Cell *cell, const Layers *stack) {
    const Visit *visit = cell->visit;
    unsigned own = 0;
    for (unsigned i = 0; visit->by_lane && visit->stamp && i < stack->depth; i++)
        own += same_event(stack->layers[i].stamps[cell->index], visit->stamp);
    return own < 2;
}

// The layer for the new access, given those in which its cell is free. It may be the one above
// the top of the stack, or NO_LAYER.
static inline unsigned choose_layer(Cell *cell, const Layers *stack, uint32_t vacant) {
    const LaunchCheck *launch = cell->visit->check->launch;
    unsigned usual = usual_layers(cell->kind);
    unsigned layer = vacant ? lowest_lane(vacant) : stack->depth;
    if (layer < usual)
        return layer;
    bool has_room = launch->has_fences && (vacant || layer < stack->made ||
                                           (layer < MAX_LAYERS && launch->spare_bytes > 0));
    return has_room && deserves_spare_layer(cell, stack)
               ? layer
               : layer_to_evict(cell, stack->layers, usual);
}

// Extra layers have a budget, to which each usual layer adds half its own size. That keeps their
// memory in proportion to what the launch touches.
static void add_layer(const Visit *visit, Page *page) {
    LaunchCheck *launch = visit->check->launch;
    const Layers *stack = &page->by_kind[visit->kind];
    if (launch->has_fences && stack->depth == stack->made) {
        int64_t bytes = (PAGE_BYTES >> page->finest_shift) * (int64_t)sizeof(Stamp) +
                        (visit->values ? PAGE_BYTES : 0);
        launch->spare_bytes += stack->depth < usual_layers(visit->kind) ? bytes / 2 : -bytes;
    }
    page_add_layer(page, &visit->check->arena, visit->kind);
}

// The first cell after this one whose entry in the layer could lead to a different decision.
static inline unsigned end_of_like_cells(Cell *cell, const Layer *layer, unsigned end) {
    const Stamp *stamps = layer->stamps;
    unsigned first = cell->index, next = first + 1;
    Stamp model = stamps[first];
    while (next < end && same_event(stamps[next], model))
        next++;
    if (!model)
        return next;
    end = next;
    if (cell->visit->by_lane && event_in(cell, layer).warp == cell->visit->event.warp) {
        bool own = stamp_lane(model) == lane_at(cell, first);
        for (next = first + 1; next < end; next++)
            if ((stamp_lane(stamps[next]) == lane_at(cell, next)) != own)
                end = next;
    }
    if (cell->kind == ACCESS_STORE && layer->values) {
        bool same = stored_same(cell, layer, first);
        for (next = first + 1; next < end; next++)
            if (stored_same(cell, layer, next) != same)
                end = next;
    }
    return end;
}

// Writes the access in a layer, from this cell up to `end`.
static inline void remember(const Cell *cell, Layer layer, unsigned end) {
    Visit *visit = cell->visit;
    RunnerCheck *check = visit->check;
    if (!visit->stamp)
        visit->stamp =
            events_add(visit->history->events,
                       visit->is_global ? &check->global_numbers : &check->numbers, visit->event);
    unsigned first = cell->index, shift = cell->shift, lane_shift = visit->event.detail;
    unsigned offset = (first << shift) - cell->strip->start;
    Stamp stamp = visit->stamp + cell->strip->first_lane;
    for (unsigned index = first; index < end; index++, offset += 1U << shift)
        layer.stamps[index] = stamp + (offset >> lane_shift);
    if (cell->kind == ACCESS_STORE)
        memcpy(layer.values + (first << shift), new_value(cell, first), (end - first) << shift);
}

// Decides what happens to the cell, and does the same to those like it that follow. Gives the
// cell after them; or this one, with nothing done, if it must first be cut.
static inline unsigned visit_like_cells(Cell *cell) {
    const Visit *visit = cell->visit;
    Page *page = cell->strip->page;
    const Layers *stack = &page->by_kind[cell->kind];
    unsigned first = cell->index;
    look_for_races(cell);
    uint32_t empty = 0, replaced = 0;
    for (unsigned i = 0; i < stack->depth; i++) {
        if (!stack->layers[i].stamps[first])
            empty |= 1U << i;
        else if (happens_before(cell, &stack->layers[i]))
            replaced |= 1U << i;
    }
    if (cell->kind == ACCESS_STORE && replaced)
        replaced &= ~other_values_to_keep(cell, replaced);
    unsigned chosen = choose_layer(cell, stack, empty | replaced);
    if (cell->is_uneven && cell->is_coarse)
        return first;

    unsigned end = cell->is_uneven ? first + 1 : cell->strip->end >> cell->shift;
    for (AccessKind kind = 0; kind < ACCESS_KINDS && end > first + 1; kind++)
        for (unsigned i = 0; i < page->by_kind[kind].depth; i++)
            end = end_of_like_cells(cell, &page->by_kind[kind].layers[i], end);

    if (cell->kind == ACCESS_RELAXED_LOAD)
        replace_releases(cell, end);
    FOR_EACH_LANE (i, chosen == NO_LAYER ? replaced : replaced & ~(1U << chosen))
        memset(&stack->layers[i].stamps[first], 0, (end - first) * sizeof(Stamp));
    if (chosen == NO_LAYER) {
        if (cell->kind == ACCESS_LOAD && cell->widely_read && cell->shift >= WORD_SHIFT &&
            page_has_only_loads(page) && !visit->check->launch->has_fences)
            page_mark_widely_read(page, first << cell->shift, end << cell->shift);
        return end;
    }
    if (chosen == stack->depth)
        add_layer(visit, page);
    remember(cell, stack->layers[chosen], end);
    return end;
}

static void cut(const Visit *visit, Page *page, unsigned shift) {
    page_cut(page, &visit->check->arena, visit->history->events, shift);
}

static inline void visit_strip(Visit *visit, const Strip *strip, AccessKind kind) {
    Page *page = strip->page;
    if (visit->event.detail < WORD_SHIFT)
        page->finest_shift = BYTE_SHIFT;
    unsigned fitting = (unsigned)__builtin_ctz(strip->start | strip->end);
    if (fitting < page->cell_shift)
        cut(visit, page, fitting);
    for (unsigned at = strip->start; at < strip->end;) {
        unsigned shift = page->cell_shift;
        Cell cell = {visit, strip, kind, shift, shift > page->finest_shift, .index = at >> shift};
        unsigned next = visit_like_cells(&cell);
        if (next == cell.index)
            cut(visit, page, page->finest_shift);
        at = next << shift;
    }
}

// Each common kind of access gets its own copy of the code, with the other kinds' tests left out.
__attribute__((flatten)) void cells_visit(Visit *visit, const Strip *strip) {
    if (visit->kind == ACCESS_LOAD)
        visit_strip(visit, strip, ACCESS_LOAD);
    else if (visit->kind == ACCESS_ATOMIC)
        visit_strip(visit, strip, ACCESS_ATOMIC);
    else
        visit_strip(visit, strip, visit->kind);
}
