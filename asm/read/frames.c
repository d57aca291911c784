#include "asm/read/frames.h"

#include "asm/core/files.h"
#include "asm/core/report.h"
#include "asm/core/symbols.h"
#include "isa/runtime.h"

#include <string.h>

static const FileScope *file_scope_new(Assembler *as, uint32_t unit, FileScope kind) {
    FileScope *file = MAKE(as, FileScope);
    *file = kind;
    file->own = kind.is_runtime ? SCOPE_RUNTIME : scope_new(as);
    file->unit = unit;
    return file;
}

void frame_push_file(Reader *reader, const Source *source, FileScope kind) {
    reader->declarations.origin = NULL;
    reader->frames[reader->depth++] = (Frame){
        .kind = FRAME_FILE,
        .file = file_scope_new(reader->as, scope_new(reader->as), kind),
        .source = source,
    };
}

Frame *frame_push(Reader *reader, int kind, const char *note, Location at) {
    if (reader->depth > MAX_NESTING) {
        report_limit(reader->as, at, "macros, repeats and includes are nested more than %d deep",
                     MAX_NESTING);
        report_hint(reader->as, "one that uses itself needs an .if to end it");
        return NULL;
    }
    Expansion *expansion = MAKE(reader->as, Expansion);
    *expansion = (Expansion){at, note};
    const Frame *outer = top_frame(reader);
    reader->frames[reader->depth++] = (Frame){
        .kind = kind,
        .expansion = expansion,
        .file = outer->file,
        .counters = outer->counters,
        .open_conditions = reader->conditions.count,
        .is_repeated = kind != FRAME_FILE,
        .serial = kind == FRAME_FILE ? 0 : reader->serials++,
    };
    return top_frame(reader);
}

void frame_include(Reader *reader, const Expr *name) {
    Assembler *as = reader->as;
    if (strcmp(name->text, RUNTIME_NAME) == 0) {
        reader->wants_runtime = true;
        return;
    }
    if (++reader->include_count > MAX_INCLUDES) {
        report_limit(as, name->at, "there are more than %d includes", MAX_INCLUDES);
        return;
    }
    FoundFile file = file_find(as, name);
    const uint64_t *known =
        file.path ? map_find(&reader->included_indexes, &file.identity, sizeof file.identity)
                  : NULL;
    const Source *source =
        known ? reader->included.items[*known] : file_load(as, &file, MAX_SOURCE_BYTES);
    if (!source) {
        report_error(as, name->at, "cannot include '%s': %s", name->text, file.error);
        return;
    }
    Frame *frame = frame_push(reader, FRAME_FILE, "in the file included here", name->at);
    if (!frame)
        return;
    frame->source = source;
    frame->file = file_scope_new(as, frame->file->unit, (FileScope){0});
    frame->outer_function = reader->declarations.function;
    frame->is_repeated = known != NULL;
    if (!known) {
        map_put(&reader->included_indexes, &file.identity, sizeof file.identity,
                reader->included.count);
        VEC_PUSH(as->pool, &reader->included, source);
    }
}

bool expansion_has_room(Reader *reader, uint64_t lines, uint64_t bytes, Location at) {
    if (lines > MAX_EXPANDED_LINES - reader->expanded_lines)
        report_limit(reader->as, at, "macros and repeats expand to more than %d lines",
                     MAX_EXPANDED_LINES);
    else if (bytes > MAX_EXPANDED_BYTES - reader->expanded_bytes)
        report_limit(reader->as, at, "macros and repeats expand to more than %d MiB",
                     MAX_EXPANDED_BYTES >> 20);
    return !reader->as->gave_up;
}

// Lexes the next line, blank or not, and gives how many bytes it had. 0 at the frame's end.
static size_t lex_next(Reader *reader, Frame *frame) {
    TokenLine *line = &reader->line;
    if (frame->kind == FRAME_FILE) {
        size_t start = frame->position;
        line->stretch = (Stretch){frame->source->text, frame->source->length, frame->source, NULL};
        frame->position = lex_line(reader->as->pool, line, start, false);
        return frame->position - start;
    }
    if (frame->position == frame->body.count)
        return 0;
    line->stretch = macro_substitute(reader, &frame->body.items[frame->position++]);
    lex_line(reader->as->pool, line, 0, false);
    return line->stretch.length + 1;
}

bool frame_read_line(Reader *reader) {
    Frame *frame = top_frame(reader);
    for (size_t bytes; !reader->as->gave_up && (bytes = lex_next(reader, frame)) > 0;) {
        if (frame->is_repeated) {
            if (!expansion_has_room(reader, 1, bytes, frame->expansion->at))
                return false;
            reader->expanded_lines++;
            reader->expanded_bytes += bytes;
        }
        if (reader->line.tokens.count > 1) {
            LineReading *reading = MAKE(reader->as, LineReading);
            *reading = (LineReading){reader->line.stretch.source, frame->expansion, frame->file,
                                     ++reader->line_count};
            reader->line.reading = reading;
            return true;
        }
    }
    return false;
}

void frame_finish(Reader *reader) {
    Frame *frame = top_frame(reader);
    for (; reader->conditions.count > frame->open_conditions; reader->conditions.count--)
        report_error(reader->as, VEC_LAST(&reader->conditions)->at, "this .if has no .endif");
    if (frame->kind == FRAME_REPEAT && ++frame->counter.value < frame->repeats) {
        frame->position = 0;
        frame->serial = reader->serials++;
        return;
    }
    // If the included file began no function, the including function continues.
    const FunctionSyntax *function = reader->declarations.function;
    if (frame->kind == FRAME_FILE &&
        (reader->depth == 1 || frame->outer_function || (function && function->has_heading))) {
        if (reader->depth == 1)
            declare_end(&reader->declarations);
        reader->declarations.function = frame->outer_function;
    }
    pool_free(frame->arguments.items);
    reader->depth--;
}
