// Compilers merge a function's local variables into one array, the depot, and take each variable's
// address with `add.u64 %rd, %SP, offset`. Naming those parts lets the checker hold an index to its
// own variable. Each part is taken to reach as far as the next.
#include "asm/ptx/lower/lower.h"

#include <string.h>

static bool takes_address(const PtxStatement *statement) {
    const Term *terms = statement->operands.items;
    return statement->kind == STATEMENT_INSTRUCTION && strcmp(statement->opcode, "add") == 0 &&
           statement->operands.count == 3 && terms[1].kind == TERM_NAME &&
           (strcmp(terms[1].name, "%SP") == 0 || strcmp(terms[1].name, "%SPL") == 0) &&
           terms[2].kind == TERM_INTEGER &&
           (has_modifier(statement, "u64") || has_modifier(statement, "u32"));
}

Operand name_depot_part(Lowering *lowering, Operand address) {
    Routine *routine = lowering->routine;
    if (address.kind != OPERAND_LOCAL || !takes_address(lowering->statement) ||
        address.bits != term_at(lowering, 2)->bits)
        return address;
    RoutineLocal depot = routine->locals.items[address.index];
    uint64_t start = address.bits, end = depot.bytes;
    if (depot.distance_to_whole || start >= end)
        return address;
    uint32_t part = address.index + 1;
    while (part < routine->locals.count &&
           (part - routine->locals.items[part].distance_to_whole != address.index ||
            routine->locals.items[part].offset != start))
        part++;
    if (part == routine->locals.count) {
        VEC_FOR_EACH (statement, &routine->function->body) {
            uint64_t other = takes_address(statement) ? statement->operands.items[2].bits : 0;
            end = other > start && other < end ? other : end;
        }
        const char *name = pool_printf(lowering->pool, "%s.%u", depot.name, (unsigned)start);
        VEC_PUSH(lowering->pool, &routine->locals,
                 (RoutineLocal){name, end - start, .distance_to_whole = part - address.index,
                                .offset = start});
    }
    return (Operand){OPERAND_LOCAL, address.words, .index = part};
}
