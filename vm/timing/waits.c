#include "vm/timing/waits.h"

#include "support/arith.h"

#include <string.h>

enum { ENTRIES = MAX_REGISTERS + 2 };
#define UNKNOWN SIZE_MAX

// Marks each instruction that a warp may come to other than from the one before. Lanes may also
// wait for each other after any write: see vm/simt/progress.c.
static void find_run_starts(const Code *code, bool *starts) {
    for (size_t i = 0; i < code_op_count(code); i++) {
        const Op *op = &code->ops[i];
        const Instruction *instruction = op->instruction;
        starts[i + 1] |= op->kind != KIND_COMPUTE && op->kind != KIND_LOAD;
        if (op->target)
            starts[op->target - code->ops] = true;
        if (op->reconverge_at)
            starts[op->reconverge_at - code->ops] = true;
        for (uint32_t n = 0; instruction->opcode == OP_SWITCH && n < instruction->list_count; n++)
            starts[code_op(code, op->function, instruction->list[n].index) - code->ops] = true;
    }
}

// `there_by` has, for each register, an instruction of the run by which its value is surely there.
static void list_awaited(Pool *pool, Op *op, size_t position, size_t there_by[ENTRIES]) {
    uint16_t entries[ENTRIES];
    size_t count = 0;
    for (size_t i = 0; i < instruction_operand_count(op->instruction); i++) {
        const Operand *operand = instruction_operand(op->instruction, i);
        for (unsigned word = 0; operand->kind == OPERAND_REGISTER && word < operand->words;
             word++) {
            unsigned entry = scoreboard_entry(operand->index + word);
            if (there_by[entry] > position)
                entries[count++] = (uint16_t)entry;
            there_by[entry] = position;
        }
    }
    memcpy(op->awaited, entries, min_u64(count, USUAL_AWAITED) * sizeof *entries);
    if (count > USUAL_AWAITED) {
        op->more_awaited_count = (uint16_t)(count - USUAL_AWAITED);
        op->more_awaited =
            pool_copy(pool, entries + USUAL_AWAITED, op->more_awaited_count * sizeof *entries);
    }
    // A warp issues at most one instruction a cycle.
    for (unsigned word = 0; word < op->result_words; word++)
        there_by[op->result + word] =
            op->timed_as == TIMED_ARITHMETIC ? position + op->latency : UNKNOWN;
}

void waits_assign(Pool *pool, Code *code) {
    bool *starts = NEW_ARRAY(pool, bool, code_op_count(code) + 1);
    find_run_starts(code, starts);
    size_t there_by[ENTRIES];
    for (size_t i = 0; i < code_op_count(code); i++) {
        if (i == 0 || starts[i])
            memset(there_by, 0xff, sizeof there_by);
        list_awaited(pool, &code->ops[i], i, there_by);
    }
    pool_free(starts);
}
