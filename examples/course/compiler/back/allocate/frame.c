// Frames: makes room on the stack, and saves the registers that belong to the caller.
//
//     the caller's frame   this function's arguments after the eighth
//                          saved registers, from r16
//                          spills
//     sp ->                arguments after the eighth, for its own calls
#include "../flow.h"
#include "../passes.h"

typedef struct {
    int saved[FIRST_VIRTUAL], saved_count;
    int words;
} Frame;

static Frame plan_frame(const Routine *routine) {
    Frame frame = {0};
    // A kernel has no caller whose registers it must keep.
    for (int n = FIRST_SAVED_REGISTER; n < FIRST_VIRTUAL && !routine->function->is_kernel; n++)
        if (count_writes(&routine->code, 0, routine->code.count - 1, register_operand(n)) > 0)
            frame.saved[frame.saved_count++] = n;
    frame.words = routine->frame_words + frame.saved_count;
    return frame;
}

static void move_sp(Code *code, Opcode opcode, const Frame *frame, Origin origin) {
    Operand sp = {.kind = OPERAND_FRAME};
    if (frame->words > 0)
        APPEND(*code, make_instruction(opcode, sp, sp, integer_operand(4 * frame->words), origin));
}

static void save_or_restore(Code *code, Opcode opcode, const Frame *frame, Origin origin) {
    for (int i = 0; i < frame->saved_count; i++)
        APPEND(*code, make_stack_access(opcode, register_operand(frame->saved[i]), OPERAND_FRAME,
                                        frame->words - frame->saved_count + i, origin));
}

void make_frame(Routine *routine) {
    Frame frame = plan_frame(routine);
    Code code = {0};
    move_sp(&code, I_SUB, &frame, entry_of(routine));
    save_or_restore(&code, I_STORE, &frame, entry_of(routine));
    for (int i = 0; i < routine->code.count; i++) {
        Instruction instruction = routine->code.items[i];
        if (instruction.sources[BASE].kind == OPERAND_CALLER_FRAME) {
            instruction.sources[BASE].kind = OPERAND_FRAME;
            instruction.offset += frame.words;
        }
        if (instruction.opcode == I_RETURN) {
            instruction.origin.scope = NULL; // The variables go with the frame.
            save_or_restore(&code, I_LOAD, &frame, instruction.origin);
            move_sp(&code, I_ADD, &frame, instruction.origin);
        }
        APPEND(code, instruction);
    }
    replace_code(routine, code);
}
