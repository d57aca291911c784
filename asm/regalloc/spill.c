// Chooses which names live in the frame when they do not all fit in registers.
//
// Bundles take registers in order of priority, and those that find none are spilled. A spilled name
// still needs scratch registers at each instruction that uses it, which can push out another name,
// so this goes round until nothing more is pushed out.
#include "asm/regalloc/spill.h"

#include "asm/regalloc/assign.h"
#include "support/arith.h"

enum {
    PATIENT_ROUNDS = 6,
    BRIEF_POINTS = 4 * POINTS_PER_STATEMENT, // Spilling a name this short-lived frees next to none.
};

// Scratch is taken from r15 down, since the registers above it are the ones that survive calls.
static uint32_t find_scratch(const RegisterSet *taken, unsigned words) {
    for (uint32_t i = 0;; i += words) {
        uint32_t first = i < FIRST_KEPT_REGISTER ? FIRST_KEPT_REGISTER - words - i : i;
        if (!registers_have_any(taken, first, words))
            return first;
    }
}

static bool needs_scratch(const Allocator *allocator, const Operand *operand) {
    return operand->kind == OPERAND_NAME &&
           (allocator->scratch_for_all || bundle_of(allocator, operand)->spilled);
}

// The first source that is the same as source i.
static size_t first_alike(const Instruction *instruction, size_t i) {
    const Operand *operand = instruction_operand(instruction, i);
    for (size_t j = SLOT_GUARD;; j++) {
        const Operand *other = instruction_operand(instruction, j);
        if (other->kind == operand->kind && other->index == operand->index &&
            other->bits == operand->bits && other->words == operand->words)
            return j;
    }
}

unsigned name_words_read(const Instruction *instruction) {
    unsigned words = 0;
    for (size_t i = SLOT_GUARD; i < instruction_operand_count(instruction); i++) {
        const Operand *operand = instruction_operand(instruction, i);
        if (operand->kind == OPERAND_NAME && first_alike(instruction, i) == i)
            words += operand->words;
    }
    return words;
}

static void plan_sources(const Allocator *allocator, const Instruction *instruction, unsigned words,
                         Scratch *scratch) {
    for (size_t i = SLOT_GUARD; i < instruction_operand_count(instruction); i++) {
        const Operand *operand = instruction_operand(instruction, i);
        if (operand->words != words || !needs_scratch(allocator, operand))
            continue;
        size_t alike = first_alike(instruction, i);
        uint32_t first = alike < i ? scratch->first[alike] : find_scratch(&scratch->read, words);
        scratch->first[i] = first;
        registers_add(&scratch->read, registers_from(first, words));
    }
}

// The widest go first, so that no gaps are left and the sources always fit.
Scratch plan_scratch(const Allocator *allocator, const Instruction *instruction) {
    Scratch scratch = {0};
    for (unsigned words = MAX_NAME_WORDS; words > 0; words /= 2)
        plan_sources(allocator, instruction, words, &scratch);
    const Operand *dest = &instruction->operands[SLOT_DEST];
    if (!needs_scratch(allocator, dest))
        return scratch;
    // The result may overwrite any source but the guard, which the store to the frame needs too.
    RegisterSet guard = {0};
    if (needs_scratch(allocator, &instruction->operands[SLOT_GUARD]))
        guard = registers_from(scratch.first[SLOT_GUARD], 1);
    scratch.first[SLOT_DEST] = find_scratch(&guard, dest->words);
    scratch.written = registers_from(scratch.first[SLOT_DEST], dest->words);
    if (instruction_is_guarded(instruction))
        registers_add(&scratch.read, scratch.written);
    return scratch;
}

static void reserve_scratch(Allocator *allocator) {
    for (size_t i = 0; i < allocator->statements.count; i++) {
        const Statement *statement = &allocator->statements.items[i];
        if (statement->instruction.opcode == OP_CALL || statement->instruction.opcode == OP_RET)
            continue;
        Scratch scratch = plan_scratch(allocator, &statement->instruction);
        timeline_take(allocator->timeline, (Range){read_point(i), run_point(i)}, scratch.read);
        timeline_take(allocator->timeline, (Range){write_point(i), write_point(i) + 1},
                      scratch.written);
    }
}

// Brief names come first, then those of the deepest loops, then those used most for their size.
static uint64_t worthiest_first(const Bundle *bundle) {
    uint64_t area = bundle_area(bundle);
    uint64_t rank = area <= BRIEF_POINTS * bundle->words ? UINT8_MAX : bundle->loop_depth;
    uint64_t density = min_u64((bundle->weight << 20) / area, UINT64_MAX >> 8);
    return UINT64_MAX - (rank << 56 | density);
}

// Gives how many more bundles were spilled.
static size_t assign_or_spill(Allocator *allocator, const Ranking *order) {
    size_t spilled = 0;
    VEC_FOR_EACH (ranked, order) {
        Bundle *bundle = &allocator->bundles.items[ranked->index];
        if (!bundle->spilled &&
            !assign_bundle(allocator, bundle, allocator->function->max_registers)) {
            bundle->spilled = true;
            spilled++;
        }
    }
    return spilled;
}

void assign_with_spills(Allocator *allocator) {
    Ranking order = rank_bundles(allocator, worthiest_first);
    for (unsigned round = 0;; round++) {
        // With scratch set aside for every name, no spill can call for another round.
        allocator->scratch_for_all = round == PATIENT_ROUNDS;
        start_assigning(allocator);
        reserve_scratch(allocator);
        if (assign_or_spill(allocator, &order) == 0 || allocator->scratch_for_all)
            return;
    }
}
