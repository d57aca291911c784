// Where a source variable is at each op of a routine's final code.
#ifndef ASM_PTX_DWARF_PLACES_H
#define ASM_PTX_DWARF_PLACES_H

#include "asm/ptx/dwarf/locations.h"
#include "asm/ptx/dwarf/tracking.h"

// What DWARF's names mean in one routine.
typedef struct {
    const Routine *routine;
    const Map *data; // From the names that PTX declares to indexes in the translation's data.
    Tracker tracker;
    Map labels, registers; // To indexes in the routine's `as_lowered` and `names`.
    uint32_t *origins;     // For each final op, the one that it was lowered as. They never go back.
} Subject;

// Some ops of the final code.
typedef struct {
    uint32_t first, end;
} OpRange;

// A variable with a place for the start of its scope, and another wherever that changes.
typedef struct {
    const char *name;
    SourceType type;
    OpRange scope;
    VEC(VariableNote) places;
} DescribedVariable;

Subject subject_new(Pool *pool, const Routine *routine, const Map *data);
// The first op of the final code that comes after a label, or NO_INDEX if there is no such label.
uint32_t subject_op_after(const Subject *subject, const char *label);
// Whether an instruction names the variable that PTX calls this.
bool subject_uses_datum(const Subject *subject, const char *name);

// Fills in the places of a variable that has the rest. `is_parameter` if it is the routine's own.
void find_places(Pool *pool, const Subject *subject, const Structures *structures,
                 DwarfLocations locations, bool is_parameter, DescribedVariable *variable);

#endif
