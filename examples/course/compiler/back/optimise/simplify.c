// Simplifying: propagates copies and constants, gathers constant terms, and reuses values that
// have already been computed. What becomes unused is left for remove_dead_code.
#include "../passes.h"
#include "facts.h"

static bool propagate_copies(const Rewriter *rewriter, Instruction *instruction) {
    bool changed = false;
    for (int i = 0; i < instruction->source_count; i++) {
        const Instruction *copy = made_by(rewriter, instruction->sources[i], I_MOV);
        if (copy) {
            instruction->sources[i] = copy->sources[0];
            changed = true;
        }
    }
    const Instruction *copy = made_by(rewriter, instruction->guard, I_MOV);
    if (copy && is_register(copy->sources[0])) {
        instruction->guard = copy->sources[0];
        changed = true;
    }
    return changed;
}

// The fact `operand = x + constant`, if there is one. fold puts constants on the right.
static const Instruction *as_offset(const Rewriter *rewriter, Operand operand) {
    const Instruction *sum = made_by(rewriter, operand, I_ADD);
    return sum && sum->sources[1].kind == OPERAND_INTEGER ? sum : NULL;
}

static int32_t wrapping_sum(int32_t a, int32_t b) {
    return (int32_t)((uint32_t)a + (uint32_t)b);
}

// (x + 1) + 1 becomes x + 2, which need not wait for the first sum.
static bool gather_constants(const Rewriter *rewriter, Instruction *instruction) {
    if (instruction->opcode != I_ADD || instruction->sources[1].kind != OPERAND_INTEGER)
        return false;
    const Instruction *inner = as_offset(rewriter, instruction->sources[0]);
    if (!inner)
        return false;
    instruction->sources[0] = inner->sources[0];
    instruction->sources[1].number =
        wrapping_sum(instruction->sources[1].number, inner->sources[1].number);
    return true;
}

// An address adds a constant for free. So a[i + 1] needs no sum, and a[row + (i + 1)] needs only
// the row + i that it can share with its neighbours.
static bool fold_into_address(Rewriter *rewriter, Instruction *access) {
    if (access->opcode < I_LOAD || access->opcode > I_ATOMIC_ADD)
        return false;
    const Instruction *offset = as_offset(rewriter, access->sources[INDEX]);
    if (offset) {
        access->sources[INDEX] = offset->sources[0];
        access->offset = wrapping_sum(access->offset, offset->sources[1].number);
        return true;
    }
    const Instruction *sum = made_by(rewriter, access->sources[INDEX], I_ADD);
    for (int side = 0; sum && side < 2; side++) {
        offset = as_offset(rewriter, sum->sources[side]);
        if (offset) {
            access->sources[INDEX] = new_register(rewriter->routine, NULL);
            access->offset = wrapping_sum(access->offset, offset->sources[1].number);
            Instruction rest = *sum;
            rest.dest = access->sources[INDEX];
            rest.sources[side] = offset->sources[0];
            keep(rewriter, rest);
            return true;
        }
    }
    return false;
}

static bool same_computation(const Instruction *a, const Instruction *b) {
    if (a->opcode != b->opcode || a->on_floats != b->on_floats || a->offset != b->offset)
        return false;
    for (int i = 0; i < a->source_count; i++)
        if (!same_operand(a->sources[i], b->sources[i]))
            return false;
    return true;
}

static bool reuse_earlier_value(const Rewriter *rewriter, Instruction *instruction) {
    if (instruction->opcode == I_MOV || !can_be_fact(instruction))
        return false;
    for (int i = 0; i < rewriter->facts.count; i++) {
        const Instruction *fact = &rewriter->facts.items[i];
        if (same_computation(fact, instruction)) {
            *instruction = make_instruction(I_MOV, instruction->dest, fact->dest, NO_OPERAND,
                                            instruction->origin);
            return true;
        }
    }
    return false;
}

static bool simplify_instruction(Rewriter *rewriter, Instruction instruction) {
    // A constant guard always acts, or never does.
    const Instruction *guard = made_by(rewriter, instruction.guard, I_MOV);
    if (guard && guard->sources[0].kind == OPERAND_INTEGER) {
        instruction.guard = NO_OPERAND;
        if ((guard->sources[0].number != 0) != instruction.guard_negated)
            keep(rewriter, instruction);
        return true;
    }
    bool changed = propagate_copies(rewriter, &instruction);
    changed |= fold(&instruction);
    changed |= gather_constants(rewriter, &instruction);
    changed |= fold_into_address(rewriter, &instruction);
    changed |= reuse_earlier_value(rewriter, &instruction);
    if (instruction.opcode == I_MOV && writes(&instruction, instruction.sources[0]))
        return true;
    keep(rewriter, instruction);
    return changed;
}

bool simplify(Routine *routine) {
    return rewrite_with_facts(routine, simplify_instruction);
}
