// DWARF's location expressions and lists, in the few forms that PTX compilers write.
#ifndef ASM_PTX_DWARF_LOCATIONS_H
#define ASM_PTX_DWARF_LOCATIONS_H

#include "asm/ptx/dwarf/entries.h"

typedef struct {
    enum {
        LOCATION_UNKNOWN,
        LOCATION_REGISTER,    // It is in the register `name`.
        LOCATION_AT_REGISTER, // It is in memory, `number` bytes past where that register points.
        LOCATION_AT_SYMBOL,   // The same, past a variable or a kernel's parameter.
        LOCATION_IN_FRAME,    // The same, into the function's depot.
        LOCATION_CONSTANT,    // Its bits are `number`.
    } kind;
    const char *name;
    uint64_t number;
    const char *from, *to; // The labels between which it holds, or NULL if it always does.
} DwarfLocation;

typedef VEC(DwarfLocation) DwarfLocations;

DwarfLocations dwarf_variable_locations(Pool *pool, const Dwarf *dwarf, const DwarfEntry *variable);
// Where the code of a function or a block is. Only `from` and `to` are set.
DwarfLocations dwarf_code_ranges(Pool *pool, const Dwarf *dwarf, const DwarfEntry *scope);
// False if it is not fixed, as that of a virtual base class is not.
bool dwarf_member_offset(const DwarfEntry *member, uint64_t *offset);

#endif
