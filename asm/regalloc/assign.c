// Gives each bundle the lowest registers that are free whenever it is live.
//
// Taking bundles in the order that they start is the best possible when each is one word and is
// live in one stretch. Pairs, quads and gaps can spoil that, so a few other orders are tried too.
#include "asm/regalloc/assign.h"

#include "support/arith.h"

#include <string.h>

enum {
    SPARE_REGISTERS = 2, // How far over the most words live a small function may go...
    FREE_REGISTERS = 32, // ...since this many a thread leave room for every warp of an SM.
    RETRIES = 24,        // Of orders that failed. A fixed number keeps the time near linear.
};

void start_assigning(Allocator *allocator) {
    timeline_clear(allocator->timeline);
    allocator->registers_used = 0;
    for (size_t i = 0; i < allocator->statements.count; i++) {
        const Instruction *instruction = &allocator->statements.items[i].instruction;
        if (instruction->opcode == OP_CALL)
            timeline_take(allocator->timeline, (Range){run_point(i), write_point(i)},
                          registers_from(0, FIRST_KEPT_REGISTER));
        if (instruction->opcode == OP_RET && instruction_is_guarded(instruction))
            timeline_take(allocator->timeline, (Range){read_point(i), run_point(i)},
                          registers_from(RET_GUARD_REGISTER, 1));
    }
    VEC_FOR_EACH (bundle, &allocator->bundles)
        bundle->location = NO_INDEX;
}

// Adds the registers at which a bundle cannot start if one of its words needs these ranges.
static void rule_out(RegisterSet *blocked, const Timeline *timeline, const Ranges *ranges,
                     unsigned word) {
    VEC_FOR_EACH (range, ranges) {
        RegisterSet taken = timeline_taken(timeline, *range);
        for (unsigned i = 0; i < SET_PARTS; i++)
            blocked->parts[i] |= taken.parts[i] >> word;
    }
}

static RegisterSet blocked_starts(const Timeline *timeline, const Bundle *bundle) {
    uint64_t misaligned = bundle->words == 4   ? 0xeeeeeeeeeeeeeeeeU
                          : bundle->words == 2 ? 0xaaaaaaaaaaaaaaaaU
                                               : 0;
    RegisterSet blocked = {{misaligned, misaligned, misaligned, misaligned}};
    for (unsigned word = 0; word < bundle->words; word++)
        rule_out(&blocked, timeline, &bundle->live[word], word);
    return blocked;
}

static uint32_t lowest_absent(const RegisterSet *set) {
    for (unsigned i = 0; i < SET_PARTS; i++)
        if (~set->parts[i])
            return i * PART_BITS + __builtin_ctzll(~set->parts[i]);
    return NO_INDEX;
}

static uint32_t choose(const Allocator *allocator, const Bundle *bundle, const RegisterSet *blocked,
                       unsigned limit) {
    uint32_t partners =
        bundle->partner == NO_INDEX ? NO_INDEX : allocator->bundles.items[bundle->partner].location;
    uint32_t choices[] = {partners, bundle->hint, lowest_absent(blocked)};
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (choices[i] != NO_INDEX && choices[i] + bundle->words <= limit &&
            !registers_have_any(blocked, choices[i], 1))
            return choices[i];
    return NO_INDEX;
}

static void occupy(Timeline *timeline, const Bundle *bundle) {
    for (unsigned word = 0; word < bundle->words; word++)
        VEC_FOR_EACH (range, &bundle->live[word])
            timeline_take(timeline, *range, registers_from(bundle->location + word, 1));
}

static bool place(Allocator *allocator, Bundle *bundle, uint32_t first) {
    if (first == NO_INDEX)
        return false;
    bundle->location = first;
    occupy(allocator->timeline, bundle);
    allocator->registers_used = max_u64(allocator->registers_used, first + bundle->words);
    return true;
}

bool assign_bundle(Allocator *allocator, Bundle *bundle, unsigned limit) {
    RegisterSet blocked = blocked_starts(allocator->timeline, bundle);
    return place(allocator, bundle, choose(allocator, bundle, &blocked, limit));
}

// Like assign_bundle, but it prefers registers that conflict with no bundle's `wishes`.
static bool assign_kindly(Allocator *allocator, Bundle *bundle, unsigned limit, Timeline *wished) {
    RegisterSet blocked = blocked_starts(allocator->timeline, bundle);
    RegisterSet unwelcome = blocked_starts(wished, bundle);
    registers_add(&unwelcome, blocked);
    for (unsigned word = 0; word < bundle->words; word++) {
        rule_out(&unwelcome, allocator->timeline, &bundle->wishes, word);
        rule_out(&unwelcome, wished, &bundle->wishes, word);
    }
    uint32_t first = choose(allocator, bundle, &blocked, limit);
    uint32_t kinder = choose(allocator, bundle, &unwelcome, limit);
    bool saves_a_move = first == bundle->hint || bundle->partner != NO_INDEX;
    if (!place(allocator, bundle, saves_a_move || kinder == NO_INDEX ? first : kinder))
        return false;
    VEC_FOR_EACH (wish, &bundle->wishes)
        timeline_take(wished, *wish, registers_from(bundle->location, bundle->words));
    return true;
}

Ranking rank_bundles(Allocator *allocator, uint64_t (*key)(const Bundle *)) {
    Ranking order = {0};
    for (uint32_t i = 0; i < allocator->bundles.count; i++) {
        const Bundle *bundle = &allocator->bundles.items[i];
        if (bundle->words > 0 && !bundle->spilled)
            VEC_PUSH(allocator->pool, &order, (Ranked){key(bundle), i});
    }
    ranking_sort(&order);
    return order;
}

uint64_t bundle_area(const Bundle *bundle) {
    uint64_t area = 0;
    for (unsigned word = 0; word < bundle->words; word++)
        area += ranges_length(&bundle->live[word]);
    return area;
}

static uint64_t hinted_first(const Bundle *bundle) {
    return (uint64_t)(bundle->hint == NO_INDEX) << 32 | bundle->extent.start;
}

static uint64_t widest_first(const Bundle *bundle) {
    return (uint64_t)(MAX_NAME_WORDS - bundle->words) << 32 | bundle->extent.start;
}

static uint64_t largest_first(const Bundle *bundle) {
    return UINT64_MAX - bundle_area(bundle);
}

static uint64_t last_to_end_first(const Bundle *bundle) {
    return UINT32_MAX - bundle->extent.end;
}

static uint64_t (*const keys[])(const Bundle *) = {hinted_first, widest_first, largest_first,
                                                   last_to_end_first};

// Gives how many bundles were placed before one did not fit. `wished` is NULL to ignore wishes.
static size_t assign_in_order(Allocator *allocator, const Ranking *order, unsigned limit,
                              Timeline *wished) {
    start_assigning(allocator);
    for (size_t i = 0; i < order->count; i++) {
        Bundle *bundle = &allocator->bundles.items[order->items[i].index];
        if (!(wished ? assign_kindly(allocator, bundle, limit, wished)
                     : assign_bundle(allocator, bundle, limit)))
            return i;
    }
    return order->count;
}

// The search for an order that takes few registers.
typedef struct {
    Ranking best;
    unsigned fewest; // What `best` takes, or one over the limit while there is none.
    bool in_place;   // The bundles have the registers that `best` gives.
} Search;

// If the order is no better than the best, the bundle that found no room moves to its front.
static void try_order(Allocator *allocator, Search *search, Ranking *order) {
    size_t placed = assign_in_order(allocator, order, search->fewest - 1, NULL);
    search->in_place = placed >= order->count;
    if (search->in_place) {
        search->fewest = allocator->registers_used;
        search->best.count = 0;
        VEC_FOR_EACH (ranked, order)
            VEC_PUSH(allocator->pool, &search->best, *ranked);
        return;
    }
    Ranked loser = order->items[placed];
    memmove(order->items + 1, order->items, placed * sizeof(Ranked));
    order->items[0] = loser;
}

// Goes on until it has `ideal`, and tries harder while it is over `acceptable`.
static Search search_orders(Allocator *allocator, unsigned ideal, unsigned acceptable) {
    Search search = {.fewest = allocator->function->max_registers + 1};
    Ranking orders[COUNT_OF(keys)] = {0};
    for (size_t i = 0; i < COUNT_OF(keys) && search.fewest > ideal; i++) {
        orders[i] = rank_bundles(allocator, keys[i]);
        try_order(allocator, &search, &orders[i]);
    }
    for (size_t i = 0; i < RETRIES && search.fewest > max_u64(ideal, acceptable); i++)
        try_order(allocator, &search, &orders[i % COUNT_OF(keys)]);
    return search;
}

// The most words that are live as any statement starts.
static unsigned most_words_live(const Allocator *allocator) {
    int *change = NEW_ARRAY(allocator->pool, int, point_count(allocator) + 1);
    VEC_FOR_EACH (bundle, &allocator->bundles) {
        for (unsigned word = 0; word < bundle->words; word++) {
            VEC_FOR_EACH (range, &bundle->live[word]) {
                change[range->start]++;
                change[range->end]--;
            }
        }
    }
    int live = change[ENTRY_POINT], most = 0;
    for (uint32_t point = read_point(0); point < point_count(allocator); point++) {
        live += change[point];
        if (point == read_point(statement_at(point)) && live > most)
            most = live;
    }
    pool_free(change);
    return most;
}

static bool makes_calls(const Allocator *allocator) {
    VEC_FOR_EACH (statement, &allocator->statements)
        if (statement->instruction.opcode == OP_CALL)
            return true;
    return false;
}

// How many registers a function may use before one more could cost it anything.
static unsigned free_allowance(const Allocator *allocator, unsigned live) {
    if (makes_calls(allocator))
        return max_u64(live, FIRST_KEPT_REGISTER);
    unsigned costless = allocator->function->is_kernel ? FREE_REGISTERS : FIRST_KEPT_REGISTER;
    costless = min_u64(costless, allocator->function->max_registers);
    return max_u64(live, min_u64(live + SPARE_REGISTERS, costless));
}

bool assign_without_spills(Allocator *allocator) {
    bool any_wishes = false;
    VEC_FOR_EACH (bundle, &allocator->bundles) {
        if (bundle->spilled)
            return false;
        any_wishes |= bundle->wishes.count > 0;
    }
    unsigned live = most_words_live(allocator), limit = allocator->function->max_registers;
    if (live > limit)
        return false;
    unsigned allowance = free_allowance(allocator, live);
    unsigned acceptable = makes_calls(allocator) ? limit : min_u64(live + SPARE_REGISTERS, limit);
    Search search = search_orders(allocator, allowance, acceptable);
    if (search.fewest > limit)
        return false;
    if (any_wishes) {
        Timeline *wished = timeline_new(allocator->pool, point_count(allocator));
        search.in_place =
            assign_in_order(allocator, &search.best, max_u64(search.fewest, allowance), wished) ==
            search.best.count;
    }
    if (!search.in_place)
        assign_in_order(allocator, &search.best, search.fewest, NULL);
    return true;
}
