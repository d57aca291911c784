// ld and st, and the test of which space an address is in.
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
    Operand address = read_term(lowering, term_at(lowering, 1), TYPE_U32);
    write_term(lowering, term_at(lowering, 0), TYPE_U32,
               FORMULA(lowering, TYPE_U32, "lt(sub(a, b), c)", address, number(first),
                       number(end - first)));
}
