// A thread needs as many registers as any function that it runs, so a kernel's .registers has to
// hold for everything that the kernel can call.
#include "asm/emit/body.h"

typedef struct {
    Assembler *as;
    Body *bodies;
    bool *reached;
    VEC(uint32_t) waiting;
    bool has_called_indirectly;
} Search;

static void reach(Search *search, uint32_t function) {
    if (!search->reached[function])
        VEC_PUSH(search->as->pool, &search->waiting, function);
    search->reached[function] = true;
}

static void follow_call(Search *search, const Operand *target) {
    if (target->kind == OPERAND_FUNCTION) {
        reach(search, target->index);
    } else if (!search->has_called_indirectly) {
        search->has_called_indirectly = true;
        for (uint32_t i = 0; i < search->as->functions.count; i++)
            if (search->as->functions.items[i]->address_taken)
                reach(search, i);
    }
}

// Kernels are visited from the lowest cap up, so each function gets the lowest that reaches it.
void spread_register_caps(Assembler *as, Body *bodies) {
    Search search = {as, bodies, NEW_ARRAY(as->pool, bool, as->functions.count), {0}, false};
    for (unsigned cap = FEWEST_REGISTERS; cap < MAX_REGISTERS; cap++) {
        for (uint32_t i = 0; i < as->functions.count; i++)
            if (bodies[i].function.max_registers == cap)
                reach(&search, i);
        while (search.waiting.count > 0) {
            NamedFunction *function =
                &bodies[search.waiting.items[--search.waiting.count]].function;
            function->max_registers = cap;
            VEC_FOR_EACH (instruction, &function->code)
                if (instruction->opcode == OP_CALL)
                    follow_call(&search, &instruction->operands[SLOT_A]);
        }
    }
}
