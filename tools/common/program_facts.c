#include "tools/common/program_facts.h"

#include "support/arith.h"

uint64_t instruction_registers(const Instruction *instruction) {
    uint64_t count = 0;
    for (size_t i = 0; i < instruction_operand_count(instruction); i++) {
        const Operand *operand = instruction_operand(instruction, i);
        if (operand->kind == OPERAND_REGISTER && operand->index != REGISTER_SP)
            count = max_u64(count, operand->index + operand->words);
    }
    return count;
}
