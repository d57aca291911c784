#include "asm/read/reader.h"

#include "asm/core/evaluate.h"
#include "asm/core/report.h"
#include "asm/core/runtime.h"
#include "asm/ptx/translate.h"
#include "asm/read/frames.h"
#include "asm/read/grammar.tab.h"
#include "asm/read/literals.h"
#include "asm/read/unused.h"
#include "isa/runtime.h"

// Parses the current line. If it has a mistake, the parser's `value` is NULL.
static Parser parse(Reader *reader, const Directive *directive) {
    Parser parser = {
        .as = reader->as,
        .declarations = &reader->declarations,
        .counters = reader->depth ? top_frame(reader)->counters : NULL,
        .line = &reader->line,
        .directive = directive,
        .next = reader->line.head,
    };
    if (asm_parse(&parser) != 0)
        parser.value = NULL;
    return parser;
}

static void read_label(Reader *reader, const Token *token) {
    Assembler *as = reader->as;
    Location at = token_location(&reader->line, token);
    if (token->kind == TOKEN_WORD || token->kind == TOKEN_QUOTED) {
        const char *name = literal_symbol(as, literal_expr(as, token, at));
        if (name)
            declare_label(&reader->declarations, name, at);
    } else if (token->kind < 0) {
        report_bad_token(as, &reader->line, token);
    } else {
        report_error(as, at, "'%.*s' cannot be a label", (int)token->length, token->text);
        report_hint(as, "choose a name such as loop or .L1, or put this one in double quotes");
    }
}

static bool is_skipping(const Reader *reader) {
    return reader->conditions.count && !VEC_LAST(&reader->conditions)->active;
}

// Tests the current line's condition. After a mistake in it, no arm is taken.
static void decide(Reader *reader, const Directive *directive, Condition *condition) {
    Assembler *as = reader->as;
    const Expr *expr = parse(reader, directive).value;
    Value truth = {.kind = VALUE_ERROR};
    if (expr && (directive->token == TOKEN_IFDEF || directive->token == TOKEN_IFNDEF))
        truth = integer_value((symbol_find(as, expr) != NULL) == (directive->token == TOKEN_IFDEF));
    else if (expr)
        truth = value_binary(as, NOT_EQUAL, evaluate(as, expr), integer_value(0), expr->at);
    condition->active = truth.kind != VALUE_ERROR && truth.integer;
    condition->decided = truth.kind == VALUE_ERROR || truth.integer;
}

static void open_condition(Reader *reader, const Directive *directive) {
    Condition condition = {.at = head_location(reader), .decided = true};
    if (!is_skipping(reader))
        decide(reader, directive, &condition);
    VEC_PUSH(reader->as->pool, &reader->conditions, condition);
}

// An .elseif, an .else or an .endif.
static void continue_condition(Reader *reader, const Directive *directive) {
    if (reader->conditions.count == top_frame(reader)->open_conditions) {
        report_error(reader->as, head_location(reader), "this %s has no .if", directive->name);
        return;
    }
    Condition *condition = VEC_LAST(&reader->conditions);
    if (directive->token != TOKEN_ELSEIF)
        parse(reader, directive);
    if (directive->token == TOKEN_ENDIF) {
        reader->conditions.count--;
        return;
    }
    if (condition->has_else)
        report_error(reader->as, head_location(reader), "this .if has had its .else already");
    condition->active = !condition->decided;
    if (directive->token == TOKEN_ELSE)
        condition->has_else = condition->decided = true;
    else if (!condition->decided)
        decide(reader, directive, condition);
}

static void read_repeat(Reader *reader, const Directive *directive) {
    Parser parser = parse(reader, directive);
    int64_t count = 0;
    if (parser.value)
        evaluate_integer(reader->as, parser.value, "the count of a repeat", 0, INT64_MAX, &count);
    repeat_begin(reader, (uint64_t)count, parser.counter);
}

static void read_directive(Reader *reader, const Directive *directive) {
    switch (directive->token) {
    case TOKEN_MACRO: macro_define(reader); break;
    case TOKEN_REPT: read_repeat(reader, directive); break;
    case TOKEN_ENDM:
    case TOKEN_ENDR:
        report_error(reader->as, head_location(reader), "this %s has no %s", directive->name,
                     directive->token == TOKEN_ENDM ? ".macro" : ".rept");
        break;
    default: {
        const Expr *value = parse(reader, directive).value;
        if (value && directive->token == TOKEN_INCLUDE)
            frame_include(reader, value);
    }
    }
}

static void read_line(Reader *reader) {
    const Directive *directive = directive_named(head_token(reader));
    int kind = directive ? directive->token : TOKEN_END;
    if (!is_skipping(reader))
        for (size_t i = 0; i < reader->line.head; i += 2)
            read_label(reader, &reader->line.tokens.items[i]);

    if (kind == TOKEN_IF || kind == TOKEN_IFDEF || kind == TOKEN_IFNDEF)
        open_condition(reader, directive);
    else if (kind == TOKEN_ELSEIF || kind == TOKEN_ELSE || kind == TOKEN_ENDIF)
        continue_condition(reader, directive);
    else if (is_skipping(reader) || head_token(reader)->kind == TOKEN_END)
        return;
    else if (directive)
        read_directive(reader, directive);
    else if (!macro_use(reader))
        parse(reader, NULL);
}

// NULL if it has errors.
static const Source *translate(Reader *reader, const Source *ptx) {
    Assembler *as = reader->as;
    Diagnostics written = {.text.pool = as->pool};
    const Source *translation = ptx_translate(as->pool, ptx, &written);
    LineReading *whole = MAKE(as, LineReading);
    *whole =
        (LineReading){.source = ptx, .file = MAKE(as, FileScope), .order = ++reader->line_count};
    report_written(as, (Location){.line = whole}, &written);
    return translation;
}

static void read_lines(Reader *reader, const Source *source, FileScope kind) {
    frame_push_file(reader, source, kind);
    while (reader->depth > 0 && !reader->as->gave_up) {
        if (frame_read_line(reader))
            read_line(reader);
        else
            frame_finish(reader);
    }
}

static void read_file(Reader *reader, const Source *source) {
    Assembler *as = reader->as;
    if (ptx_recognize(source))
        source = translate(reader, source);
    if (!source) {
        as->failed = as->file_failed = as->gave_up = true;
        return;
    }
    read_lines(reader, source, (FileScope){.is_translated = source->is_translated});
}

// It is read once and last, wherever it was included, so the program's macros must not apply to it.
static void read_runtime(Reader *reader) {
    reader->macro_indexes = (Map){.pool = reader->as->pool};
    read_lines(reader, runtime_source(reader->as->pool), (FileScope){.is_runtime = true});
}

// An option may be a whole line pasted from a source: --launch '.launch k<<<1, 32>>>()'.
static void skip_own_directive(Reader *reader, int directive) {
    const Token *head = head_token(reader);
    if (directive_named(head) == directive_for(directive) &&
        (head[1].kind == TOKEN_WORD || head[1].kind == TOKEN_QUOTED))
        reader->line.head++;
}

// Each source holds what would follow the directive.
static void read_options(Reader *reader, const SourceList *sources, int directive) {
    Assembler *as = reader->as;
    FileScope *file = MAKE(as, FileScope);
    *file = (FileScope){.own = scope_new(as), .unit = SCOPE_ANY_FILE, .is_option = true};
    for (size_t i = 0; i < sources->count && !as->gave_up; i++) {
        const Source *source = sources->items[i];
        TokenLine *line = &reader->line;
        line->stretch = (Stretch){source->text, source->length, source, NULL};
        size_t position = 0;
        do {
            LineReading *reading = MAKE(as, LineReading);
            *reading = (LineReading){source, NULL, file, ++reader->line_count};
            line->reading = reading;
            position = lex_line(as->pool, line, position, true);
            skip_own_directive(reader, directive);
            parse(reader, directive_for(directive));
        } while (position + strspn(source->text + position, " \t\n") < source->length);
    }
}

void read_all(Assembler *as, const SourceList *sources) {
    Reader *reader = NEW(as->pool, Reader);
    reader->as = reader->declarations.as = as;
    reader->expanded.pool = reader->macro_indexes.pool = reader->included_indexes.pool = as->pool;
    as->reading = true;
    read_options(reader, &as->options->defines, TOKEN_DEFINE);
    for (size_t i = 0; i < sources->count && !as->gave_up; i++)
        read_file(reader, sources->items[i]);
    read_options(reader, &as->options->globals, TOKEN_GLOBAL);
    if (as->options->launches.count > 0)
        as->steps.count = 0;
    read_options(reader, &as->options->launches, TOKEN_LAUNCH);
    read_options(reader, &as->options->prints, TOKEN_PRINT);
    if (reader->wants_runtime && !as->gave_up)
        read_runtime(reader);
    as->reading = false;
    symbols_publish_weak(as);
    if (reader->wants_runtime && !as->gave_up)
        drop_unused_runtime(as);
}
