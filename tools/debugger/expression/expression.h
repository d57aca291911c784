// Expressions in C's notation over registers, names and memory.
#ifndef TOOLS_DEBUGGER_EXPRESSION_EXPRESSION_H
#define TOOLS_DEBUGGER_EXPRESSION_EXPRESSION_H

#include "vm/inspect.h"

typedef struct Expression Expression;

// What names mean. They are looked up once, as an expression is read.
typedef struct {
    const Program *program;
    const Launch *launch;  // Whose arguments are in sight. It may be NULL.
    uint32_t function;     // Whose names are in sight, or NO_INDEX,
    uint32_t instruction;  // as they are before this instruction, or at the function's end.
    bool keeps_dead_names; // Whether a %name that no longer holds its value is allowed.
} Scope;

// Whose values an expression takes.
typedef struct {
    const Device *device; // If NULL, memory is read as the lane's own load would read it.
    const Warp *warp;     // If NULL, there are only globals.
    unsigned lane;
    uint64_t cycle;
    const Row *registers; // If not NULL, these stand in for the warp's, by number.
} Viewpoint;

// NULL after an error.
const Expression *expression_parse(Pool *pool, const Scope *scope, const char *text,
                                   Diagnostics *diagnostics);

// `format` is 0 for the value's own type, or one of EXPRESSION_FORMATS. An array is added as a
// list, cut short if it is long. False after an error.
#define EXPRESSION_FORMATS "duxzotcfa"
bool expression_format(const Expression *expression, const Viewpoint *viewpoint, char format,
                       Text *text, Diagnostics *diagnostics);
// The same for bits that have been read already.
void format_bits(Type type, uint64_t bits, char format, Text *text);

// "f32", "f32 *" or "f32[16][16]".
void expression_add_type(const Expression *expression, Text *text);
// How many elements its first index takes; 0 unless it is an array.
uint32_t expression_length(const Expression *expression);
// The type of its value, or of the elements of an array or what a pointer points to.
Type expression_element_type(const Expression *expression);

// Its value as an integer. An array gives its address. False after an error.
bool expression_integer(const Expression *expression, const Viewpoint *viewpoint, int64_t *value,
                        Diagnostics *diagnostics);
// The same, but a variable or an element gives its address rather than what it holds.
bool expression_address(const Expression *expression, const Viewpoint *viewpoint, uint32_t *address,
                        Diagnostics *diagnostics);
// Those of `lanes` in which it is not zero, or cannot be worked out. It allocates nothing.
LaneMask expression_holds(const Expression *expression, Viewpoint viewpoint, LaneMask lanes);

// Where a value is kept.
typedef struct {
    bool is_register;
    uint32_t start; // A register's number, or an address.
    uint32_t bytes;
    Type type; // Of each element.
    // The instructions whose writes count, since a %name shares its place with other names.
    uint32_t first_writer, end_writer;
} Storage;

// Whether it belongs to no block, warp or lane.
static inline bool storage_is_global(const Storage *storage) {
    return !storage->is_register &&
           (storage->start < ADDRESS_SHARED || storage->start >= ADDRESS_STACK_TOP);
}

// False, with an error, unless the expression is a register or something in memory.
bool expression_storage(const Expression *expression, const Viewpoint *viewpoint, Storage *storage,
                        Diagnostics *diagnostics);
// Copies its bytes. False if they are not mapped, or if it needs a warp and there is none.
bool storage_read(const Storage *storage, const Viewpoint *viewpoint, uint8_t *bytes);
// Says why storage_read failed, and gives false.
bool storage_report_unreadable(const Storage *storage, const Viewpoint *viewpoint,
                               Diagnostics *diagnostics);
// Works out `value` in the type of `target`, and where it would go. False after an error.
bool expression_prepare_assignment(const Expression *target, const Expression *value,
                                   const Viewpoint *viewpoint, Storage *storage, uint64_t *bits,
                                   Diagnostics *diagnostics);

#endif
