// The second pass: fills in the program from what was read. assemble.c calls these in order.
#ifndef ASM_EMIT_EMIT_H
#define ASM_EMIT_EMIT_H

#include "asm/core/evaluate.h"

// Sizes first and then addresses, so that everything after may use both.
void emit_variables(Assembler *as);
void emit_shared_addresses(Assembler *as); // Once the code and the launches are there.
void emit_initial_values(Assembler *as);
void emit_functions(Assembler *as);
void emit_steps(Assembler *as);
// Adds the launch that a program with one kernel, which takes no arguments, may leave out.
void emit_implied_launch(Assembler *as);

// The shape and size of a variable in any space. False, with an error, if it has none.
bool variable_measure(Assembler *as, const VariableSyntax *syntax, Variable *variable);
// Whether an initial value is file(...). If it is, `initial_read_file` reads it into the variable,
// and gives a size to each dimension that is 0.
bool initial_is_file(const Expr *initial);
bool initial_read_file(Assembler *as, const Expr *initial, Variable *variable);
// The first dimension that another initial value calls for, or 0 if it would fill any array.
uint64_t initial_rows(const Expr *initial, const Variable *variable);

// Fills in what a kernel's .threads and .block say.
void kernel_read_bounds(Assembler *as, const FunctionSyntax *syntax, Function *kernel);

// arguments.c: what the .argument lines of a kernel say, and the operands that a launch passes.
void kernel_read_arguments(Assembler *as, const FunctionSyntax *syntax, Function *kernel);
void launch_read_arguments(Assembler *as, const StepSyntax *step, const FunctionSyntax *kernel,
                           Launch *launch);

// Adds a hint such as "it is declared as saxpy(i32 n, f32 *x)".
void hint_signature(Assembler *as, const FunctionSyntax *function);

#endif
