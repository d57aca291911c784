// Expressions in C's notation over registers, names, source variables and memory.
#ifndef ANALYSIS_DEBUGGER_EXPRESSION_EXPRESSION_H
#define ANALYSIS_DEBUGGER_EXPRESSION_EXPRESSION_H

#include "vm/inspect.h"
#include "vm/simt/view.h"

typedef struct Expression Expression;

// What words mean. They are looked up once, as an expression is read.
typedef struct {
    const Program *program;
    const Launch *launch; // Whose arguments can be named. It may be NULL.
    uint32_t function;    // Whose names and variables can, or NO_INDEX.
    uint32_t instruction; // Where in that function, since one variable may hide another.
} Scope;

// A warp's registers as they were at an earlier moment.
typedef struct {
    Row rows[REGISTER_SP + 1];
    LaneMask awaited[REGISTER_SP + 1]; // The lanes in which a result had yet to arrive.
} SavedRegisters;

// Whose values an expression takes.
typedef struct {
    const Device *device; // If NULL, memory is read as the lane's own load would read it.
    const Warp *warp;     // If NULL, there are only globals.
    unsigned lane;
    // Where the lane is, which decides where its locals are. NULL if that is not known.
    const Op *op;
    uint64_t cycle;
    const SavedRegisters *saved; // If not NULL, these stand in for the warp's.
} Viewpoint;

// NULL after an error.
const Expression *expression_parse(Pool *pool, const Scope *scope, const char *text,
                                   Diagnostics *diagnostics);

// Showing (format.c).

// `format` is 0 for the value's own type, or one of EXPRESSION_FORMATS. A long array is cut short.
// False after an error.
#define EXPRESSION_FORMATS "duxzotcfa"
bool expression_format(const Expression *expression, const Viewpoint *viewpoint, char format,
                       Text *text, Diagnostics *diagnostics);
// The same for bits that have been read already.
void format_bits(Type type, uint64_t bits, char format, Text *text);

// "f32", "point *" or "f32[16][16]".
void expression_add_type(const Expression *expression, Text *text);
// How many elements its first index takes; 0 unless it is an array.
uint32_t expression_length(const Expression *expression);
// NULL unless it is a structure.
const Structure *expression_structure(const Expression *expression);
// The scalar type of its value, of its elements or of what it points to.
Type expression_element_type(const Expression *expression);

// Evaluating (evaluate.c). With NULL for `diagnostics` nothing is allocated, so any thread may.

// Its value as an integer. An array gives its address. False after an error.
bool expression_integer(const Expression *expression, const Viewpoint *viewpoint, int64_t *value,
                        Diagnostics *diagnostics);
// The same, but a variable in memory gives its address, unless it is a pointer.
bool expression_address(const Expression *expression, const Viewpoint *viewpoint, uint32_t *address,
                        Diagnostics *diagnostics);
// Those of `lanes` in which it is not zero, or cannot be worked out. They must be at one place.
LaneMask expression_holds(const Expression *expression, Viewpoint viewpoint, LaneMask lanes);

// Where values are kept (storage.c). A "local" is a %name, a .local or a source variable: whether
// it has a value, and where, depends on the instruction that the lane is at.

typedef struct {
    bool is_register;
    uint32_t start; // An address, or a register's number times 4 plus the byte within it.
    uint32_t bytes;
    // If not NULL, these are its bytes from `offset`, and storage_locate sets the first two fields.
    const Expression *local;
    uint32_t offset;
    bool is_wide_pointer; // These are its low bytes, and it is no address unless the rest are zero.
} Storage;

// Whether located storage belongs to no block, warp or lane.
static inline bool storage_is_global(const Storage *storage) {
    return !storage->is_register &&
           (storage->start < ADDRESS_SHARED || storage->start >= ADDRESS_STACK_TOP);
}

// Whether each lane has its own.
static inline bool storage_is_private(const Storage *storage) {
    return !storage_is_global(storage) &&
           (storage->is_register || storage->start >= ADDRESS_SHARED_END);
}

// These four give false after an error.
// The expression must be a register, a local or something in memory. A local is not yet located.
bool expression_storage(const Expression *expression, const Viewpoint *viewpoint, Storage *storage,
                        Diagnostics *diagnostics);
bool storage_locate(Storage *storage, const Viewpoint *viewpoint, Diagnostics *diagnostics);
bool storage_read(const Storage *storage, const Viewpoint *viewpoint, uint8_t *bytes,
                  Diagnostics *diagnostics);
// Works out `value` in the type of `target`, and where it would go.
bool expression_prepare_assignment(const Expression *target, const Expression *value,
                                   const Viewpoint *viewpoint, Storage *storage, uint64_t *bits,
                                   Diagnostics *diagnostics);

// False, with an error, if it names a local that has a value in no lane at that instruction.
bool expression_has_values(const Expression *expression, uint32_t function, uint32_t instruction,
                           Diagnostics *diagnostics);
// The function that a local belongs to.
uint32_t local_function(const Expression *local);
// Whether a local may be kept differently at two instructions of its function.
bool local_moves(const Expression *local, uint32_t from, uint32_t to);

// One number or pointer within a value.
typedef struct {
    uint32_t offset, bytes; // Padding between members counts as single bytes, of TYPE_COUNT.
    Type type;
    char format; // That it is shown in.
} Scalar;

// The one that holds a byte of the value. Adds its subscripts and members to `path`, if given.
Scalar expression_scalar_at(const Expression *expression, uint32_t offset, Text *path);

#endif
