// The words that Tab offers.
#include "analysis/debugger/commands/call.h"
#include "support/strings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Pool *pool;
    const char *start;
    StringList words;
} Completion;

static void offer(Completion *completion, const char *word) {
    if (word && starts_with(word, completion->start))
        VEC_PUSH(completion->pool, &completion->words, word);
}

static void offer_values(Completion *completion, const Debugger *debugger) {
    const Program *program = debugger->program;
    Scope scope = debugger_scope(debugger, debugger->focus.lane);
    VEC_FOR_EACH (variable, &program->variables)
        offer(completion, variable->name);
    for (Special special = 0; special < SPECIAL_COUNT; special++)
        offer(completion, special_names[special]);
    if (scope.function == NO_INDEX)
        return;
    VEC_FOR_EACH (variable, &program->functions.items[scope.function].variables)
        offer(completion, variable->name);
    VEC_FOR_EACH (home, &program->functions.items[scope.function].names)
        offer(completion, home->name);
    VEC_FOR_EACH (parameter, &program->functions.items[scope.launch->kernel].parameters)
        offer(completion, parameter->name);
}

static void offer_arguments(Completion *completion, const Debugger *debugger, const Verb *verb,
                            bool is_first) {
    if (verb->carry_out == command_info || verb->carry_out == command_help) {
        FOR_EACH_VERB (other, verb->carry_out == command_help && is_first ? verbs : topics)
            offer(completion, other->name);
    } else if (verb->carry_out == command_focus) {
        static const char *const words[] = {"block", "warp", "lane", "thread"};
        for (size_t i = 0; i < COUNT_OF(words); i++)
            offer(completion, words[i]);
    } else if (is_first && strstr(verb->arguments, "LOCATION")) {
        VEC_FOR_EACH (function, &debugger->program->functions)
            offer(completion, function->name);
        VEC_FOR_EACH (label, &debugger->program->labels)
            offer(completion, label->name);
    } else {
        offer_values(completion, debugger);
    }
}

StringList interpreter_complete(const Interpreter *interpreter, Pool *pool, const char *line,
                                size_t *start) {
    size_t indent = strspn(line, " \t"), command_end = indent + strcspn(line + indent, " \t/");
    *start = line[command_end] ? strlen(line) : indent;
    while (*start > command_end &&
           (isalnum((unsigned char)line[*start - 1]) || strchr("_.$%", line[*start - 1])))
        --*start;
    Completion completion = {pool, .start = line + *start};
    Call call = {.pool = pool, .diagnostics = &(Diagnostics){.text.pool = pool}};
    const Verb *typed =
        find_verb(&call, verbs, pool_copy(pool, line + indent, command_end - indent));
    if (!line[command_end]) {
        FOR_EACH_VERB (verb, verbs)
            offer(&completion, verb->name);
    } else if (typed) {
        offer_arguments(&completion, interpreter->debugger, typed,
                        command_end + strspn(line + command_end, " \t") == *start);
    }

    StringList *words = &completion.words;
    if (words->count > 1)
        qsort(words->items, words->count, sizeof *words->items, compare_strings);
    size_t kept = 0;
    VEC_FOR_EACH (word, words)
        if (kept == 0 || strcmp(*word, words->items[kept - 1]) != 0)
            words->items[kept++] = *word;
    words->count = kept;
    return *words;
}

// They are sorted, so what the first and the last share, they all do.
size_t completions_agree(const StringList *words) {
    const char *first = words->items[0], *last = *VEC_LAST(words);
    size_t shared = 0;
    while (first[shared] && first[shared] == last[shared])
        shared++;
    return shared;
}
