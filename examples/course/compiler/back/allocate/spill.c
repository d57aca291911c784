// Spilling: moves a virtual register to a word of the frame.
//
// Each instruction that names it gets a temporary of its own, loaded just before and stored just
// after. Those live so briefly that they are easy to colour.
#include "../passes.h"

void spill_register(Routine *routine, int number) {
    Operand spilled = register_operand(number);
    int word = routine->frame_words++;
    Code code = {0};
    for (int i = 0; i < routine->code.count; i++) {
        Instruction instruction = routine->code.items[i];
        for (Scope *scope = instruction.origin.scope; scope; scope = scope->outer)
            if (same_operand(scope->place, spilled))
                scope->place = (Operand){.kind = OPERAND_FRAME, .number = word};
        bool read = reads(&instruction, spilled), written = writes(&instruction, spilled);
        Operand temporary = read || written ? new_register(routine, NULL) : NO_OPERAND;
        if (read) {
            APPEND(code,
                   make_stack_access(I_LOAD, temporary, OPERAND_FRAME, word, instruction.origin));
            replace_reads(&instruction, spilled, temporary);
        }
        if (written)
            instruction.dest = temporary;
        APPEND(code, instruction);
        if (written)
            APPEND(code,
                   make_stack_access(I_STORE, temporary, OPERAND_FRAME, word, instruction.origin));
    }
    replace_code(routine, code);
}
