// The functions that CUDA's driver supplies.
#include "asm/ptx/instructions/instructions.h"

#include <string.h>

// Strings have to be known now, and not only when the call runs.
static Operand stored_argument(Lowering *lowering, const Term *term) {
    const PtxDeclaration *declared = term->name ? find_declaration(lowering, term) : NULL;
    if (!declared || declared->space != PTX_PARAMETER)
        return read_term(lowering, term, TYPE_U32);
    Operand stored = lowering->bindings[declared->index].stored;
    return stored.kind != OPERAND_NONE ? stored : number(0);
}

static void lower_assertfail(Lowering *lowering, const Term *arguments) {
    const char *condition = string_at(lowering, stored_argument(lowering, &arguments[0]));
    const char *file = string_at(lowering, stored_argument(lowering, &arguments[1]));
    Operand line = stored_argument(lowering, &arguments[2]);
    Text message = {.pool = lowering->pool};
    text_add(&message, "assertion failed");
    if (condition)
        text_printf(&message, ": %s", condition);
    if (file && is_number(line))
        text_printf(&message, ", at %s:%u", file, (unsigned)line.bits);
    add_op(lowering, (Op){OP_TRAP, .text = text_string(&message)});
}

static Operand wide_argument(Lowering *lowering, const Term *term) {
    unsigned count;
    const Operand *words = parameter_words(lowering, lowering->statement->scope, term, &count);
    return pack_words(lowering, (Operand[]){words[0], count > 1 ? words[1] : number(0)}, 2);
}

// A call to simt/runtime.s, whose one argument has 32 bits.
static Op heap_call(Lowering *lowering, const char *function, Operand argument) {
    lowering->translation->uses_heap = true;
    return (Op){OP_CALL, .text = function,
                .list = pool_copy(lowering->pool, &argument, sizeof argument), .list_count = 1};
}

bool lower_runtime_call(Lowering *lowering, const PtxFunction *callee, const TermList *arguments,
                        Operand *result) {
    const Term *given = arguments->items;
    const char *name = callee->name;
    // With -G, __assert_fail wraps __assertfail, and only its callers know the strings.
    if ((strcmp(name, "__assertfail") == 0 && arguments->count == 5) ||
        (strcmp(name, "__assert_fail") == 0 && arguments->count == 4)) {
        lower_assertfail(lowering, given);
        return true;
    }
    if (callee->has_body)
        return false;
    if (strcmp(name, "vprintf") == 0 && arguments->count == 2) {
        Operand format = stored_argument(lowering, &given[0]);
        *result = lower_vprintf(lowering, format, stored_argument(lowering, &given[1]));
        return true;
    }
    if (strcmp(name, "malloc") == 0 && arguments->count == 1) {
        // A size that is too large for 32 bits is too large for the heap as well.
        Operand size = wide_argument(lowering, given);
        size = FORMULA(lowering, TYPE_U32, "select(b, -1, a)", operand_part(size, 0, 1),
                       operand_part(size, 1, 1));
        *result = add_value(lowering, heap_call(lowering, "simt.malloc", size), 1);
        return true;
    }
    if (strcmp(name, "free") == 0 && arguments->count == 1) {
        Operand block = narrow_pointer(lowering, wide_argument(lowering, given));
        add_op(lowering, heap_call(lowering, "simt.free", block));
        return true;
    }
    return false;
}
