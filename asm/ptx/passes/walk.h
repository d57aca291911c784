// A walk through a routine's ops in order, which knows where the values that they read came from.
#ifndef ASM_PTX_PASSES_WALK_H
#define ASM_PTX_PASSES_WALK_H

#include "asm/ptx/ir/routine.h"

typedef struct {
    uint32_t writes, reads; // When the walk began.
    uint32_t writer;        // The op that writes it, if only one does.
    // One unguarded op writes it, and every path to a reader goes through that op. So it holds one
    // value wherever it is read, as nearly all of a compiler's registers do.
    bool is_stable;
    uint32_t written_before; // One more than the last op so far to write it, or 0.
} NameFacts;

typedef struct {
    Routine *routine;
    NameFacts *names;
    size_t next;
    size_t run_start; // The last label. From there to here, control can only have come straight on.
} Walk;

// Ops may be changed on the way, but none may be added or given another destination.
Walk walk_begin(Pool *scratch, Routine *routine);
// NULL at the end.
Op *walk_next(Walk *walk);

// The op whose result an operand of the current op reads, or NULL if that is not certain.
const Op *walk_maker(const Walk *walk, Operand operand);
// The same, but only if it has this opcode and an integer type, the operand is its whole result,
// and its a and b still hold what they did.
const Op *walk_made_by(const Walk *walk, Operand operand, Opcode opcode);
// Whether a source of an op that walk_maker gave has the same value now as it had there.
bool walk_still_holds(const Walk *walk, const Op *maker, Operand source);

#endif
