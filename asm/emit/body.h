// The instructions of one function, on their way from statements to the program.
#ifndef ASM_EMIT_BODY_H
#define ASM_EMIT_BODY_H

#include "asm/emit/emit.h"
#include "asm/regalloc/allocate.h"

// Asks for a register at whatever width it has.
enum { OWN_WIDTH = 0 };

// How a %name has been used.
typedef struct {
    Location first, whole, furthest; // Its first use, its first whole one, and its furthest part.
    uint32_t reach;                  // The word after that part.
    bool is_written;
} NameUse;

typedef struct {
    Assembler *as;
    const FunctionSyntax *syntax;
    bool is_named;
    // It holds one instruction for each statement, whichever kind of register they use.
    NamedFunction function;
    Line *lines; // For each statement.
    Map name_indexes;
    VEC(NameUse) name_uses; // Beside function.names.
} Body;

// Those that give a bool report what is wrong, and then give false.

// registers.c

// Decides between named and numbered registers, and refuses a function that has both.
void choose_register_kind(Body *body);
bool is_register(Body *body, const Expr *expr);
// `expr` is a register of any kind, which is read.
bool register_operand(Body *body, const Expr *expr, unsigned words, Operand *operand);
bool destination_operand(Body *body, const Expr *expr, unsigned words, Operand *operand);
// Once every use has been seen: settles the width of each name, and checks its parts.
void finish_names(Body *body);
void warn_of_unwritten_names(Body *body);

// operands.c

// How a value is to be read.
typedef struct {
    Type type;
    unsigned words;
    bool floats_as_f32; // The instruction has no suffix and only moves bits.
} Wanted;

bool source_operand(Body *body, const Expr *expr, Wanted wanted, Operand *operand);
bool label_operand(Body *body, const Expr *expr, Operand *operand);
// Whether it is i32(...) or u32(...), which under .a64 extends a 32-bit register.
bool is_extension(const Expr *expr);
bool extended_operand(Body *body, const Expr *expr, Slot slot, Instruction *instruction);
bool address_operands(Body *body, const Expr *expr, Instruction *instruction);

// instructions.c and calls.c

Instruction translate_statement(Body *body, const Statement *statement);
void translate_call(Body *body, const Statement *statement, Instruction *instruction);
void translate_return(Body *body, const Statement *statement, Instruction *instruction);

// floats.c

// Works out which values are floats: to warn of integer arithmetic on one, and to show names.
void track_floats(Body *body);

// caps.c

// Gives each function the most registers that every kernel which reaches it allows.
void spread_register_caps(Assembler *as, Body *bodies);

#endif
