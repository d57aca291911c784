// What the functions behind the commands share.
#ifndef ANALYSIS_DEBUGGER_COMMANDS_CALL_H
#define ANALYSIS_DEBUGGER_COMMANDS_CALL_H

#include "analysis/debugger/commands/interpreter.h"
#include "analysis/debugger/views/views.h"

typedef struct {
    unsigned number;
    char format;
    const char *expression;
} Display;

typedef VEC(Display) Displays;

struct Interpreter {
    Debugger *debugger;
    Displays displays;
    unsigned last_display;
    Text repeat; // What an empty line stands for.
    bool quits;
    struct {
        uint64_t changes; // The debugger's count, when these lines were shown.
        unsigned frame;
        uint32_t file, first, last;
    } listed;
    struct {
        uint32_t next;
        uint64_t count; // 0 before the first `x`.
        Type type;
        char format;
    } examined;
};

// One command, being carried out.
typedef struct {
    Interpreter *interpreter;
    Debugger *debugger;
    Pool *pool; // Lasts until it is done.
    const struct Verb *verb;
    char *arguments; // With no space at either end.
    Text *out;
    Diagnostics *diagnostics;
} Call;

typedef struct Verb {
    const char *name, *spellings;
    bool (*carry_out)(Call *call); // False after an error. NULL for a heading.
    bool repeats;
    const char *arguments, *help;
} Verb;

#define HEADING(title)
#define VERB(name, spellings, function, ...) bool command_##function(Call *call);
#include "analysis/debugger/commands/commands.def"
#include "analysis/debugger/commands/topics.def"
#undef VERB
#undef HEADING

// The rows of commands.def and topics.def. Each table ends with one that has no name.
extern const Verb verbs[], topics[];

#define FOR_EACH_VERB(verb, table)                                                                 \
    for (const Verb *verb = (table); verb->name; verb++)                                           \
        if (verb->carry_out)

// NULL after an error.
const Verb *find_verb(Call *call, const Verb *table, const char *word);

// These three give false, after an error.
bool call_fail(Call *call, const char *format, ...) PRINTF_LIKE(2);
bool call_fail_usage(Call *call);
bool call_needs_warp(Call *call);

// Removes that many bytes from the start of the arguments, and gives them.
const char *call_take(Call *call, size_t length);
// Removes the first word from the arguments. "" if there is none.
const char *call_take_word(Call *call);
// Removes a /FMT, if there is one. False, with an error, unless an expression follows.
bool call_take_format(Call *call, char *format);
// These work in the lane in focus, and give NULL or false after an error.
const Expression *call_parse(Call *call, const char *text);
bool call_count(Call *call, const char *text, uint64_t *count);
bool call_optional_count(Call *call, uint64_t *count); // The arguments, or 1 if there are none.
// Adds the line "EXPR = value".
bool call_show_value(Call *call, const char *expression, char format, Diagnostics *diagnostics);
void call_show_value_or_none(Call *call, const char *expression, char format);
void call_show_displays(Call *call);

#endif
