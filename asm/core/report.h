// The assembler's errors and warnings. They are held until the end and then given out in the
// order of the text, whichever pass found them.
#ifndef ASM_CORE_REPORT_H
#define ASM_CORE_REPORT_H

#include "asm/core/assembler.h"

void report_error(Assembler *as, Location at, const char *format, ...) PRINTF_LIKE(3);
void report_warning(Assembler *as, Location at, const char *format, ...) PRINTF_LIKE(3);
// An error after which going on would be useless.
void report_limit(Assembler *as, Location at, const char *format, ...) PRINTF_LIKE(3);

// Holds, as one report, whatever a reader of data files or PTX has written about the text at `at`.
// Start `written` in the assembler's pool.
void report_written(Assembler *as, Location at, Diagnostics *written);

// These add to the last report. A near enough suggestion is shown in place of the hint.
void report_note(Assembler *as, Location at, const char *note);
void report_hint(Assembler *as, const char *format, ...) PRINTF_LIKE(2);
void report_suggestion(Assembler *as, Suggestion suggestion);

// False if the last report was a repeat or one too many, so that no work need go into its hint.
static inline bool report_was_kept(const Assembler *as) {
    return as->last_report != NULL;
}

void report_flush(Assembler *as);

#endif
