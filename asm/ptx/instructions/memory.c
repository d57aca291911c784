// ld and st, the test of which space an address is in, and pointers that are cut to 32 bits.
#include "asm/ptx/instructions/access.h"

void lower_ld(Lowering *lowering) {
    MemoryAccess access;
    Operand words[MAX_ACCESS_WORDS];
    const Term *dests = take_values(lowering, 0, &access);
    if (!dests)
        return;
    const Term *address = term_at(lowering, 1);
    bool is_extended = false; // A load of one narrow integer extends it by itself.
    if (access.space != PTX_PARAMETER ||
        !load_parameter(lowering, address, access.type, access.bytes, words)) {
        load_words(lowering, &access, read_address_in(lowering, access.space, address), words);
        is_extended = access.count == 1;
    }
    write_elements(lowering, &access, dests, words, is_extended);
}

void lower_st(Lowering *lowering) {
    MemoryAccess access;
    Operand words[MAX_ACCESS_WORDS];
    const Term *sources = take_values(lowering, 1, &access);
    if (!sources)
        return;
    read_elements(lowering, &access, sources, words);
    const Term *address = term_at(lowering, 0);
    if (access.space != PTX_PARAMETER || !store_parameter(lowering, address, access.bytes, words))
        store_words(lowering, &access, read_address_in(lowering, access.space, address), words);
}

static Operand high_word(Operand pointer) {
    return pointer.words == 2 && !is_symbol(pointer) ? operand_part(pointer, 1, 1) : number(0);
}

void lower_isspacep(Lowering *lowering) {
    PtxSpace space = take_space(lowering);
    if (!expect_shape(lowering, 0, 2))
        return;
    uint32_t first = space == PTX_SHARED  ? ADDRESS_SHARED
                     : space == PTX_LOCAL ? ADDRESS_SHARED_END
                                          : 0;
    uint32_t end = space == PTX_SHARED  ? ADDRESS_SHARED_END
                   : space == PTX_LOCAL ? ADDRESS_STACK_TOP
                                        : ADDRESS_CODE;
    if (first == 0 && space != PTX_GLOBAL) // Constants and parameters have no range of their own.
        lower_refuse(lowering, NULL);
    // As on a GPU, whatever is in no other window counts as global.
    Operand address = read_pointer(lowering, term_at(lowering, 1));
    write_term(lowering, term_at(lowering, 0), TYPE_U32,
               FORMULA(lowering, TYPE_U32, "select(d, e, lt(sub(a, b), c))",
                       operand_part(address, 0, 1), number(first), number(end - first),
                       high_word(address), number(space == PTX_GLOBAL)));
}

// The fault comes from an access, so that its message has the whole address.
Operand narrow_pointer(Lowering *lowering, Operand pointer) {
    Operand high = high_word(pointer);
    if (!equals_number(high, 0)) {
        Operand whole = in_register(lowering, pointer);
        add_value(lowering,
                  (Op){OP_LOAD, TYPE_U8, .is_ordered = true, .is_probe = true,
                       .guard = high_word(whole), .base = whole},
                  1);
    }
    return operand_part(pointer, 0, 1);
}

Operand read_pointer(Lowering *lowering, const Term *term) {
    const PtxRegister *source = find_register(lowering, lowering->statement->scope, term);
    bool is_wide = source ? source->bits == 64 : term->kind == TERM_INTEGER;
    return read_term(lowering, term, is_wide ? TYPE_U64 : TYPE_U32);
}

Operand read_shared_address(Lowering *lowering, const Term *term) {
    const PtxStatement *statement = lowering->statement;
    if (has_modifier(statement, "shared") || has_modifier(statement, "shared::cta"))
        return read_address(lowering, term);
    return narrow_pointer(lowering, read_address_in(lowering, PTX_GENERIC, term));
}
