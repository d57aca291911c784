#include "asm/emit/origins.h"

#include "asm/core/evaluate.h"
#include "asm/core/files.h"
#include "asm/core/report.h"

#include <string.h>

// Each file on the command line numbers its own .file lines.
typedef struct {
    uint32_t unit, number;
} FileKey;

static bool read_key(Assembler *as, const Expr *number, FileKey *key) {
    int64_t value = 0;
    bool ok = evaluate_integer(as, number, "a file's number", 0, UINT32_MAX, &value);
    *key = (FileKey){number->at.line->file->unit, (uint32_t)value};
    return ok;
}

// The file need not exist. If it does, its text is kept for faults to quote.
static uint32_t add_file(Assembler *as, const Expr *name) {
    FoundFile file = file_find(as, name);
    const Source *loaded = file_load(as, &file, MAX_ORIGIN_BYTES);
    Source *source = MAKE(as, Source);
    *source = loaded ? *loaded : (Source){0};
    source->name = name->text;
    return assembler_file_number(as, source);
}

void emit_origin_files(Assembler *as) {
    Map by_name = {.pool = as->pool};
    VEC_FOR_EACH (each, &as->origin_files) {
        FileKey key;
        if (!read_key(as, each->number, &key))
            continue;
        const Expr *name = each->name;
        if (!map_find(&by_name, name->text, name->length))
            map_put(&by_name, name->text, name->length, add_file(as, name));
        uint64_t number = *map_find(&by_name, name->text, name->length);
        const uint64_t *earlier = map_find(&as->origin_numbers, &key, sizeof key);
        if (earlier && *earlier != number)
            report_error(as, each->number->at, "file %u is already '%s'", key.number,
                         as->program->files.items[*earlier - 1]->name);
        else
            map_put(&as->origin_numbers, &key, sizeof key, number);
    }
}

Position origin_position(Assembler *as, const Origin *origin) {
    FileKey key;
    int64_t line = 0, column = 0;
    if (!origin || !read_key(as, origin->file, &key) ||
        !evaluate_integer(as, origin->line, "a line", 0, INT32_MAX, &line) ||
        (origin->column &&
         !evaluate_integer(as, origin->column, "a column", 0, INT32_MAX, &column)))
        return (Position){0};
    const uint64_t *file = map_find(&as->origin_numbers, &key, sizeof key);
    if (!file) {
        report_error(as, origin->file->at, "no .file has the number %u", key.number);
        report_hint(as, "add a line such as: .file %u \"prog.c\"", key.number);
    }
    // Compilers give line 0 to code that belongs to no line.
    return file && line ? (Position){(uint32_t)*file, (uint32_t)line, (uint32_t)column}
                        : (Position){0};
}
