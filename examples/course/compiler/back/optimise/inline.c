// Inlining: replaces a call with a copy of the function, if that is small and calls nothing.
//
// A function whose calls have all been inlined may then be inlined itself. A recursive one never
// gets that far.
#include "../passes.h"

enum { LARGEST_INLINED = 100 };

// With NULL for `callee`, whether it calls anything.
static bool calls(const Routine *routine, const Function *callee) {
    for (int i = 0; i < routine->code.count; i++) {
        const Instruction *instruction = &routine->code.items[i];
        if (instruction->opcode == I_CALL && (!callee || instruction->callee == callee))
            return true;
    }
    return false;
}

static Operand shifted(Operand operand, int shift) {
    return is_register(operand) ? register_operand(operand.number + shift) : operand;
}

// The copy's registers and labels are numbered after the caller's own.
static void copy_body(Routine *caller, Code *code, const Instruction *call, const Routine *callee) {
    int shift = caller->register_names.count, first_label = caller->label_count;
    for (int i = 0; i < callee->register_names.count; i++)
        new_register(caller, callee->register_names.items[i]);
    caller->label_count += callee->label_count;
    int end = caller->label_count++;

    for (int i = 0; i < call->source_count; i++)
        APPEND(*code, make_instruction(I_MOV, shifted(callee->parameters[i], shift),
                                       call->sources[i], NO_OPERAND, call->origin));
    for (int i = 0; i < callee->code.count; i++) {
        Instruction copy = callee->code.items[i];
        copy.guard = shifted(copy.guard, shift);
        copy.dest = shifted(copy.dest, shift);
        for (int j = 0; j < copy.source_count; j++)
            copy.sources[j] = shifted(copy.sources[j], shift);
        copy.label += first_label;
        if (copy.opcode == I_RETURN) {
            if (copy.source_count > 0)
                APPEND(*code, make_instruction(I_MOV, call->dest, copy.sources[0], NO_OPERAND,
                                               copy.origin));
            copy = make_branch(end, NO_OPERAND, false, copy.origin);
        }
        APPEND(*code, copy);
    }
    APPEND(*code, make_label(end));
}

static void inline_into(Routine *caller, const Routine *callee) {
    Code code = {0};
    for (int i = 0; i < caller->code.count; i++) {
        const Instruction *instruction = &caller->code.items[i];
        if (instruction->callee == callee->function)
            copy_body(caller, &code, instruction, callee);
        else
            APPEND(code, *instruction);
    }
    replace_code(caller, code);
    tidy_branches(caller);
}

// Gives the position of a function to inline, or -1.
static int find_small_leaf(const Routines *routines) {
    for (int i = 0; i < routines->count; i++) {
        const Routine *routine = routines->items[i];
        if (!routine->function->is_kernel && routine->code.count <= LARGEST_INLINED &&
            !calls(routine, NULL))
            return i;
    }
    return -1;
}

void inline_calls(Routines *routines) {
    for (int position; (position = find_small_leaf(routines)) >= 0;) {
        const Routine *callee = routines->items[position];
        routines->count--;
        for (int i = position; i < routines->count; i++)
            routines->items[i] = routines->items[i + 1];
        for (int i = 0; i < routines->count; i++)
            if (calls(routines->items[i], callee->function))
                inline_into(routines->items[i], callee);
    }
}
