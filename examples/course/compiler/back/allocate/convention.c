// The calling convention: puts arguments and results where simt expects them.
//
// Each goes by a move to or from the machine's register. The allocator then sees those registers
// as live like any others, so it never overwrites one too early, and it removes most of the moves.
#include "../passes.h"

static void add_move(Code *code, Operand dest, Operand source, Origin origin) {
    APPEND(*code, make_instruction(I_MOV, dest, source, NO_OPERAND, origin));
}

static void receive_arguments(const Routine *routine, Code *code) {
    Origin origin = entry_of(routine);
    for (int i = 0; i < routine->function->parameters.count; i++) {
        if (i < ARGUMENT_REGISTERS)
            add_move(code, routine->parameters[i], register_operand(i), origin);
        else
            APPEND(*code, make_stack_access(I_LOAD, routine->parameters[i], OPERAND_CALLER_FRAME,
                                            i - ARGUMENT_REGISTERS, origin));
    }
}

// Arguments after the eighth go at the bottom of the frame, in words that all its calls share.
static void pass_on_stack(Routine *routine, Code *code, Instruction *call) {
    while (call->source_count > ARGUMENT_REGISTERS) {
        Operand argument = call->sources[--call->source_count];
        int word = call->source_count - ARGUMENT_REGISTERS;
        APPEND(*code, make_stack_access(I_STORE, argument, OPERAND_FRAME, word, call->origin));
        if (routine->frame_words <= word)
            routine->frame_words = word + 1;
    }
}

// A return is like a call here: its one source, if it has one, goes in r0.
static void pass_values(Routine *routine, Code *code, Instruction transfer) {
    pass_on_stack(routine, code, &transfer);
    for (int i = 0; i < transfer.source_count; i++) {
        add_move(code, register_operand(i), transfer.sources[i], transfer.origin);
        transfer.sources[i] = register_operand(i);
    }
    Operand result = transfer.dest;
    if (is_register(result))
        transfer.dest = register_operand(0);
    APPEND(*code, transfer);
    if (is_register(result))
        add_move(code, result, transfer.dest, transfer.origin);
}

void apply_convention(Routine *routine) {
    Code code = {0};
    if (!routine->function->is_kernel)
        receive_arguments(routine, &code);
    for (int i = 0; i < routine->code.count; i++) {
        Instruction instruction = routine->code.items[i];
        if (instruction.opcode == I_CALL || instruction.opcode == I_RETURN)
            pass_values(routine, &code, instruction);
        else
            APPEND(code, instruction);
    }
    replace_code(routine, code);
}
