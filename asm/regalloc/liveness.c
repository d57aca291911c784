// Finds when each word of each name is live: it may have been written, and may yet be read.
//
// It is enough to follow one thread. Each lane has registers of its own, and an instruction changes
// them only in the lanes that act, so the paths of a split warp cannot harm each other. A shuffle,
// vote or mma reads only lanes that take part, and each of those is reading its own operand.
#include "asm/regalloc/accesses.h"

#include "support/arith.h"

enum {
    // No more words than this are followed through one block. Most of them will be spilled anyway,
    // and following them all would take time in the square of the function's length.
    CROWD_LIMIT = 512,
    STALL_POINTS = 32 * POINTS_PER_STATEMENT, // How long an unread result is kept out of the way.
};

// What the word being traced does in a block.
typedef struct {
    const Word *word; // The rest is about an earlier word unless this is the current one.
    bool live_in, live_out;
    bool writes, replaces;
    bool written_before; // Some path brings it a value.
} BlockFacts;

typedef struct {
    Allocator *allocator;
    WordTable table;
    BlockFacts *facts;
    uint32_t *crowds; // For each block, how many words are live at its end.
    // About the word being traced:
    const Word *word;
    IndexList touched, waiting;
    uint32_t first_stage; // The earliest that writes it.
    bool may_be_unset;
} Liveness;

// The lanes that need the word before an access, given those that need it after. A guarded write
// leaves the old value live, unless just its own lanes read the new one or a write under the
// opposite guard supplies the rest.
static LaneGroup needed_before(const Access *access, LaneGroup after) {
    if (!access->writes)
        return after == NO_LANES || after == access->lanes ? access->lanes : ALL_LANES;
    if (access->lanes == ALL_LANES || access->lanes == after)
        return NO_LANES;
    return after == ALL_LANES ? access->lanes ^ 1 : after;
}

static BlockFacts *facts_of(Liveness *liveness, uint32_t block) {
    BlockFacts *facts = &liveness->facts[block];
    if (facts->word != liveness->word) {
        *facts = (BlockFacts){.word = liveness->word};
        VEC_PUSH(liveness->allocator->pool, &liveness->touched, block);
    }
    return facts;
}

// Works out what each block that mentions the word does to it. Those that read the value they
// start with are left in `waiting`.
static void summarise_blocks(Liveness *liveness) {
    Allocator *allocator = liveness->allocator;
    const Accesses *accesses = &liveness->word->accesses;
    liveness->first_stage = liveness->word->is_parameter ? 0 : NO_INDEX;
    for (size_t left = accesses->count; left > 0;) {
        uint32_t at = statement_at(accesses->items[left - 1].point);
        uint32_t index = allocator->statements.items[at].block;
        const BasicBlock *block = &allocator->blocks.items[index];
        BlockFacts *facts = facts_of(liveness, index);
        LaneGroup if_dead_after = NO_LANES, if_live_after = ALL_LANES;
        for (; left > 0 && accesses->items[left - 1].point >= read_point(block->first); left--) {
            const Access *access = &accesses->items[left - 1];
            if_dead_after = needed_before(access, if_dead_after);
            if_live_after = needed_before(access, if_live_after);
            facts->writes |= access->writes;
        }
        facts->replaces = if_live_after == NO_LANES;
        facts->live_in = if_dead_after != NO_LANES;
        if (facts->live_in)
            VEC_PUSH(allocator->pool, &liveness->waiting, index);
        if (facts->writes)
            liveness->first_stage = min_u64(liveness->first_stage, block->stage);
    }
}

// Walks back from the reads to the writes. False if a block exceeds CROWD_LIMIT.
static bool spread_backward(Liveness *liveness) {
    const BasicBlock *blocks = liveness->allocator->blocks.items;
    while (liveness->waiting.count > 0) {
        uint32_t block = liveness->waiting.items[--liveness->waiting.count];
        if (block == 0 && !liveness->word->is_parameter)
            liveness->may_be_unset = true;
        FOR_EACH_PREDECESSOR (before, &liveness->allocator->flow, block) {
            if (blocks[*before].stage < liveness->first_stage) {
                liveness->may_be_unset = true;
                continue;
            }
            BlockFacts *facts = facts_of(liveness, *before);
            if (facts->live_out)
                continue;
            if (++liveness->crowds[*before] > CROWD_LIMIT)
                return false;
            facts->live_out = true;
            if (!facts->replaces && !facts->live_in) {
                facts->live_in = true;
                VEC_PUSH(liveness->allocator->pool, &liveness->waiting, *before);
            }
        }
    }
    return true;
}

// Walks on from the writes. Where none of them reaches, there is nothing to keep.
static void spread_forward(Liveness *liveness) {
    Allocator *allocator = liveness->allocator;
    VEC_FOR_EACH (block, &liveness->touched)
        if (liveness->facts[*block].writes)
            VEC_PUSH(allocator->pool, &liveness->waiting, *block);
    while (liveness->waiting.count > 0) {
        uint32_t block = liveness->waiting.items[--liveness->waiting.count];
        FOR_EACH_SUCCESSOR (after, &allocator->flow, block) {
            BlockFacts *facts = &liveness->facts[*after];
            if (facts->word != liveness->word || facts->written_before)
                continue;
            facts->written_before = true;
            VEC_PUSH(allocator->pool, &liveness->waiting, *after);
        }
    }
}

// Sorts `touched`. When it holds much of the function, going through every block is quicker.
static void sort_touched(Liveness *liveness) {
    Allocator *allocator = liveness->allocator;
    IndexList *touched = &liveness->touched;
    if (touched->count <= 1)
        return;
    if (touched->count > allocator->blocks.count / 64) {
        touched->count = 0;
        for (uint32_t block = 0; block < allocator->blocks.count; block++)
            if (liveness->facts[block].word == liveness->word)
                touched->items[touched->count++] = block;
        return;
    }
    Ranking order = {0};
    VEC_FOR_EACH (block, touched)
        VEC_PUSH(allocator->pool, &order, (Ranked){.index = *block});
    ranking_sort(&order);
    for (size_t i = 0; i < order.count; i++)
        touched->items[i] = order.items[i].index;
    pool_free(order.items);
}

// Adds to a list that is being built from the function's end backward.
static void add_earlier(Pool *pool, Ranges *ranges, Range range) {
    if (ranges->count > 0 && range.end >= VEC_LAST(ranges)->start)
        VEC_LAST(ranges)->start = range.start;
    else
        VEC_PUSH(pool, ranges, range);
}

// The next instruction to write this register would wait for a result that nobody wants.
static void wish_away_stall(Allocator *allocator, Value *value, uint32_t point) {
    uint32_t block = allocator->statements.items[statement_at(point)].block;
    bool comes_round = allocator->blocks.items[block].loop_depth > 0;
    Range range = {comes_round ? point - min_u64(point, STALL_POINTS) : point,
                   min_u64(point + STALL_POINTS, point_count(allocator))};
    VEC_PUSH(allocator->pool, &value->wishes, range);
}

// The word is needed from the start of a block, in which its first access, if any, is at `point`.
static void note_unset_starts(Liveness *liveness, uint32_t index, uint32_t point, Value *value,
                              const Ranges *live) {
    Allocator *allocator = liveness->allocator;
    const BasicBlock *block = &allocator->blocks.items[index];
    UnsetStart start = {.value = (uint32_t)(value - allocator->values.items),
                        .word = (uint32_t)(live - value->live),
                        .statement = statement_at(point)};
    if (!liveness->facts[index].written_before) {
        start.when = point == read_point(start.statement) ? UNSET_BEFORE : UNSET_SKIPPED;
        if (start.statement < block->end && point != run_point(start.statement))
            VEC_PUSH(allocator->pool, &allocator->unset_starts, start);
        return;
    }
    start.when = UNSET_ON_WAY;
    start.next_block = index;
    FOR_EACH_PREDECESSOR (before, &allocator->flow, index) {
        const BlockFacts *facts = &liveness->facts[*before];
        start.statement = allocator->blocks.items[*before].end - 1;
        if (facts->word != liveness->word || !(facts->writes || facts->written_before))
            VEC_PUSH(allocator->pool, &allocator->unset_starts, start);
    }
}

// Walks back through one block, using up the last of the word's first `*left` accesses.
static void trace_block(Liveness *liveness, uint32_t index, size_t *left, Value *value,
                        Ranges *live) {
    Allocator *allocator = liveness->allocator;
    const BasicBlock *block = &allocator->blocks.items[index];
    const BlockFacts *facts = &liveness->facts[index];
    const Access *accesses = liveness->word->accesses.items;
    LaneGroup needed = facts->live_out ? ALL_LANES : NO_LANES;
    uint32_t start = read_point(block->first), reached = read_point(block->end), partial_end = 0;
    for (; *left > 0 && accesses[*left - 1].point >= start; --*left) {
        const Access *access = &accesses[*left - 1];
        if (access->writes && needed == NO_LANES)
            wish_away_stall(allocator, value, access->point);
        uint32_t end = needed == NO_LANES ? access->point + 1 : max_u64(reached, access->point + 1);
        add_earlier(allocator->pool, live, (Range){access->point, end});
        if (needed <= ALL_LANES)
            partial_end = access->point + (needed == NO_LANES);
        needed = needed_before(access, needed);
        if (needed == NO_LANES && access->lanes != ALL_LANES) {
            Statement *write = &allocator->statements.items[statement_at(access->point)];
            write->partial_end = max_u64(write->partial_end, partial_end);
        }
        reached = access->point;
    }
    if (needed != NO_LANES && liveness->may_be_unset)
        note_unset_starts(liveness, index, reached, value, live);
    if (needed == NO_LANES || (liveness->may_be_unset && !facts->written_before))
        return;
    if (index == 0 && liveness->word->is_parameter)
        start = ENTRY_POINT;
    if (start < reached)
        add_earlier(allocator->pool, live, (Range){start, reached});
}

static void reverse(Ranges *ranges) {
    for (size_t i = 0; i < ranges->count / 2; i++) {
        Range first = ranges->items[i];
        ranges->items[i] = ranges->items[ranges->count - 1 - i];
        ranges->items[ranges->count - 1 - i] = first;
    }
}

static bool trace_word(Liveness *liveness, const Word *word, Value *value, Ranges *live) {
    liveness->word = word;
    liveness->touched.count = liveness->waiting.count = 0;
    liveness->may_be_unset = false;
    summarise_blocks(liveness);
    if (!spread_backward(liveness))
        return false;
    value->may_be_unset |= liveness->may_be_unset;
    if (liveness->may_be_unset)
        spread_forward(liveness);
    sort_touched(liveness);
    size_t left = word->accesses.count;
    for (size_t i = liveness->touched.count; i-- > 0;)
        trace_block(liveness, liveness->touched.items[i], &left, value, live);
    reverse(live);
    // In a stripped program, the checker sees a name read too early only in an untouched register.
    if (liveness->may_be_unset && live->count > 0)
        VEC_PUSH(liveness->allocator->pool, &value->wishes,
                 (Range){ENTRY_POINT, VEC_LAST(live)->end});
    return true;
}

static void trace_value(Liveness *liveness, uint32_t index) {
    Value *value = &liveness->allocator->values.items[index];
    for (unsigned i = 0; i < value->words; i++) {
        const Word *word = &liveness->table.words[liveness->table.first_word[index] + i];
        Ranges *live = &value->live[i];
        if (!trace_word(liveness, word, value, live)) {
            value->crowded_out = true;
            value->extent = (Range){ENTRY_POINT, point_count(liveness->allocator)};
            value->arriving_words = (1U << value->words) - 1;
            return;
        }
        if (live->count == 0)
            continue;
        value->extent =
            range_cover(value->extent, (Range){live->items[0].start, VEC_LAST(live)->end});
        if (live->items[0].start == ENTRY_POINT)
            value->arriving_words |= 1U << i;
    }
}

void find_liveness(Allocator *allocator) {
    Liveness liveness = {.allocator = allocator, .table = list_accesses(allocator)};
    liveness.facts = NEW_ARRAY(allocator->pool, BlockFacts, allocator->blocks.count);
    liveness.crowds = NEW_ARRAY(allocator->pool, uint32_t, allocator->blocks.count);
    // The busiest names go first, so that CROWD_LIMIT spills the least used ones.
    Ranking order = {0};
    for (uint32_t i = 0; i < allocator->values.count; i++) {
        const Value *value = &allocator->values.items[i];
        uint64_t length = value->extent.end - value->extent.start;
        if (value->weight > 0)
            VEC_PUSH(allocator->pool, &order, (Ranked){(length << 16) / value->weight, i});
    }
    ranking_sort(&order);
    VEC_FOR_EACH (ranked, &order)
        trace_value(&liveness, ranked->index);
}
