// A section's costs, added up by line of source.
#ifndef ANALYSIS_PROFILER_LINES_H
#define ANALYSIS_PROFILER_LINES_H

#include "analysis/profiler/profile.h"

// Which lines: those of the assembly, or those that its .loc directives name. No user has seen the
// assembly that PTX is translated to, so its instructions have their CUDA or PTX line either way.
typedef enum { BY_ASSEMBLY, BY_ORIGIN } LineKind;

// Instructions that have no line are each one of these, by assembly, and are all one by origin.
typedef struct {
    uint32_t file, line;  // As in a Position: 0 if there is none.
    uint32_t instruction; // The first of its instructions that ran; NO_INDEX if none did.
    Cost cost;
} LineCost;

typedef VEC(LineCost) LineList;

// The line that an instruction is on, with no cost.
LineCost line_of(const Program *program, uint32_t instruction, LineKind kind);
// The kind that the user wrote: by origin if the section is all translated from PTX.
LineKind lines_written(const Program *program, const Section *section);
// The lines that ran, in order. By origin, there are none unless one of them has a .loc.
LineList lines_of(Pool *pool, const Program *program, const Section *section, LineKind kind);
// The same, dearest first: by stalls, and then by instructions.
LineList lines_by_cost(Pool *pool, const LineList *lines);
// The `most` dearest, still in order.
LineList lines_keep_dearest(Pool *pool, const LineList *lines, size_t most);
// Adds the lines that did not run: up to `around` of them before and after each that did.
LineList lines_with_context(Pool *pool, const Program *program, const LineList *lines,
                            uint32_t around);

// "" if it has none.
const char *line_file_name(const Program *program, const LineCost *line);
// Its text, printable, with spaces for tabs, and cut if it is wider than `columns`. Where the
// source is not at hand, an assembly line is disassembled.
const char *line_text(Pool *pool, const Program *program, const LineCost *line, LineKind kind,
                      size_t columns);
// The line that an instruction came from, without its indent or comment.
const char *instruction_source(Pool *pool, const Program *program, uint32_t instruction,
                               size_t columns);
// Whether some lines, which are in order, come from more than one file.
bool lines_span_files(const LineList *lines);
// "line 6", "line 6 of k.s" or "instruction 3".
const char *line_name(Pool *pool, const Program *program, const LineCost *line, bool names_file);

#endif
