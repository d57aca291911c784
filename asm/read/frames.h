// The reader's stack of places that lines come from: files, and macros and repeats under way.
#ifndef ASM_READ_FRAMES_H
#define ASM_READ_FRAMES_H

#include "asm/read/declare.h"

typedef VEC(Stretch) KeptLines;

// In a body, \name stands for `value`.
typedef struct {
    const char *name, *value;
} Binding;

typedef VEC(Binding) Bindings;

typedef struct {
    Location at;
    const char *note;    // For an error inside it.
    bool is_broken;      // Its heading had a mistake, so its uses are passed over.
    Bindings parameters; // Each one's value is its default, or NULL.
    KeptLines body;
} Macro;

typedef struct {
    enum { FRAME_FILE, FRAME_MACRO, FRAME_REPEAT } kind;
    const Expansion *expansion;
    const FileScope *file;
    const Counter *counters;
    size_t position;        // A byte of the file, or a line of the body.
    size_t open_conditions; // How many there were when it began.

    const Source *source;
    bool is_repeated;               // Its lines count towards the limits on expansion.
    FunctionSyntax *outer_function; // The function to return to when this file ends.

    KeptLines body;
    Bindings arguments;
    uint64_t serial; // The value of \@.
    Counter counter;
    uint64_t repeats;
} Frame;

// An .if that has not met its .endif.
typedef struct {
    Location at;
    bool active;  // Lines are being assembled.
    bool decided; // An arm has been taken, or none may be.
    bool has_else;
} Condition;

typedef struct {
    Assembler *as;
    Declarations declarations;
    Frame frames[MAX_NESTING + 1];
    size_t depth;
    VEC(Condition) conditions;

    TokenLine line; // The one just read.
    uint32_t line_count;
    Text expanded; // Its text and offsets, if anything was substituted in it.
    VEC(uint32_t) expanded_offsets;

    Map macro_indexes, included_indexes;
    VEC(Macro) macros;
    SourceList included;
    bool wants_runtime;
    uint64_t serials, include_count, expanded_lines, expanded_bytes;
} Reader;

static inline Frame *top_frame(Reader *reader) {
    return &reader->frames[reader->depth - 1];
}

static inline const Token *head_token(const Reader *reader) {
    return &reader->line.tokens.items[reader->line.head];
}

static inline Location head_location(const Reader *reader) {
    return token_location(&reader->line, head_token(reader));
}

// frames.c

void frame_push_file(Reader *reader, const Source *source, FileScope kind);
// Starts a frame for what is used at `at`. NULL, with an error, if they are nested too deep.
Frame *frame_push(Reader *reader, int kind, const char *note, Location at);
void frame_include(Reader *reader, const Expr *name);
// Reads the top frame's next line that has any tokens. False at the end of its file or its body.
bool frame_read_line(Reader *reader);
// At the end of the top frame: goes round again, or back to the frame below.
void frame_finish(Reader *reader);
// False, with an error, if that much more would pass a limit.
bool expansion_has_room(Reader *reader, uint64_t lines, uint64_t bytes, Location at);

// macros.c

void macro_define(Reader *reader);
// False if the current line does not use a macro.
bool macro_use(Reader *reader);
// Reads the body that follows the current line, and starts it unless `count` is 0.
void repeat_begin(Reader *reader, uint64_t count, const Token *counter);
// One line of the top frame's body, with its arguments filled in. It lasts until the next call.
Stretch macro_substitute(Reader *reader, const Stretch *line);

#endif
