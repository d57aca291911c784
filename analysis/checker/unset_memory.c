// Unset bits in shared memory and on the stack, and what loads, stores and atomics do with them.
#include "analysis/checker/unset.h"

#include "analysis/checker/padding.h"
#include "analysis/checker/wording.h"
#include "support/arith.h"
#include "vm/simt/view.h"

static size_t shared_words(const RunnerCheck *check) {
    return divide_up(check->launch->state->shared_extent, 4);
}

static size_t register_rows(const RunnerCheck *check) {
    return 1 + check->launch->state->needs.registers;
}

static void untouch(ShadowRow *rows, size_t count, LaneMask lanes) {
    for (size_t i = 0; i < count; i++) {
        rows[i].lanes = rows[i].untouched = lanes;
        rows[i].provenance.lanes = rows[i].provenance.count = 0;
    }
}

void unset_start_block(RunnerCheck *check, BlockCheck *block) {
    Pool *pool = check->pool;
    size_t words = block->shared_unset = shared_words(check);
    if (!block->shared)
        block->shared = NEW_ARRAY(pool, Unset, words);
    for (size_t word = 0; word < words; word++)
        block->shared[word] = (Unset){UINT32_MAX, 0};
    pool_free(block->shared_pointers);
    block->shared_pointers = NULL;
    for (uint32_t i = 0; i < check->launch->state->warps_per_block; i++) {
        WarpCheck *warp = &block->warps[i];
        if (!warp->registers)
            warp->registers = NEW_ARRAY(pool, ShadowRow, register_rows(check));
        untouch(warp->registers, register_rows(check), warp_lanes(warp->warp));
        warp->registers[register_row(REGISTER_SP)].lanes = 0;
        warp->maybe_unset = ~row_bit(register_row(REGISTER_SP));
        warp->pointers = 0;
        warp->has_pointers_in_memory = false;
        warp->held_rows = 0;
        for (unsigned held = 0; warp->held_loads && held < HELD_LOADS; held++)
            warp->held_loads[held].lanes = 0;
        page_table_clear(&warp->stack);
    }
}

static void keep_rows(Events *events, const ShadowRow *rows, size_t count) {
    for (size_t i = 0; i < count; i++)
        FOR_EACH_LANE (lane, rows[i].lanes & ~rows[i].untouched)
            events_keep(events, &rows[i].origins[lane], 1);
    events->looked_at += count * 4; // Each costs a cache miss, even if it holds nothing.
}

void unset_keep_events(RunnerCheck *check, const BlockCheck *block) {
    Events *events = &check->events;
    for (size_t word = 0; block->shared_unset > 0 && word < shared_words(check); word++)
        events_keep(events, &block->shared[word].origin, 1);
    for (uint32_t i = 0; i < check->launch->state->warps_per_block; i++) {
        const WarpCheck *warp = &block->warps[i];
        keep_rows(events, warp->registers, register_rows(check));
        for (uint32_t slot = 0; slot < warp->stack.capacity; slot++)
            if (warp->stack.slots[slot].page)
                keep_rows(events, warp->stack.slots[slot].page, STACK_PAGE_ROWS);
    }
}

static bool is_shared(const RunnerCheck *check, uint32_t address) {
    return address - ADDRESS_SHARED < check->launch->state->shared_extent;
}

static bool is_stack(const RunnerCheck *check, uint32_t address) {
    return ADDRESS_STACK_TOP - 1 - address < check->program->stack_bytes;
}

// NULL if nothing has touched its page.
static ShadowRow *existing_stack_row(const WarpCheck *warp, uint32_t address) {
    ShadowRow *page = page_table_find(&warp->stack, stack_page_of(address));
    return page ? &page[address / 4 % STACK_PAGE_ROWS] : NULL;
}

ShadowRow *unset_stack_row(RunnerCheck *check, uint32_t address) {
    WarpCheck *warp = check->warp;
    ShadowRow *row = existing_stack_row(warp, address);
    if (row || !is_stack(check, address))
        return row;
    ShadowRow *page = page_table_add(check->pool, &warp->stack, stack_page_of(address),
                                     STACK_PAGE_ROWS * sizeof(ShadowRow));
    untouch(page, STACK_PAGE_ROWS, ALL_LANES);
    return existing_stack_row(warp, address);
}

// It goes through the pages of the range or those of the table, whichever are fewer.
void unset_forget_stack(RunnerCheck *check, uint32_t bottom, uint32_t top, LaneMask lanes,
                        Stamp origin) {
    const PageTable *stack = &check->warp->stack;
    top = (uint32_t)min_u64(top, ADDRESS_STACK_TOP) & -4U;
    if (bottom >= top)
        return;
    uint32_t first = stack_page_of(top - 1), count = stack_page_of(bottom) - first + 1;
    for (uint32_t i = 0; i < min_u64(count, stack->capacity); i++) {
        const PageSlot *slot =
            count <= stack->capacity ? page_table_slot(stack, first + i) : &stack->slots[i];
        uint32_t end = ADDRESS_STACK_TOP - slot->number * STACK_PAGE_SPAN;
        for (uint32_t address = (uint32_t)max_u64(end - STACK_PAGE_SPAN, bottom & -4U);
             slot->page && address < min_u64(end, top); address += 4) {
            ShadowRow *row = (ShadowRow *)slot->page + address / 4 % STACK_PAGE_ROWS;
            if (origin) {
                unset_fill(row, lanes, origin);
            } else {
                row->lanes |= lanes;
                row->untouched |= lanes;
            }
        }
    }
}

void unset_new_frame(RunnerCheck *check) {
    uint32_t bytes = (uint32_t)issuing(check)->operands[SLOT_B].bits;
    const Row *sp = warp_sp(check->issue->warp);
    for (LaneMask rest = check->issue->acting, lanes; rest; rest &= ~lanes) {
        uint32_t top = sp->lane[lowest_lane(rest)];
        lanes = rest & lanes_equal_to(sp, top);
        unset_forget_stack(check, top - bytes, top, lanes, 0);
    }
}

Unset unset_peek(const RunnerCheck *check, unsigned lane, uint32_t address) {
    if (is_shared(check, address))
        return check->warp->block->shared[(address - ADDRESS_SHARED) / 4];
    if (!is_stack(check, address))
        return (Unset){0, 0};
    const ShadowRow *row = existing_stack_row(check->warp, address);
    return row ? unset_get(row, lane) : (Unset){UINT32_MAX, 0};
}

void unset_poke(RunnerCheck *check, unsigned lane, uint32_t address, Unset unset) {
    if (!is_shared(check, address)) {
        unset_put(unset_stack_row(check, address), lane, unset);
        return;
    }
    BlockCheck *block = check->warp->block;
    Unset *word = &block->shared[(address - ADDRESS_SHARED) / 4];
    block->shared_unset = block->shared_unset + (unset.bits != 0) - (word->bits != 0);
    *word = unset;
}

// Gives an origin to bits that nothing has written.
static Unset loaded(RunnerCheck *check, unsigned lane, uint32_t address, Unset unset) {
    if (unset.bits && !unset.origin)
        unset.origin = lane + stamp_now(check, EVENT_UNSET_MEMORY, address);
    return unset;
}

Unset unset_in_memory(RunnerCheck *check, unsigned lane, uint32_t address) {
    Unset unset = loaded(check, lane, address, unset_peek(check, lane, address));
    Event event = past_event(check, unset.origin);
    if (unset.bits && event.instruction == NO_INDEX)
        unset.origin = lane + stamp_now(check, event.kind, event.detail);
    return unset;
}

// The bits of a register that one word of the access moves.
static uint32_t moved_bits(const Access *access) {
    return access->bytes < 4 ? (1U << access->bytes * 8) - 1 : UINT32_MAX;
}

// The bytes of one word of a load.partial that do not exist.
static Unset past_end(RunnerCheck *check, unsigned lane, uint32_t address) {
    uint32_t bits = 0;
    for (unsigned byte = 0; byte < min_u64(check->issue->access->bytes, 4); byte++)
        if (space_of(&check->issue->warp->memory, address + byte, 1) == SPACE_COUNT)
            bits |= 0xffU << 8 * byte;
    return (Unset){bits, lane + stamp_now(check, EVENT_PAST_END, 0)};
}

static void load_lane(RunnerCheck *check, unsigned lane) {
    const Access *access = check->issue->access;
    const InstructionFacts *facts = &check->facts[check->issue->op->index];
    Type type = issuing(check)->type;
    for (unsigned word = 0; word < facts->written_count; word++) {
        uint32_t address = access->address.lane[lane] + 4 * word, moved = moved_bits(access);
        Unset unset = unset_peek(check, lane, address);
        unset.bits &= moved << address % 4 * 8;
        unset = loaded(check, lane, address, unset);
        if (unset.bits && check->program->independent_lanes &&
            past_event(check, unset.origin).kind <= EVENT_UNSET_MEMORY &&
            could_be_padding(check, lane, address & -4U, unset.bits))
            unset.origin = origin_as_padding(check, unset.origin, true);
        unset.bits >>= address % 4 * 8;
        if (access->overhanging >> lane & 1)
            unset = unset_either(unset, past_end(check, lane, address));
        if ((type == TYPE_I8 || type == TYPE_I16) && unset.bits > moved / 2)
            unset.bits |= ~moved;
        unset_put(&check->warp->registers[facts->written + word], lane, unset);
    }
}

static void store_lane(RunnerCheck *check, unsigned lane) {
    const Access *access = check->issue->access;
    const Operand *value = &issuing(check)->operands[SLOT_A];
    bool to_stack = access->lanes[SPACE_LOCAL] >> lane & 1;
    for (unsigned word = 0; 4 * word < access->bytes; word++) {
        uint32_t address = access->address.lane[lane] + 4 * word, shift = address % 4 * 8;
        Unset unset = (to_stack ? unset_saved : unset_read)(check, value, word, lane);
        unset.bits = (unset.bits & moved_bits(access)) << shift;
        if (access->lanes[SPACE_GLOBAL] >> lane & 1) {
            if (!unset.bits || past_event(check, unset.origin).is_padding)
                continue;
            found_unset_use(check, lane, USE_GLOBAL, unset.origin);
            return;
        }
        Unset rest = unset_peek(check, lane, address);
        rest.bits &= ~(moved_bits(access) << shift);
        unset_poke(check, lane, address, unset_either(unset, rest));
    }
}

static void atomic_lane(RunnerCheck *check, unsigned lane) {
    const Access *access = check->issue->access;
    const Instruction *instruction = issuing(check);
    uint32_t address = access->address.lane[lane];
    Unset given = {0, 0}, old = {0, 0};
    for (unsigned word = 0; 4 * word < access->bytes; word++) {
        for (Slot slot = SLOT_A; slot <= SLOT_B; slot++)
            given =
                unset_either(given, unset_read(check, &instruction->operands[slot], word, lane));
        old = unset_either(old, unset_in_memory(check, lane, address + 4 * word));
    }
    uint32_t touched = moved_bits(access) << address % 4 * 8;
    given.bits &= moved_bits(access);
    old.bits &= touched;
    load_lane(check, lane);
    if (access->lanes[SPACE_GLOBAL] >> lane & 1) {
        bool copies = instruction->opcode == OP_ATOM_EXCH || instruction->opcode == OP_ATOM_CAS;
        if (given.bits && !(copies && past_event(check, given.origin).is_padding))
            found_unset_use(check, lane, USE_GLOBAL, given.origin);
        return;
    }
    Unset left = instruction->opcode == OP_ATOM_EXCH ? given : unset_either(old, given);
    left.bits = left.bits ? touched : 0;
    // Bits that an and clears, or an or sets, are known from then on.
    if (!given.bits && (instruction->opcode == OP_ATOM_AND || instruction->opcode == OP_ATOM_OR) &&
        access->bytes == 4) {
        uint32_t a = warp_row(check->issue->warp, check->issue->op->a)->lane[lane];
        left.bits = old.bits & (instruction->opcode == OP_ATOM_AND ? a : ~a);
    }
    Unset rest = unset_peek(check, lane, address);
    rest.bits &= ~touched;
    for (unsigned word = 0; 4 * word < access->bytes; word++)
        unset_poke(check, lane, address + 4 * word, unset_either(left, rest));
}

LaneMask unset_access_shared_words(BlockCheck *block, const Access *access, LaneMask lanes,
                                   bool stores) {
    LaneMask hard = 0;
    size_t now_set = 0;
    for (unsigned word = 0; word < access->bytes / 4; word++) {
        FOR_EACH_LANE (lane, lanes) {
            Unset *unset = &block->shared[(access->address.lane[lane] - ADDRESS_SHARED) / 4 + word];
            if (stores) {
                now_set += unset->bits != 0;
                *unset = (Unset){0, 0};
            } else {
                hard |= (LaneMask)(unset->bits != 0) << lane;
            }
        }
    }
    block->shared_unset -= now_set;
    return hard;
}

// The same as that, for words at one address of every lane's stack.
static LaneMask access_stack_words(RunnerCheck *check, LaneMask lanes, bool stores) {
    const Access *access = check->issue->access;
    LaneMask hard = 0;
    for (unsigned word = 0; word < access->bytes / 4; word++) {
        ShadowRow *row = unset_stack_row(check, access->first + 4 * word);
        if (stores)
            row->lanes &= ~lanes;
        hard |= row->lanes & lanes;
    }
    return hard;
}

void unset_access(RunnerCheck *check, LaneMask suspect) {
    const Access *access = check->issue->access;
    OpKind kind = check->issue->op->kind;
    LaneMask shared = check->warp->block->shared_unset ? access->lanes[SPACE_SHARED] : 0;
    LaneMask local = access->lanes[SPACE_LOCAL],
             hard = (suspect & access->mask) | access->overhanging;
    // Lanes that may share a word must take their turns in order.
    if (hard)
        shared = access->lanes[SPACE_SHARED];
    if (shared)
        hard |=
            access->bytes < 4 || kind == KIND_ATOMIC || hard
                ? shared
                : unset_access_shared_words(check->warp->block, access, shared, kind == KIND_STORE);
    if (local)
        hard |= access->bytes < 4 || kind == KIND_ATOMIC || !access->uniform
                    ? local
                    : access_stack_words(check, local & ~hard, kind == KIND_STORE);

    unset_clear_rows(check->warp, &check->facts[check->issue->op->index], access->mask & ~hard);
    FOR_EACH_LANE (lane, hard)
        (kind == KIND_LOAD    ? load_lane
         : kind == KIND_STORE ? store_lane
                              : atomic_lane)(check, lane);
}
