// Macros and repeats. A body is kept as text, and its \names are replaced each time that it is
// read, so that they can be part of a word: r\n, loop\@, add.\type.
#include "asm/read/frames.h"

#include "asm/core/report.h"
#include "asm/read/grammar.tab.h"

#include <inttypes.h>
#include <stdio.h>

static const char parameter_letters[] =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_";

// Keeps the current line's text, from its first token up to `stop`. Comments become spaces, so
// that a quote or a backslash in one means nothing.
static void keep_line(Reader *reader, KeptLines *body, const Token *stop) {
    Assembler *as = reader->as;
    const TokenLine *line = &reader->line;
    const char *start = line->tokens.items[0].text;
    size_t length = (size_t)(stop->text - start);
    uint32_t *offsets = assembler_alloc(as, (length + 1) * sizeof *offsets);
    for (size_t i = 0; i <= length; i++)
        offsets[i] = stretch_offset(&line->stretch, start + i);
    char *text = memset(assembler_alloc(as, length + 1), ' ', length);
    for (const Token *token = line->tokens.items; token < stop; token++)
        memcpy(text + (token->text - start), token->text, token->length);
    VEC_PUSH(as->pool, body, (Stretch){text, length, line->stretch.source, offsets});
}

// Reads up to the directive that closes the current line's.
static KeptLines read_body(Reader *reader, const char *opener, const char *closer) {
    Location at = head_location(reader);
    KeptLines body = {0};
    for (size_t open = 1; frame_read_line(reader);) {
        const Token *head = head_token(reader);
        open += token_is(head, opener);
        if (token_is(head, closer) && --open == 0) {
            if (reader->line.head > 0) // Its labels are inside the body.
                keep_line(reader, &body, head);
            if (head[1].kind != TOKEN_END)
                report_error(reader->as, token_location(&reader->line, head + 1),
                             "expected nothing after %s", closer);
            return body;
        }
        keep_line(reader, &body, VEC_LAST(&reader->line.tokens));
    }
    report_error(reader->as, at, "this %s has no %s", opener, closer);
    return (KeptLines){0};
}

// The text from *cursor up to a comma outside all brackets, with counters put in as numbers.
static const char *read_argument(Reader *reader, const Token **cursor) {
    Text text = {.pool = reader->as->pool};
    const Token *first = *cursor, *token = first;
    for (int open = 0; token->kind != TOKEN_END && (token->kind != ',' || open > 0); token++) {
        open += token->kind == '(' || token->kind == '[' || token->kind == '{';
        open -= token->kind == ')' || token->kind == ']' || token->kind == '}';
        if (token != first && token[-1].text + token[-1].length != token->text)
            text_add_char(&text, ' ');
        const Counter *counter = counter_named(top_frame(reader)->counters, token);
        if (counter)
            text_printf(&text, "%" PRIu64, counter->value);
        else
            text_append(&text, token->text, token->length);
    }
    *cursor = token;
    const char *argument = assembler_string(reader->as, text_string(&text), text.length);
    pool_free(text.bytes);
    return argument;
}

static const Binding *binding_named(const Bindings *bindings, const char *name, size_t length) {
    VEC_FOR_EACH (binding, bindings)
        if (strncmp(binding->name, name, length) == 0 && binding->name[length] == '\0')
            return binding;
    return NULL;
}

static bool read_parameters(Reader *reader, const Token *token, Bindings *parameters) {
    Assembler *as = reader->as;
    while (token->kind != TOKEN_END) {
        token += token->kind == ',';
        Location at = token_location(&reader->line, token);
        Binding parameter = {.name = assembler_string(as, token->text, token->length)};
        if (token->length == 0 || strspn(parameter.name, parameter_letters) != token->length) {
            report_error(as, at, "expected a parameter's name, of letters, digits and '_'");
            report_hint(as, "the form is: %s", directive_for(TOKEN_MACRO)->usage);
            return false;
        }
        if (binding_named(parameters, token->text, token->length)) {
            report_error(as, at, "there are two parameters named '%s'", parameter.name);
            return false;
        }
        if (parameters->count == MAX_MACRO_PARAMETERS) {
            report_limit(as, at, "a macro has at most %d parameters", MAX_MACRO_PARAMETERS);
            return false;
        }
        if ((++token)->kind == '=') {
            token++;
            parameter.value = read_argument(reader, &token);
        }
        VEC_PUSH(as->pool, parameters, parameter);
    }
    return true;
}

static Macro *macro_named(Reader *reader, const Token *token) {
    const uint64_t *index = map_find(&reader->macro_indexes, token->text, token->length);
    return index ? &reader->macros.items[*index] : NULL;
}

// Whether the token can name a new macro.
static bool check_macro_name(Reader *reader, const Token *name, Location at) {
    if (name->kind != TOKEN_WORD || directive_named(name)) {
        report_error(reader->as, at, "expected a name for the macro");
        report_hint(reader->as, "the form is: %s", directive_for(TOKEN_MACRO)->usage);
        return false;
    }
    const Macro *earlier = macro_named(reader, name);
    // Meeting the very same definition again, in a file included twice, is no mistake.
    if (earlier &&
        (earlier->at.line->source != at.line->source || earlier->at.offset != at.offset)) {
        report_error(reader->as, at, "the macro '%.*s' is already defined", (int)name->length,
                     name->text);
        report_note(reader->as, earlier->at, "it was defined here");
    }
    return !earlier;
}

void macro_define(Reader *reader) {
    Assembler *as = reader->as;
    const Token *token = head_token(reader) + 1;
    const char *name = assembler_string(as, token->text, token->length);
    Macro macro = {.at = token_location(&reader->line, token)};
    bool is_new = check_macro_name(reader, token, macro.at);
    macro.is_broken = is_new && !read_parameters(reader, token + 1, &macro.parameters);
    macro.body = read_body(reader, ".macro", ".endm");
    if (!is_new)
        return;
    macro.note = pool_printf(as->pool, "in the macro '%s', used here", name);
    map_put(&reader->macro_indexes, name, strlen(name), reader->macros.count);
    VEC_PUSH(as->pool, &reader->macros, macro);
    VEC_PUSH(as->pool, &reader->declarations.macro_names, name);
}

// Pairs the current line's arguments with the parameters. False if they do not match up.
static bool read_arguments(Reader *reader, const Macro *macro, Bindings *arguments) {
    const Token *name = head_token(reader), *token = name + 1;
    size_t given = 0, wanted = macro->parameters.count;
    VEC_FOR_EACH (parameter, &macro->parameters)
        VEC_PUSH(reader->as->pool, arguments, *parameter);
    for (bool more = token->kind != TOKEN_END; more; given++) {
        const char *text = read_argument(reader, &token);
        if (given < arguments->count && (*text || !arguments->items[given].value))
            arguments->items[given].value = text;
        more = token++->kind == ',';
    }
    bool matched = given <= wanted;
    VEC_FOR_EACH (argument, arguments)
        matched &= argument->value != NULL;
    if (!matched) {
        report_error(reader->as, head_location(reader),
                     "the macro '%.*s' takes %zu argument%s, not %zu", (int)name->length,
                     name->text, wanted, plural(wanted), given);
        report_note(reader->as, macro->at, "it is defined here");
    }
    return matched;
}

static bool refuse_guard(Reader *reader) {
    const Token *token = head_token(reader) + 1;
    token += token->kind == '!';
    if (token->kind == TOKEN_END || !macro_named(reader, token + 1))
        return false;
    report_error(reader->as, head_location(reader), "a macro cannot have a guard");
    report_hint(reader->as, "pass the register as an argument, and guard the instructions inside");
    return true;
}

bool macro_use(Reader *reader) {
    if (head_token(reader)->kind == '@')
        return refuse_guard(reader);
    const Macro *macro = macro_named(reader, head_token(reader));
    if (!macro)
        return false;
    Bindings arguments = {0};
    if (macro->is_broken || !read_arguments(reader, macro, &arguments))
        return true;
    Frame *frame = frame_push(reader, FRAME_MACRO, macro->note, head_location(reader));
    if (frame) {
        frame->body = macro->body;
        frame->arguments = arguments;
    }
    return true;
}

void repeat_begin(Reader *reader, uint64_t count, const Token *counter) {
    Location at = head_location(reader);
    const char *name =
        counter ? assembler_string(reader->as, counter->text, counter->length) : NULL;
    KeptLines body = read_body(reader, ".rept", ".endr");
    uint64_t lines;
    if (__builtin_mul_overflow(count, body.count, &lines))
        lines = UINT64_MAX;
    if (lines == 0 || !expansion_has_room(reader, lines, 0, at))
        return;
    Frame *frame = frame_push(reader, FRAME_REPEAT, "in the repeat that begins here", at);
    if (!frame)
        return;
    frame->body = body;
    frame->repeats = count;
    frame->counter = (Counter){.name = name, .outer = frame->counters};
    if (name)
        frame->counters = &frame->counter;
}

// What the backslash at `text` and the `*length` bytes after it stand for. NULL to leave them be.
static const char *replacement(const Frame *frame, const char *text, bool in_quotes, size_t *length,
                               char number[static 24]) {
    const char *name = text + 1;
    *length = name[0] == '@' ? 1 : strspn(name, parameter_letters);
    if (name[0] == '@') {
        snprintf(number, 24, "%" PRIu64, frame->serial);
        return number;
    }
    // In quotes these three are always a newline, a return and a tab.
    if (*length == 0 || (in_quotes && *length == 1 && strchr("nrt", name[0])))
        return NULL;
    if (frame->counter.name &&
        counter_named(&frame->counter, &(Token){.text = name, .length = (uint32_t)*length}) ==
            &frame->counter) {
        snprintf(number, 24, "%" PRIu64, frame->counter.value);
        return number;
    }
    const Binding *binding = binding_named(&frame->arguments, name, *length);
    return binding ? binding->value : NULL;
}

static void add_expanded(Reader *reader, const char *bytes, size_t length, uint32_t offset) {
    text_append(&reader->expanded, bytes, length);
    while (length--)
        VEC_PUSH(reader->as->pool, &reader->expanded_offsets, offset);
}

Stretch macro_substitute(Reader *reader, const Stretch *line) {
    if (!memchr(line->text, '\\', line->length))
        return *line;
    text_truncate(&reader->expanded, 0);
    reader->expanded_offsets.count = 0;
    char quote = 0, number[24];
    // A line that grows past the limit is cut short here, and refused when it is counted.
    for (size_t i = 0; i < line->length && reader->expanded.length <= MAX_EXPANDED_BYTES; i++) {
        const char *byte = &line->text[i], *value = NULL;
        size_t length = 0;
        if (*byte == '\\')
            value = replacement(top_frame(reader), byte, quote != 0, &length, number);
        if (value) {
            add_expanded(reader, value, strlen(value), line->offsets[i]);
            i += length;
            if (strncmp(&line->text[i + 1], "\\()", 3) == 0) // It only marks the name's end.
                i += 3;
            continue;
        }
        add_expanded(reader, byte, 1, line->offsets[i]);
        if (*byte == '\\' && quote && i + 1 < line->length) {
            i++;
            add_expanded(reader, byte + 1, 1, line->offsets[i]);
        } else if (quote ? *byte == quote : *byte == '"' || *byte == '\'') {
            quote = quote ? 0 : *byte;
        }
    }
    VEC_PUSH(reader->as->pool, &reader->expanded_offsets, line->offsets[line->length]);
    return (Stretch){text_string(&reader->expanded), reader->expanded.length, line->source,
                     reader->expanded_offsets.items};
}
