// Loads, stores and atomics in a trace.
#include "vm/fastpath/team/trace_builder.h"

enum { HALF_LANES = WARP_LANES / 2 };

bool SIMD_NAME(moves_may_overlap)(const Move *one, const Move *other) {
    const Spot *a = &one->spot, *b = &other->spot;
    if (one->shortcut.array.memory != other->shortcut.array.memory)
        return false;
    if (!move_alike(a, b))
        return true;
    return a->memory - b->memory < (ptrdiff_t)other->shortcut.plan->span &&
           b->memory - a->memory < (ptrdiff_t)one->shortcut.plan->span;
}

// The two parts of an address, which are formulas.
typedef struct {
    Word *low[2], *high[2]; // A part of one word has no high word.
    Address address;
} AddressWords;

static bool read_address(Builder *builder, AddressWords *words) {
    const Op *op = builder->op;
    Formula parts[2];
    for (unsigned i = 0; i < 2; i++) {
        const RowRef operand = i == 0 ? op->base : op->scaled;
        Word *low = words->low[i] = SIMD_NAME(read_word)(builder, operand, builder->acting);
        Word *high = words->high[i] =
            op->team.words[i] == 2
                ? SIMD_NAME(read_word)(builder, word_of(operand, 1), builder->acting)
                : NULL;
        if (!low->offsets ||
            (high && (!is_uniform_word(high) || !never_wraps(low->scalar, false, low->offsets, 0))))
            return false;
        parts[i] = (Formula){low->offsets, low->scalar | (high ? (uint64_t)high->scalar << 32 : 0)};
    }
    return address_of(op, op->instruction->a64.is_on, parts[0], parts[1], &words->address);
}

// Within these limits, the address moves as its parts do, and no sum overflows.
static void limit_parts(Builder *builder, const AddressWords *words) {
    enum { REACH = 1 << 29 };
    const Op *op = builder->op;
    const A64 a64 = op->instruction->a64;
    const Word *base = words->low[0], *index = words->low[1];
    SIMD_NAME(limit)(builder, base, REACH, REACH);
    SIMD_NAME(limit)(builder, index, REACH >> op->scale_shift, REACH >> op->scale_shift);
    if (!a64.is_on)
        return;
    for (unsigned i = 0; i < 2; i++)
        if (words->high[i])
            SIMD_NAME(limit)(builder, words->high[i], 0, 0);
    SIMD_NAME(limit_wrapping)
    (builder, base, base->scalar, !words->high[0] && a64_is_signed(a64, SLOT_BASE), 0);
    if (words->high[1])
        SIMD_NAME(limit_wrapping)(builder, index, index->scalar, false, 0);
    else
        SIMD_NAME(limit_wrapping)
    (builder, index, inner_index(op, index->scalar), a64_is_signed(a64, SLOT_INDEX),
     a64.index_shift);
}

// A scalar that moves as base + (index << scale_shift) does.
static Word add_parts(Builder *builder, const Word *base, const Word *index) {
    const Word scale = {.scalar = 1U << builder->op->scale_shift};
    Word sum = {.scalar = index->scalar * scale.scalar + base->scalar};
    Scalar *scalar = sum.variable = SIMD_NAME(add_scalar)(builder, SCALAR_NARROW, sum.scalar);
    const Instruction mad = {.opcode = OP_MAD, .type = TYPE_U32};
    scalar->function = lane_forms(builder->runner->launch->code->level, &mad).scalar;
    scalar->low_words[A] = SIMD_NAME(scalar_of)(builder, index);
    scalar->low_words[B] = SIMD_NAME(scalar_of)(builder, &scale);
    scalar->low_words[C] = SIMD_NAME(scalar_of)(builder, base);
    return sum;
}

// The bytes on each side of a plan's that the host touches too.
typedef struct {
    uint32_t below, above;
} Margins;

// Limits the trace to the addresses at which the plan holds.
static void place_move(Builder *builder, Move *move, const AddressWords *words, Margins margins) {
    const ValidRange range = move->shortcut.range;
    const uint32_t moved = move->first - range.lowest;
    move->spot = (Spot){move->shortcut.array.memory + moved, .scalar = &move->first};
    limit_parts(builder, words);
    const Word *base = words->low[0], *index = words->low[1];
    if (!is_variable(base) && !is_variable(index))
        return;
    const unsigned shift = is_variable(base) ? 0 : builder->op->scale_shift;
    const Word word = !is_variable(base)    ? *index
                      : !is_variable(index) ? *base
                                            : add_parts(builder, base, index);
    SIMD_NAME(limit)
    (builder, &word, min_u64(moved - margins.below, INT32_MAX) >> shift,
     min_u64(range.length - moved - margins.above, INT32_MAX) >> shift);
    ValidRange *own = &word.variable->range;
    if (range.phase_bits >> shift & ~own->phase_bits) {
        own->phase_bits |= range.phase_bits >> shift;
        own->phase = word.scalar & own->phase_bits;
        word.variable->limiter = builder->op;
    }
    move->spot = (Spot){move->spot.memory, word.variable->where, word.scalar, 1 << shift};
}

static bool may_have_been_written(const Builder *builder, const Move *move) {
    FOR_EACH_LISTED (const Written, written, builder->written)
        if (!written->move || SIMD_NAME(moves_may_overlap)(written->move, move))
            return true;
    return false;
}

static void note_written(Builder *builder, const Move *move) {
    Written *written = BUILDER_NEW(builder, Written);
    // Another host thread may see an atomic, so no load from a global may come before it.
    written->move =
        builder->op->kind == KIND_ATOMIC && move && move->shortcut.array.space == SPACE_GLOBAL
            ? NULL
            : move;
    LIST_PUSH(builder->written, written);
}

static void load_scalars(Builder *builder, const Move *move) {
    const Op *op = builder->op;
    Scalar *first = NULL;
    for (unsigned word = 0; word < op->result_words; word++) {
        const uint32_t value = read_piece(move->spot.memory + 4 * word, op->access_bytes);
        Scalar *scalar = first ? SIMD_NAME(add_later_word)(builder, first, word, value)
                               : SIMD_NAME(add_scalar)(builder, SCALAR_LOAD, value);
        scalar->spot = move->spot;
        scalar->bytes = op->access_bytes;
        first = first ? first : scalar;
        SIMD_NAME(write_word)
        (builder, word, (Word){no_offsets(builder->values), value, .variable = scalar});
    }
}

static void load_by_links(Builder *builder, Move *move, LinkKind link) {
    for (unsigned word = 0; word < builder->op->result_words; word++) {
        Node *node = SIMD_NAME(add_node)(builder, NODE_LOAD, 1);
        node->move = move;
        node->link = link;
        node->move_offset = 4 * word;
        SIMD_NAME(write_word)(builder, word, (Word){.vector = {node, 0}});
    }
}

// With no move, it is irregular. With LINK_NOTHING, it is a pass of its own.
static void add_access(Builder *builder, Move *move, LinkKind link) {
    const NodeKind kind = link == LINK_NOTHING ? NODE_PASS : NODE_STORE;
    const Op *op = builder->op;
    NodeWord sources[MOST_SOURCES] = {0};
    if (!move) {
        sources[SOURCE_BASE] = SIMD_NAME(read_vectors)(builder, op->base, op->team.words[0]);
        sources[SOURCE_INDEX] = SIMD_NAME(read_vectors)(builder, op->scaled, op->team.words[1]);
    }
    if (op->kind != KIND_LOAD) {
        sources[kind == NODE_STORE ? 0 : SOURCE_A] =
            SIMD_NAME(read_vectors)(builder, op->a, (op->access_bytes + 3U) / 4);
        note_written(builder, move);
    }
    if (op->kind == KIND_ATOMIC)
        sources[SOURCE_B] = SIMD_NAME(read_vectors)(builder, op->b, 1);
    Node *node = SIMD_NAME(add_node)(builder, kind, op->result_words);
    memcpy(node->sources, sources, sizeof sources);
    node->move = move;
    node->link = link;
    node->pass_kind = move ? PASS_MOVE : PASS_IRREGULAR;
    for (unsigned word = 0; word < op->result_words; word++)
        SIMD_NAME(write_word)(builder, word, (Word){.vector = {node, word}});
}

static void count_move(Builder *builder, Move *move) {
    Trace *trace = builder->trace;
    if (move->lanes->is_fixed) {
        SIMD_NAME(count_planned)
        (&trace->counts, builder->runner, &move->shortcut, move->first, &move->lanes->mask);
    } else {
        LIST_PUSH(trace->uncounted, move);
    }
}

static bool has_room(const Move *move, Margins margins) {
    const uint32_t moved = move->first - move->shortcut.range.lowest;
    return moved >= margins.below && move->shortcut.range.length - moved >= margins.above;
}

// Where one half of a warp starts, if its lanes are so many bytes apart. Halves are numbered
// through the team.
static int64_t start_of_half(const Plan *plan, unsigned half, unsigned step) {
    const unsigned lane = lowest_lane(plan->acting.warp[half / 2] >> half % 2 * HALF_LANES);
    return (int64_t)plan->places[half / 2].lane[half % 2 * HALF_LANES + lane] - step * lane;
}

// Gives the move that form if its lanes have it, and the idle lanes' words are within its array.
static bool try_form(Move *move, WarpMask warps, OperandForm form, Margins *margins) {
    const Plan *plan = move->shortcut.plan;
    const unsigned step = form == FORM_RUNS ? move->shortcut.op->access_bytes : 0;
    unsigned halves = 0;
    FOR_EACH_WARP (warp, warps)
        halves |= (((uint16_t)plan->acting.warp[warp] != 0) |
                   (plan->acting.warp[warp] >> HALF_LANES != 0) << 1)
                  << 2 * warp;
    const unsigned pairs = halves & halves >> 1 & 0x5555, first = lowest_lane(halves),
                   last = 31 - (unsigned)__builtin_clz(halves);
    const int64_t half_step = pairs ? start_of_half(plan, lowest_lane(pairs) + 1, step) -
                                          start_of_half(plan, lowest_lane(pairs), step)
                                    : HALF_LANES * step;
    const int64_t low = start_of_half(plan, first, step) - first % 2 * half_step,
                  high = start_of_half(plan, last, step) - last % 2 * half_step;
    const int64_t warp_step = last / 2 > first / 2 ? (high - low) / (last / 2 - first / 2) : 0,
                  start = low - first / 2 * warp_step;
    if (half_step < 0 || warp_step < 0 || half_step + TEAM_WARPS * warp_step > INT32_MAX / 2)
        return false;
    const int64_t end =
        high + half_step + (step ? HALF_LANES * step : move->shortcut.op->access_bytes);
    const Margins needed = {low < 0 ? (uint32_t)-low : 0,
                            end > plan->span ? (uint32_t)(end - plan->span) : 0};
    FOR_EACH_WARP (warp, warps)
        FOR_EACH_LANE (lane, plan->acting.warp[warp])
            if (plan->places[warp].lane[lane] !=
                start + warp * warp_step + lane / HALF_LANES * half_step + lane % HALF_LANES * step)
                return false;
    if (!has_room(move, needed))
        return false;
    *margins = needed;
    move->form = form;
    move->start = (int32_t)start;
    move->warp_step = (int32_t)warp_step;
    move->half_step = (int32_t)half_step;
    return true;
}

// The link that can do an access, or LINK_NOTHING.
static LinkKind choose_link(const Builder *builder, Move *move, Margins *margins) {
    const Op *op = builder->op;
    const Shortcut *shortcut = &move->shortcut;
    const Plan *plan = shortcut->plan;
    const WarpMask warps = mask_warps(&move->lanes->bound);
    const bool loads = op->kind == KIND_LOAD, is_whole = has_whole_warps(move->lanes);
    const bool may_touch_idle = may_touch_idle_lanes(builder->runner, op, &shortcut->array);
    if (loads && op->instruction->type == TYPE_U8 && op->access_bytes == 1 &&
        !shortcut->is_scalar && (is_whole || may_touch_idle) &&
        try_form(move, warps, FORM_RUNS, margins))
        return LINK_FETCH_BYTES;
    if (op->access_bytes < 4 || op->kind == KIND_ATOMIC || shortcut->array.area)
        return LINK_NOTHING;
    if (shortcut->is_scalar) {
        move->form = FORM_SCALARS;
        return LINK_FETCH_SCALARS;
    }
    if (op->access_bytes == 4 && (is_whole || may_touch_idle) &&
        try_form(move, warps, FORM_RUNS, margins))
        return loads ? LINK_FETCH : is_whole ? LINK_KEEP : LINK_KEEP_LANES;
    if (loads && !(warps & ~plan->broadcasts))
        return (is_whole || may_touch_idle) && try_form(move, warps, FORM_SCALARS, margins)
                   ? LINK_FETCH_SCALARS
                   : LINK_LOAD_BROADCASTS;
    if (!(warps & ~plan->runs) && is_whole)
        return loads ? LINK_LOAD_RUNS : LINK_STORE_RUNS;
    if (!(warps & ~plan->runs) && may_touch_idle && has_room(move, (Margins){plan->underrun, 0})) {
        margins->below = plan->underrun;
        return loads ? LINK_LOAD_RUNS : LINK_STORE_LANES;
    }
    if (op->access_bytes > 4 || (loads && !may_touch_idle))
        return LINK_NOTHING;
    return !loads ? LINK_SCATTER : warps & ~plan->windows ? LINK_GATHER : LINK_LOAD_WINDOWS;
}

static bool follow_plan(Builder *builder, Move *move, const AddressWords *words) {
    const Op *op = builder->op;
    move->first = (uint32_t)words->address.first;
    move->lanes = builder->acting;
    move->form = FORMS;
    Margins margins = {0};
    const LinkKind link = choose_link(builder, move, &margins);
    place_move(builder, move, words, margins);
    count_move(builder, move);
    if (move->shortcut.is_scalar && !may_have_been_written(builder, move)) {
        load_scalars(builder, move);
        return true;
    }
    // An integer that all the lanes load may be an address or a bound, and so is worth a new trace.
    if (move->shortcut.is_scalar &&
        (link == LINK_NOTHING ||
         (!type_table[op->instruction->type].is_float && builder->acting == builder->trace->lanes)))
        return false;
    (op->kind == KIND_LOAD && link != LINK_NOTHING ? load_by_links : add_access)(builder, move,
                                                                                 link);
    return true;
}

bool SIMD_NAME(follow_access)(Builder *builder) {
    const Op *op = builder->op;
    AddressWords words;
    if (op->kind == KIND_ATOMIC && op->access_bytes != 4)
        return false;
    if (!builder->is_erratic && read_address(builder, &words)) {
        if (is_in_stack(words.address.first))
            return false;
        Move *move = TRACE_NEW(builder, Move, 1);
        if (SIMD_NAME(make_shortcut)(&move->shortcut, builder->runner, builder->values, op,
                                     &words.address, &builder->acting->bound))
            return follow_plan(builder, move, &words);
    }
    if (builder->written)
        return false;
    builder->trace->may_fail = true;
    add_access(builder, NULL, LINK_NOTHING);
    return true;
}
