// Puts names that a mov joins into one bundle, so that the mov can go, and notes which register
// each bundle would like for the sake of the calling convention.
#include "asm/regalloc/allocator.h"

#include "support/arith.h"

// A merge takes time in the number of ranges, so past this many a bundle takes no more names.
enum { MOST_RANGES_TO_MERGE = 256 };

// Bundle i starts as value i alone. While merging, a value's `bundle` and `first_word` may lead to
// another value that has been merged in its turn.
static void start_bundles(Allocator *allocator) {
    for (uint32_t i = 0; i < allocator->values.count; i++) {
        Value *value = &allocator->values.items[i];
        Bundle bundle = {.words = value->weight > 0 ? value->words : 0,
                         .extent = value->extent,
                         .wishes = value->wishes,
                         .weight = value->weight,
                         .loop_depth = value->loop_depth,
                         .hint = NO_INDEX,
                         .partner = NO_INDEX,
                         .spilled = value->crowded_out};
        for (unsigned word = 0; word < bundle.words && !bundle.spilled; word++)
            ranges_merge(allocator->pool, &bundle.live[word], &value->live[word]); // A copy.
        value->bundle = i;
        VEC_PUSH(allocator->pool, &allocator->bundles, bundle);
    }
}

// Points a value straight at the bundle that it is in now, shortening the way for others too.
static void settle(Allocator *allocator, uint32_t index) {
    Value *values = allocator->values.items;
    uint32_t root = index, first_word = 0;
    while (values[root].bundle != root) {
        Value *step = &values[root];
        step->first_word += values[step->bundle].first_word;
        step->bundle = values[step->bundle].bundle;
        first_word += step->first_word;
        root = step->bundle;
    }
    values[index].bundle = root;
    values[index].first_word = first_word;
}

static size_t range_count(const Bundle *bundle) {
    size_t count = bundle->wishes.count;
    for (unsigned word = 0; word < bundle->words; word++)
        count += bundle->live[word].count;
    return count;
}

static void merge(Allocator *allocator, uint32_t into, uint32_t from, uint32_t first_word) {
    Bundle *host = &allocator->bundles.items[into], *guest = &allocator->bundles.items[from];
    for (unsigned word = 0; word < guest->words; word++)
        ranges_merge(allocator->pool, &host->live[first_word + word], &guest->live[word]);
    VEC_FOR_EACH (wish, &guest->wishes)
        VEC_PUSH(allocator->pool, &host->wishes, *wish);
    host->extent = range_cover(host->extent, guest->extent);
    host->weight += guest->weight;
    host->loop_depth = max_u64(host->loop_depth, guest->loop_depth);
    guest->words = 0;
    allocator->values.items[from].bundle = into;
    allocator->values.items[from].first_word = first_word;
}

// `wide` is in a bundle at least as wide as that of `narrow`.
static void try_to_merge(Allocator *allocator, const Operand *wide, const Operand *narrow) {
    Bundle *host = bundle_of(allocator, wide), *guest = bundle_of(allocator, narrow);
    uint32_t into = host - allocator->bundles.items, from = guest - allocator->bundles.items;
    uint32_t host_word = word_in_bundle(allocator, wide);
    uint32_t guest_word = word_in_bundle(allocator, narrow);
    if (host == guest || host->spilled || guest->spilled || host_word % guest->words != guest_word)
        return;
    if (range_count(host) + range_count(guest) > MOST_RANGES_TO_MERGE) {
        if (host->words == guest->words) {
            host->partner = from;
            guest->partner = into;
        }
        return;
    }
    uint32_t first_word = host_word - guest_word;
    for (unsigned word = 0; word < guest->words; word++)
        if (ranges_overlap(&host->live[first_word + word], &guest->live[word]))
            return;
    merge(allocator, into, from, first_word);
}

// The statements that pass a test, those in the deepest loops first.
static Ranking hottest_first(Allocator *allocator, bool (*test)(const Instruction *)) {
    Ranking order = {0};
    for (uint32_t i = 0; i < allocator->statements.count; i++) {
        const Statement *statement = &allocator->statements.items[i];
        unsigned depth = allocator->blocks.items[statement->block].loop_depth;
        if (test(&statement->instruction))
            VEC_PUSH(allocator->pool, &order, (Ranked){UINT32_MAX - depth, i});
    }
    ranking_sort(&order);
    return order;
}

static bool is_copy(const Instruction *instruction) {
    return instruction->opcode == OP_MOV && instruction->operands[SLOT_A].kind == OPERAND_NAME;
}

static bool is_call_or_ret(const Instruction *instruction) {
    return instruction->opcode == OP_CALL || instruction->opcode == OP_RET;
}

static void merge_copies(Allocator *allocator) {
    Ranking copies = hottest_first(allocator, is_copy);
    VEC_FOR_EACH (copy, &copies) {
        const Operand *operands = allocator->statements.items[copy->index].instruction.operands;
        const Operand *to = &operands[SLOT_DEST], *from = &operands[SLOT_A];
        settle(allocator, to->index);
        settle(allocator, from->index);
        if (bundle_of(allocator, to)->words > bundle_of(allocator, from)->words)
            try_to_merge(allocator, to, from);
        else
            try_to_merge(allocator, from, to);
    }
    for (uint32_t i = 0; i < allocator->values.count; i++)
        settle(allocator, i);
}

// The first hint that a bundle gets is the one it keeps.
static void hint(Allocator *allocator, const Operand *operand, uint32_t wanted) {
    if (operand->kind != OPERAND_NAME || wanted >= ARGUMENT_REGISTERS)
        return;
    Bundle *bundle = bundle_of(allocator, operand);
    uint32_t word = word_in_bundle(allocator, operand);
    if (bundle->words > 0 && bundle->hint == NO_INDEX && wanted % bundle->words == word)
        bundle->hint = wanted - word;
}

static void hint_arguments(Allocator *allocator, const Operand *arguments, size_t count) {
    uint32_t words = 0;
    for (size_t i = 0; i < count; i++)
        hint(allocator, &arguments[i], place_argument(&words, arguments[i].words));
}

void coalesce(Allocator *allocator) {
    const NamedFunction *function = allocator->function;
    start_bundles(allocator);
    merge_copies(allocator);
    hint_arguments(allocator, function->parameters.items, function->parameters.count);
    Ranking crossings = hottest_first(allocator, is_call_or_ret);
    VEC_FOR_EACH (crossing, &crossings) {
        const Instruction *instruction = &allocator->statements.items[crossing->index].instruction;
        hint_arguments(allocator, instruction->list, instruction->list_count);
        hint(allocator, &instruction->operands[instruction->opcode == OP_RET ? SLOT_A : SLOT_DEST],
             0);
    }
}
