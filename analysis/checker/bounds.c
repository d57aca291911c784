// Each register and word of the stack or of shared memory remembers the array whose address it was
// computed from, which is called its provenance. Adding an integer to a pointer keeps that.
// Anything less clear, such as the distance between two arrays, is marked as mixed, and addresses
// made from it are not checked.
#include "analysis/checker/bounds.h"

#include "analysis/checker/unset.h"
#include "analysis/checker/wording.h"

static const Provenance no_pointers;

// If there is no room for another array, its lanes count as mixed.
static void add_array(Provenance *to, Array array, LaneMask lanes) {
    unsigned i = 0;
    while (i < to->count && to->arrays[i].start != array.start)
        i++;
    if (!lanes || i == COUNT_OF(to->arrays))
        return;
    array.lanes = lanes | (i < to->count ? to->arrays[i].lanes : 0);
    to->arrays[i] = array;
    to->count += i == to->count;
}

static void add_lanes(Provenance *to, const Provenance *from, LaneMask lanes) {
    to->lanes |= from->lanes & lanes;
    for (unsigned i = 0; i < from->count; i++)
        add_array(to, from->arrays[i], from->arrays[i].lanes & lanes);
}

static void assign(Provenance *to, const Provenance *from, LaneMask lanes) {
    Provenance result = {0};
    if (!(to->lanes & ~lanes) && !(from->lanes & ~lanes)) {
        *to = *from;
        return;
    }
    add_lanes(&result, from, lanes);
    add_lanes(&result, to, ~lanes);
    *to = result;
}

static Provenance of_variable(const RunnerCheck *check, uint32_t index) {
    const Variable *variable = &check->program->variables.items[index];
    if (variable->space != SPACE_SHARED)
        return no_pointers;
    uint32_t end = ADDRESS_SHARED + check->launch->state->shared_extent;
    uint32_t bytes =
        variable->dynamic && end > variable->address ? end - variable->address : variable->bytes;
    Array array = {variable->address, bytes, index, check->issue->op->index, ALL_LANES};
    return (Provenance){ALL_LANES, 1, {array}};
}

static Provenance of_local(const RunnerCheck *check, uint32_t index) {
    const LocalUse *local = &check->program->local_uses.items[index];
    const Row *sp = warp_sp(check->issue->warp);
    uint32_t frame = sp->lane[lowest_lane(check->issue->acting)];
    Array array = {frame + local->offset, local->bytes, index, local->at,
                   lanes_equal_to(sp, frame)};
    return (Provenance){ALL_LANES, 1, {array}};
}

static Provenance of_argument(const RunnerCheck *check, uint32_t word) {
    const Launch *launch = check->launch->state->launch;
    const Parameter *parameter = check->program->functions.items[launch->kernel].parameters.items;
    VEC_FOR_EACH (argument, &launch->arguments)
        if (parameter++->word == word && argument->kind == OPERAND_VARIABLE)
            return of_variable(check, argument->index);
    return no_pointers;
}

static inline Provenance of_operand(const RunnerCheck *check, const InstructionFacts *facts,
                                    Slot slot, unsigned word) {
    const Operand *operand = &issuing(check)->operands[slot];
    if (facts->local_use && slot == (check->issue->access ? SLOT_OFFSET : SLOT_A))
        return of_local(check, facts->local_use - 1);
    if (operand->kind == OPERAND_REGISTER && word < operand->words)
        return check->warp->registers[register_row(operand->index + word)].provenance;
    if (operand->kind == OPERAND_ARGUMENT && facts->names_array)
        return of_argument(check, operand->index + word);
    return operand->kind == OPERAND_VARIABLE && word == 0 ? of_variable(check, operand->index)
                                                          : no_pointers;
}

static inline Provenance of_sum(Provenance a, Provenance b) {
    if (!a.lanes || !b.lanes)
        return a.lanes ? a : b;
    Provenance sum = {.lanes = a.lanes | b.lanes};
    add_lanes(&sum, &a, ~b.lanes);
    add_lanes(&sum, &b, ~a.lanes);
    return sum;
}

// The distance between two pointers into one array is a plain integer.
static Provenance of_difference(Provenance a, Provenance b) {
    Provenance difference = of_sum(a, (Provenance){.lanes = b.lanes});
    for (unsigned i = 0; i < a.count; i++)
        for (unsigned j = 0; j < b.count; j++)
            if (a.arrays[i].start == b.arrays[j].start)
                difference.lanes &= ~(a.arrays[i].lanes & b.arrays[j].lanes);
    return difference;
}

static Provenance of_result(const RunnerCheck *check, const InstructionFacts *facts,
                            unsigned word) {
    const Instruction *instruction = issuing(check);
    Provenance a = of_operand(check, facts, SLOT_A, word),
               b = of_operand(check, facts, SLOT_B, word);
    const Operand *mask = &instruction->operands[SLOT_B];
    switch (instruction->opcode) {
    case OP_MOV:
    case OP_CVT: return a;
    case OP_ADD:
    case OP_OR: return of_sum(a, b);
    case OP_SUB: return of_difference(a, b);
    case OP_MAD:
        return of_sum((Provenance){.lanes = a.lanes | b.lanes},
                      of_operand(check, facts, SLOT_C, word));
    case OP_SELECT: {
        Provenance c = of_operand(check, facts, SLOT_C, word);
        assign(&b, &c, lanes_equal_to(warp_row(check->issue->warp, check->issue->op->a), 0));
        return b;
    }
    case OP_AND: // A constant mask either aligns a pointer or takes its low bits.
        if (mask->kind == OPERAND_CONSTANT)
            return mask->bits >> 31 & 1 ? a : no_pointers;
        break;
    default:
        if (instruction->opcode >= OP_SET_EQ && instruction->opcode <= OP_SET_GE)
            return no_pointers;
    }
    return (Provenance){.lanes = a.lanes | b.lanes};
}

static void write_register(WarpCheck *warp, unsigned row, const Provenance *value, LaneMask lanes) {
    assign(&warp->registers[row].provenance, value, lanes);
    if (warp->registers[row].provenance.lanes)
        warp->pointers |= row_bit(row);
    else if (row_bit(row) != row_bit(row + 1))
        warp->pointers &= ~row_bit(row);
}

// No offset may be negative, and neither may the room that it leaves.
static inline bool all_inside(const Row *address, uint32_t start, uint32_t size, uint32_t bytes) {
    uint32_t signs = 0;
    for (unsigned lane = 0; lane < WARP_LANES; lane++)
        signs |= (address->lane[lane] - start) | (start + size - bytes - address->lane[lane]);
    return signs >> 31 == 0;
}

// A load or an atomic may have been widened past the end of an array, so only its first byte must
// be inside.
static void check_address(RunnerCheck *check, const InstructionFacts *facts) {
    const Access *access = check->issue->access;
    Provenance address = of_operand(check, facts, SLOT_OFFSET, 0);
    for (Slot slot = SLOT_BASE; slot <= SLOT_INDEX; slot++) {
        const Operand *operand = &issuing(check)->operands[slot];
        if (operand->kind == OPERAND_ARGUMENT ||
            (operand->kind == OPERAND_REGISTER &&
             (check->warp->pointers & row_bit(register_row(operand->index)))))
            address = of_sum(address, of_operand(check, facts, slot, 0));
    }
    uint32_t bytes = check->issue->op->kind == KIND_STORE ? access->bytes : 1;
    for (const Array *array = address.arrays; array < address.arrays + address.count; array++) {
        if (all_inside(&access->address, array->start, array->bytes, bytes))
            continue;
        FOR_EACH_LANE (lane, array->lanes & access->mask & ~access->lanes[SPACE_GLOBAL])
            if ((uint64_t)(access->address.lane[lane] - array->start) + bytes > array->bytes)
                found_out_of_bounds(check, lane, array);
    }
}

// Pointers keep their provenance on the stack, where they are spilled and passed.
static void move_stack_words(RunnerCheck *check, const InstructionFacts *facts) {
    const Access *access = check->issue->access;
    bool loads = check->issue->op->kind == KIND_LOAD;
    bool is_whole = access->bytes >= 4 && check->issue->op->kind != KIND_ATOMIC;
    for (LaneMask rest = access->lanes[SPACE_LOCAL], lanes; rest; rest &= ~lanes) {
        uint32_t address = access->address.lane[lowest_lane(rest)];
        lanes = access->uniform ? rest : rest & lanes_equal_to(&access->address, address);
        for (unsigned word = 0; 4 * word < access->bytes; word++) {
            Provenance *saved = &unset_stack_row(check, address + 4 * word)->provenance;
            if (loads && is_whole) {
                write_register(check->warp, facts->written + word, saved, lanes);
            } else if (!loads) {
                Provenance value = is_whole ? of_operand(check, facts, SLOT_A, word) : no_pointers;
                assign(saved, &value, lanes);
                check->warp->has_pointers_in_memory |= value.lanes != 0;
            }
        }
    }
}

// A pointer into one lane's stack means nothing to another, and so is kept as mixed.
static void store_shared_word(RunnerCheck *check, uint32_t index, const Provenance *value,
                              unsigned lane) {
    BlockCheck *block = check->warp->block;
    Array array = {.lanes = value->lanes >> lane & 1};
    for (const Array *each = value->arrays; each < value->arrays + value->count; each++)
        if (each->lanes >> lane & 1 && each->start < ADDRESS_SHARED_END)
            array = *each;
    if (array.lanes && !block->shared_pointers) {
        const LaunchState *launch = check->launch->state;
        block->shared_pointers = NEW_ARRAY(check->pool, Array, launch->shared_extent / 4 + 4);
        for (uint32_t i = 0; i < launch->warps_per_block; i++)
            block->warps[i].has_pointers_in_memory = true;
    }
    if (block->shared_pointers)
        block->shared_pointers[index] = array;
}

static void move_shared_words(RunnerCheck *check, const InstructionFacts *facts) {
    const Access *access = check->issue->access;
    const BlockCheck *block = check->warp->block;
    OpKind kind = check->issue->op->kind;
    for (unsigned word = 0; 4 * word < access->bytes; word++) {
        bool is_whole = access->bytes >= 4;
        Provenance value =
            is_whole && kind == KIND_STORE ? of_operand(check, facts, SLOT_A, word) : no_pointers;
        if (!value.lanes && !block->shared_pointers)
            continue;
        FOR_EACH_LANE (lane, access->lanes[SPACE_SHARED]) {
            uint32_t index = (access->address.lane[lane] - ADDRESS_SHARED) / 4 + word;
            if (kind != KIND_LOAD) {
                store_shared_word(check, index, &value, lane);
            } else if (is_whole && block->shared_pointers[index].lanes) {
                value.lanes |= 1U << lane;
                if (block->shared_pointers[index].start)
                    add_array(&value, block->shared_pointers[index], 1U << lane);
            }
        }
        if (kind == KIND_LOAD)
            write_register(check->warp, facts->written + word, &value, access->lanes[SPACE_SHARED]);
    }
}

static __attribute__((noinline)) void follow(RunnerCheck *check, const InstructionFacts *facts) {
    const Issue *issue = check->issue;
    WarpCheck *warp = check->warp;
    if (issue->access && (issue->access->mask & ~issue->access->lanes[SPACE_GLOBAL]))
        check_address(check, facts);
    Provenance results[2];
    unsigned computed = issue->op->compute && facts->written_count <= 2 ? facts->written_count : 0;
    for (unsigned word = 0; word < computed; word++)
        results[word] = of_result(check, facts, word);
    for (unsigned word = 0; word < facts->written_count; word++)
        if (word < computed || (warp->pointers & row_bit(facts->written + word)))
            write_register(warp, facts->written + word,
                           word < computed ? &results[word] : &no_pointers, issue->acting);
    if (issue->access && issue->access->lanes[SPACE_LOCAL])
        move_stack_words(check, facts);
    if (issue->access && issue->access->lanes[SPACE_SHARED])
        move_shared_words(check, facts);
}

// Most accesses name their shared array and stay inside it, and have no pointers to follow.
void bounds_follow(RunnerCheck *check, const InstructionFacts *facts) {
    const Access *access = check->issue->access;
    const Operand *offset = &issuing(check)->operands[SLOT_OFFSET];
    if (access && offset->kind == OPERAND_VARIABLE && !(check->warp->pointers & facts->rows) &&
        !access->lanes[SPACE_LOCAL] && !check->warp->block->shared_pointers &&
        issuing(check)->operands[SLOT_A].kind != OPERAND_VARIABLE) {
        const Variable *array = &check->program->variables.items[offset->index];
        uint64_t end = (uint64_t)(access->first - array->address) + access->span;
        if ((access->span > 0 && end <= array->bytes) ||
            all_inside(&access->address, array->address, array->bytes, access->bytes))
            return;
    }
    follow(check, facts);
}
