// At which instructions a %name's home holds that name's value, and not another's. A value stays
// in its home after its last use, until some path to the instruction has put something else there.
#ifndef ISA_HOLDING_H
#define ISA_HOLDING_H

#include "isa/program.h"

// The lanes that hold a value: all, none that can be told, or else the index of an instruction.
// Then they are those that its guard would let act, and the guard's register is still as it was.
typedef uint32_t Holding;

#define HELD_BY_ALL UINT32_MAX
#define HELD_BY_NONE (UINT32_MAX - 1)

// For one word of a name, or with word 0 for the whole of a .local: the lanes that hold it just
// before each of the function's instructions, and at its end.
Holding *holdings_find(Pool *pool, const Program *program, const Function *function, uint32_t name,
                       unsigned word);

// A binary of format 1 may have no spans. This adds those that its code makes certain.
void holdings_recover_spans(Program *program, Function *function);

#endif
