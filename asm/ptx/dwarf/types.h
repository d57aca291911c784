// Turns DWARF's types into those that .var and .member take.
#ifndef ASM_PTX_DWARF_TYPES_H
#define ASM_PTX_DWARF_TYPES_H

#include "asm/ptx/dwarf/entries.h"

typedef struct {
    const DwarfEntry *entry;
    bool is_begun, is_complete;
} StructureState;

typedef struct {
    Pool *pool;
    const Dwarf *dwarf;
    Structures structures; // Those that a type has named so far.
    VEC(StructureState) states;
    Map numbers, names; // The first leads from an entry to its structure.
} DwarfTypes;

// The type of a variable. An array with no size has a first dimension of 0. False if the type is
// one that the debugger cannot show.
bool dwarf_read_type(DwarfTypes *types, const DwarfEntry *variable, SourceType *type);
// Writes the .struct of each structure that was named, and of those that they lead to.
void dwarf_spell_structures(DwarfTypes *types, Text *text);

#endif
