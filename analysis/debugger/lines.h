// Between a program's instructions and the lines and labels that a user knows them by.
#ifndef ANALYSIS_DEBUGGER_LINES_H
#define ANALYSIS_DEBUGGER_LINES_H

#include "isa/reach.h"

// "prog.s:12", or with .loc, "prog.c:4 (prog.s:12)".
void describe_where(const Program *program, uint32_t instruction, Text *text);

// The line that a user thinks of: the one from .loc if there is one, or else the assembly's.
// Its file is 0 in a stripped program.
Position source_position_of(const Program *program, uint32_t instruction);

// The first line of `from`'s file, from that one on, that the instruction belongs to; or else 0. It
// belongs to its own line, to its .loc line, and to each use of a macro that it came from.
uint32_t instruction_line_from(const Program *program, uint32_t instruction, Position from);

// 1 + the index of the file with that name, or with a path that ends the same way; or else 0.
uint32_t program_find_file(const Program *program, const char *name);

// Whether it has the form LINE or FILE:LINE. If so, but there is no such file, that is an error
// and the line's file is 0.
bool location_is_line(Pool *pool, const Program *program, uint32_t file, const char *location,
                      Position *line, Diagnostics *diagnostics);

// Adds the instructions of LABEL, LABEL+N, LINE, FILE:LINE or *ADDRESS. A LINE alone is in `file`.
// False after an error.
bool location_find_instructions(Pool *pool, const Program *program, uint32_t file,
                                const char *location, IndexList *found, Diagnostics *diagnostics);

// Whether it is part of the code with which the assembler sets up a function's frame.
bool is_in_prologue(const Program *program, uint32_t instruction);
// The source variable or else the %name that is in a register just before an instruction, or NULL.
const char *register_name_at(Pool *pool, const Program *program, uint32_t instruction,
                             unsigned number);

#endif
