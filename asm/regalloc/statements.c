// Turns the written instructions into the statements that the other passes work on.
#include "asm/regalloc/statements.h"

#include "asm/regalloc/spill.h"

static void add_written(Allocator *allocator, uint32_t written_as) {
    const NamedFunction *function = allocator->function;
    Instruction instruction = function->code.items[written_as];
    if (instruction.list_count > 0) // Later passes change it, and it ends up in the result.
        instruction.list =
            pool_copy(function->pool, instruction.list, instruction.list_count * sizeof(Operand));
    instruction = lower_locals(allocator, written_as, instruction);
    if (instruction.opcode == OP_PRINT && name_words_read(&instruction) > function->max_registers)
        add_print_in_pieces(allocator, written_as, &instruction);
    else
        add_statement(allocator, written_as, instruction);
}

// A written jump is the last of the statements that stand for it.
static void point_labels_at_statements(Allocator *allocator) {
    const NamedFunction *function = allocator->function;
    for (uint32_t i = 0; i < function->code.count; i++) {
        if (!instruction_has(&function->code.items[i], FLAG_LEAVES))
            continue;
        Instruction *jump =
            &allocator->statements.items[allocator->first_statement[i + 1] - 1].instruction;
        for (size_t j = 0; j < instruction_operand_count(jump); j++) {
            Operand *label = operand_to_change(jump, j);
            if (label->kind == OPERAND_LABEL)
                label->index = allocator->first_statement[label->index];
        }
    }
}

void make_statements(Allocator *allocator) {
    const NamedFunction *function = allocator->function;
    VEC_RESERVE(allocator->pool, &allocator->values, function->names.count);
    VEC_FOR_EACH (name, &function->names)
        new_name(allocator, name->words);
    allocator->first_statement = NEW_ARRAY(allocator->pool, uint32_t, function->code.count + 1);
    VEC_RESERVE(allocator->pool, &allocator->statements, function->code.count);
    for (uint32_t i = 0; i < function->code.count; i++) {
        add_written(allocator, i);
        allocator->first_statement[i + 1] = allocator->statements.count;
    }
    point_labels_at_statements(allocator);
}
