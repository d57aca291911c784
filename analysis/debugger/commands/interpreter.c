// Finds the command that a line names, and offers help from the same tables.
#include "analysis/debugger/commands/call.h"
#include "support/strings.h"

#include <ctype.h>
#include <string.h>

#define HEADING(title) {.name = (title)},
#define VERB(name, spellings, function, ...) {name, spellings, command_##function, __VA_ARGS__},
const Verb verbs[] = {
#include "analysis/debugger/commands/commands.def"
    {0}};
const Verb topics[] = {
#include "analysis/debugger/commands/topics.def"
    {0}};
#undef VERB
#undef HEADING

Interpreter *interpreter_new(Debugger *debugger) {
    Interpreter *interpreter = NEW(debugger->pool, Interpreter);
    *interpreter = (Interpreter){debugger, .repeat.pool = debugger->pool};
    return interpreter;
}

static bool is_spelled(const Verb *verb, const char *word) {
    for (const char *at = verb->spellings; *at; at += strspn(at, " ")) {
        size_t length = strcspn(at, " ");
        if (length == strlen(word) && starts_with(at, word))
            return true;
        at += length;
    }
    return strcmp(verb->name, word) == 0;
}

const Verb *find_verb(Call *call, const Verb *table, const char *word) {
    const char *kind = table == verbs ? "command" : "topic";
    const Verb *begun = NULL;
    size_t count = 0;
    Text names = {.pool = call->pool};
    Suggestion near = {.word = word};
    FOR_EACH_VERB (verb, table) {
        if (is_spelled(verb, word))
            return verb;
        suggestion_offer(&near, verb->name);
        if (starts_with(verb->name, word)) {
            text_printf(&names, "%s%s", count++ > 0 ? ", " : "", verb->name);
            begun = verb;
        }
    }
    if (count > 1) {
        call_fail(call, "the %s '%s' could be any of %s", kind, word, names.bytes);
    } else if (count == 0) {
        call_fail(call, "unknown %s '%s'", kind, word);
        if (!diag_suggest(call->diagnostics, &near))
            diag_hint(call->diagnostics, "'help%s' lists them", table == verbs ? "" : " info");
    }
    return count == 1 ? begun : NULL;
}

static bool dispatch(Call *call, const Verb *table) {
    size_t length = strspn(call->arguments, "abcdefghijklmnopqrstuvwxyz-");
    bool stands_alone = length > 0 && !isalnum((unsigned char)call->arguments[length]);
    call->verb =
        find_verb(call, table, stands_alone ? call_take(call, length) : call_take_word(call));
    if (!call->verb)
        return false;
    return *call->arguments && !*call->verb->arguments ? call_fail_usage(call)
                                                       : call->verb->carry_out(call);
}

CommandResult interpreter_execute(Interpreter *interpreter, const char *line, Text *out,
                                  Diagnostics *diagnostics) {
    Pool *pool = pool_new(interpreter->debugger->pool);
    Call call = {interpreter, interpreter->debugger, pool, NULL, trim(pool_string(pool, line)), out,
                 diagnostics};
    bool done = true;
    if (*call.arguments && *call.arguments != '#') {
        const char *whole = pool_string(pool, call.arguments);
        done = dispatch(&call, verbs);
        text_truncate(&interpreter->repeat, 0);
        // These two go on from where they got to.
        if (done && call.verb->repeats)
            text_add(&interpreter->repeat,
                     call.verb->carry_out == command_examine ||
                             (call.verb->carry_out == command_list && *call.arguments != '-')
                         ? call.verb->name
                         : whole);
    }
    pool_destroy(pool);
    return interpreter->quits ? COMMAND_QUIT : done ? COMMAND_DONE : COMMAND_FAILED;
}

CommandResult interpreter_execute_typed(Interpreter *interpreter, const char *line, Text *out,
                                        Diagnostics *diagnostics) {
    bool is_empty = !line[strspn(line, " \t\r\n")];
    return interpreter_execute(interpreter, is_empty ? text_string(&interpreter->repeat) : line,
                               out, diagnostics);
}

static void list_verbs(const Verb *table, Text *out) {
    for (const Verb *verb = table; verb->name; verb++) {
        if (verb->carry_out)
            text_printf(out, "  %-17s %.*s\n", verb->name, (int)strcspn(verb->help, "\n"),
                        verb->help);
        else
            text_printf(out, "%s\n", verb->name);
    }
}

bool command_info(Call *call) {
    if (*call->arguments)
        return dispatch(call, topics);
    list_verbs(topics, call->out);
    return true;
}

bool command_help(Call *call) {
    if (!*call->arguments) {
        list_verbs(verbs, call->out);
        text_add(call->out, "'help COMMAND' says more. An empty line repeats a step.\n");
        return true;
    }
    const Verb *verb = find_verb(call, verbs, call_take_word(call));
    bool is_topic = verb && verb->carry_out == command_info && *call->arguments;
    if (is_topic)
        verb = find_verb(call, topics, call_take_word(call));
    if (!verb)
        return false;
    text_printf(call->out, "%s%s%s%s\n%s\n", is_topic ? "info " : "", verb->name,
                *verb->arguments ? " " : "", verb->arguments, verb->help);
    if (verb->carry_out == command_info)
        list_verbs(topics, call->out);
    if (*verb->spellings)
        text_printf(call->out, "Also spelled: %s\n", verb->spellings);
    return true;
}

bool command_quit(Call *call) {
    return call->interpreter->quits = true;
}

bool command_echo(Call *call) {
    for (const char *at = call->arguments; *at; at++) {
        bool is_escape = at[0] == '\\' && at[1];
        at += is_escape;
        text_add_char(call->out, is_escape && *at == 'n'   ? '\n'
                                 : is_escape && *at == 't' ? '\t'
                                                           : *at);
    }
    return true;
}
